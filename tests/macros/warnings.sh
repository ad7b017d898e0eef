#!/usr/bin/env bash
# No macro draws a warning: gate on or off, in any C standard, on gcc and clang.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need gcc clang

warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wvla
    -Wundef -Wdeclaration-after-statement -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes)

# Some warnings come from the optimiser, so the standards share out the levels.
for compiler in gcc clang; do
    for gate in -DPARAMLOG_ENABLED=1 -UPARAMLOG_ENABLED; do
        for options in '-std=c11 -O2' '-std=c17 -O0' '-std=c2x -Os' \
            '-std=gnu11 -O0 -DPARAMLOG_MIN_LEVEL=PARAMLOG_WARN'; do
            # shellcheck disable=SC2086 # several options
            "$compiler" $options "$gate" "${warnings[@]}" -Werror -I"$top_srcdir/include" \
                -I"$top_srcdir/tests" -S "$top_srcdir/tests/macros/every_macro.c" ||
                fail "$compiler $options $gate"
        done
    done
done
