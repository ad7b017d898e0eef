# shellcheck shell=bash
# Each header of built-in types is installed, stands alone, and may be included twice.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

read -ra cc <<<"$CC"
flags=(-std=c11 -Wall -Wextra -Wpedantic -Wundef -Werror -I"$top_srcdir/include")

headers=$(grep -o 'paramlog/.*\.h' "$top_srcdir/include/paramlog/nn.h" | grep -v dlpack)
contains "$headers" paramlog/tensor.h
for header in $headers; do
    contains "$(cat "$top_srcdir/include/paramlog/local.am")" "$header"
    printf '#include <%s>\n' "$header" "$header" >alone.c
    echo 'void f(int x); void f(int x) { PARAMLOG(x); }' >>alone.c
    for gate in 0 1; do
        "${cc[@]}" "${flags[@]}" -DPARAMLOG_ENABLED=$gate -fsyntax-only alone.c ||
            fail "$header does not stand alone with the gate at $gate"
    done
done

# With the gate off, the whole catalogue adds no symbol, even unoptimised.
echo '#include <paramlog/nn.h>' >all.c
echo 'int only;' >>all.c
"${cc[@]}" "${flags[@]}" -O0 -c all.c
same "$(nm all.o | awk '$NF !~ /^\$/ { print $NF }')" only

# DLPack 1.0 and 1.1 have the versioned struct, but no typedef for it.
if echo '#include <dlpack/dlpack.h>' | "${cc[@]}" -fsyntax-only -xc - 2>/dev/null; then
    cat >versioned.c <<'END'
#include <dlpack/dlpack.h>
#ifndef DLPACK_MAJOR_VERSION
#define DLPACK_MAJOR_VERSION 1
struct DLManagedTensorVersioned { struct { uint32_t major; } version; uint64_t flags; DLTensor dl_tensor; };
#endif
#include <paramlog/dlpack.h>
END
    "${cc[@]}" "${flags[@]}" -DPARAMLOG_ENABLED=1 -fsyntax-only versioned.c
else
    skip_part "DLPack 1.0" DLPack
fi
