# shellcheck shell=bash
# The figures hold when the library and the program are built with -Ofast, which also starts the
# program with subnormals flushed to zero.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

read -ra cc <<<"$CC $CFLAGS $LDFLAGS"
"${cc[@]}" -std=c11 -Ofast -g0 -pthread -D_GNU_SOURCE -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" \
    -I"$top_srcdir/src" "$top_srcdir"/src/tensor/*.c "$top_srcdir/tests/tensor/driver.c" \
    "$top_builddir/.libs/libinternal.a" -o driver
for script in against_numpy grids; do
    DRIVER=$PWD/driver "${python:?}" "$top_srcdir/tests/tensor/$script.py"
done
