#!/usr/bin/env bash
# The lines that every platform must give are those of this build, in each mode and format.
cd "${top_srcdir:?}" || exit
source tests/platforms/common.sh
source tests/support/common.sh
program=$top_builddir/tests/platforms/same_lines

for format in logfmt json; do
    for mode in sync async; do
        PARAMLOG_MODE=$mode PARAMLOG_FORMAT=$format "$program" 2>"$mode.$format"
        expect_same_lines "$mode.$format"
    done
    PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=$format.rec "$program"
    "$top_builddir/paramlog" recover --format $format $format.rec >"recorder.$format"
    expect_same_lines "recorder.$format"
done
