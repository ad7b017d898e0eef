#!/usr/bin/env bash
# With logging off, the headers are ISO C99 and C++11, and mean the same to every compiler. With
# logging on, a compiler that cannot log says so once.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need gcc g++ clang clang++ nm

program=$top_srcdir/tests/macros/any_compiler.c
headers=("$top_srcdir"/include/paramlog.h "$top_srcdir"/include/paramlog/*.h)
mapfile -t macros < <(sed -nE 's/^#define ((PARAMLOG|paramlog)(\w*[^_])?)\(.*/\1/p' "${headers[@]}")
contains " ${macros[*]} " " PARAMLOG_CHECK_EQ "
for macro in "${macros[@]}"; do
    grep -qF "$macro(" "$program" || fail "add a use of $macro to any_compiler.c"
done

# DLPack's own header is not C99 to the letter. As a system header, it is not judged.
mkdir -p others/dlpack
cp "$(echo '#include <dlpack/dlpack.h>' | gcc -M -xc - | grep -o '\S*/dlpack\.h')" others/dlpack || {
    echo "SKIP: needs DLPack"
    exit 77
}

# Compilers forgive extensions in system headers, so these copies do not claim to be any.
cp -R --no-preserve=mode "$top_srcdir/include" bare
find bare -name '*.h' -exec sed -i '/^#pragma GCC system_header/d' {} +
mkdir -p single/paramlog
cp "$top_builddir/single/paramlog.h" single
for header in "${headers[@]:1}"; do
    name=$(basename "$header" .h)
    printf '#define PARAMLOG_WITH_%s\n#include <paramlog.h>\n' "${name^^}" >"single/paramlog/$name.h"
done

ours=-I$top_srcdir/include
strict=(-Wall -Wextra -Wshadow -Wundef -Werror -pedantic-errors)
# Clang as a compiler that we know nothing of. Its warnings about valid ISO C are not ours to avoid.
unknown=(-fgnuc-version=0 -U__clang__ -U__COUNTER__ "${strict[@]}" -Wno-unknown-warning-option
    -Wno-builtin-macro-redefined -Wno-strict-prototypes -Wno-deprecated-non-prototype -Wno-unneeded-internal-declaration
    -Wno-sizeof-array-argument -Wno-sizeof-array-decay -Wno-unused-function)
# Clang with MSVC's extensions, and the habits of its preprocessor that Clang has.
microsoft=(-fms-compatibility -fms-extensions -fms-compatibility-version=19.30 -D_MSC_VER=1930)
# Like MSVC, it drops the comma before an empty __VA_ARGS__. Then it would complain of its own doing.
lenient=(-Wno-unknown-warning-option -Wno-gnu-zero-variadic-macro-arguments -Wno-c23-extensions)

# runs COMMAND...: and the types have the layout that they have with logging on.
runs() {
    "$@" -isystem others "$program" -o program || fail "$*"
    ./program >said || fail "$*: $(<said)"
    same "$(<said)" "$layout"
}
gcc "$ours" -DPARAMLOG_ENABLED=1 -xc - -o layout <<'END'
#include <paramlog/tensor.h>
#include <stdio.h>
int main(void)
{
    printf("%zu %zu %zu\n", sizeof(paramlog_tensor), offsetof(paramlog_tensor, stream),
           offsetof(paramlog_tensor_info, details));
}
/* It logs nothing, and so needs no more of the library than this. */
void paramlog_close_unit_(struct paramlog_unit_ *unit) {}
void paramlog_measure_blocks_(paramlog_blocks_ *blocks, const paramlog_tensor_info *info) {}
END
layout=$(./layout)

runs gcc -std=c99 "${strict[@]}" "$ours"
runs clang -std=c99 "${strict[@]}" "$ours"
runs g++ -xc++ -std=c++11 "${strict[@]}" "$ours"
runs clang++ -xc++ -std=c++11 "${strict[@]}" "$ours"
# Old releases of GCC, and compilers that claim to be one.
runs gcc -std=c99 "${strict[@]}" -U__GNUC__ -D__GNUC__=4 -DONLY_C99 "$ours"
runs clang -std=c99 "${unknown[@]}" -DONLY_C99 -Ibare
runs clang -std=c11 "${unknown[@]}" -Isingle
runs clang++ -xc++ -std=c++11 "${unknown[@]}" -Ibare
runs clang -std=c99 "${microsoft[@]}" "${strict[@]}" "${lenient[@]}" -Isingle
runs clang -std=c99 "${microsoft[@]}" -U__clang__ -w -DONLY_C99 "$ours"
runs clang++ -xc++ -std=c++14 "${microsoft[@]}" -U__clang__ -w "$ours"
clang --target=x86_64-pc-windows-msvc -ffreestanding "${strict[@]}" "${lenient[@]}" "$ours" -isystem others \
    -c "$program"
if command -v tcc >/dev/null; then
    runs tcc "$ours"
    runs tcc -Isingle
else
    skip_part "the Tiny C Compiler" tcc
fi

# Without the checks nothing is left, whoever compiles it.
cat >nothing.c <<'END'
#include <paramlog/nn.h>
#include <paramlog/values.h>
void only(const paramlog_tensor *t)
{
    PARAMLOG_SCOPE(t);
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s", t->name);
    PARAMLOG_STATS(t);
}
END
clang -std=c99 "${unknown[@]}" -Ibare -c nothing.c
same "$(nm -j nothing.o)" only

# one_error MESSAGE COMMAND...
one_error() {
    ! "${@:2}" -fsyntax-only 2>errors || fail "${*:2} compiles"
    same "$(grep -c 'error: ' errors)" 1
    contains "$(<errors)" "$1"
}
on=(-DPARAMLOG_ENABLED=1 -isystem others "$program")
one_error 'logging needs GCC' clang "${microsoft[@]}" "$ours" "${on[@]}"
one_error 'logging needs GCC' clang -fgnuc-version=0 -xc -DPARAMLOG_ENABLED=1 -DPARAMLOG_IMPLEMENTATION single/paramlog.h
one_error '-std=c++14 or later' g++ -xc++ -std=c++11 "$ours" "${on[@]}"
echo '#include <paramlog.h>' >word.c
! clang "${unknown[@]}" -Wno-undef -DPARAMLOG_ENABLED=ON "$ours" -fsyntax-only word.c 2>errors || fail "ON passes for off"
contains "$(<errors)" PARAMLOG_ENABLED
