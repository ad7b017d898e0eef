#!/usr/bin/env bash
# The generated macro tables are what their script writes.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need python3

python3 "$top_srcdir/build-aux/generate-macros.py" .
for table in */*.h; do
    diff "$table" "$top_srcdir/include/paramlog/detail/$table" || fail "$table is out of date"
done
