# shellcheck shell=bash
# C and C++ take the same kinds of tensor, and with the gate off need no library.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

read -ra c <<<"$CC -std=c11"
read -ra cxx <<<"$CXX -std=c++17 -x c++"
need "${cxx[0]}"
read -ra flags <<<"$CFLAGS $LDFLAGS -O0 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
flags+=(-I"$top_srcdir/include" "$top_srcdir/tests/tensor/kinds.c")
keys='t pointer view_blob(&blob) blob handle'
errors='empty.error="the tensor is null"'
if "${c[@]}" -include dlpack/dlpack.h -E -x c /dev/null >/dev/null 2>&1; then
    flags+=(-DWITH_DLPACK)
    keys+=' dl managed'
    errors+=' cuda.error="the data is on a device, and there is no map hook"'
    errors+=' odd.error="the element type is unknown"'
else
    skip_part "DLPack's tensors" dlpack/dlpack.h
fi

try() {
    "$@" "${flags[@]}" -o off
    ./off || fail "$1: an argument was evaluated with the gate off"
    nm off >symbols
    ! grep -P 'paramlog(?!_tensor)' symbols || fail "$1: a symbol is left with the gate off"

    "$@" "${flags[@]}" -DPARAMLOG_ENABLED=1 -L"$top_builddir/.libs" -lparamlog -o on
    LD_LIBRARY_PATH=$top_builddir/.libs ./on 2>log || fail "$1: a view did not run exactly once"
    same "$(sed -nE 's/.* (\S+)\.min=1 \S+max=3 \S+mean=2 \S+std=1 .*/\1/p' log | paste -sd ' ')" "$keys"
    same "$(grep -oE '\S+\.error="[^"]*"' log | paste -sd ' ')" "$errors"
    contains "$(<log)" 'handle.batch=0 handle.channel=0 handle.y=0 handle.row="  1.0000  3.0000"'
}
try "${c[@]}"
keys+=' owner same<1,2>(*t)'
try "${cxx[@]}"

for argument in 't.info' '&t.info' 'data' 'list' 'PARAMLOG_ARRAY(&t, 1)' 'n, t'; do
    printf '#include <paramlog/values.h>\nparamlog_tensor t, list[2];
        void f(float *data, int n) { PARAMLOG_STATS(%s); }\n' "$argument" >misuse
    for language in "${c[*]} -x c" "${cxx[*]}"; do
        ! $language -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" -fsyntax-only misuse 2>errors ||
            fail "$language accepts $argument"
        contains "$(grep -m1 error: errors)" 'takes a paramlog_tensor'
    done
done
