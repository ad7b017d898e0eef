#!/usr/bin/env bash
# The committed table of powers is what its generator prints.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need python3

python3 "$top_srcdir/build-aux/generate-powers.py" | diff - "$top_srcdir/src/text/powers.h" ||
    fail "src/text/powers.h is out of date"
