# shellcheck shell=bash
# For `make check-values-arm`: the tests of values on aarch64, with NEON, under QEMU.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

need aarch64-linux-gnu-gcc qemu-aarch64
flags=(-std=c11 -O2 -Wall -Wextra -Wconversion -Werror -pthread -D_GNU_SOURCE -DPARAMLOG_ENABLED=1
    -I"$top_srcdir/include" -I"$top_srcdir/src")
for source; do
    name=${source//\//_}
    [[ $source != *.c ]] || aarch64-linux-gnu-gcc "${flags[@]}" -c "$top_srcdir/$source" -o "$name.o"
done
for program in driver vector; do
    aarch64-linux-gnu-gcc "${flags[@]}" -static "$top_srcdir/tests/values/$program.c" ./*.o -o $program
done
qemu-aarch64 ./vector
for script in against_numpy grids layouts; do
    DRIVER="qemu-aarch64 $PWD/driver" "${python:?}" "$top_srcdir/tests/values/$script.py"
done
