#!/usr/bin/env bash
# A thread's id may take 64 bits, as on macOS. It is whole in each mode, and to the tool.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
program=$top_builddir/tests/os/wide_ids paramlog=$top_builddir/paramlog
first=$((0x7000000100000001)) second=$((0x7000000200000001))

PARAMLOG_MODE=sync "$program" 2>sync.log
PARAMLOG_MODE=async "$program" 2>async.log
PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=app.rec "$program"
"$paramlog" recover app.rec >recorder.log
for log in sync.log async.log recorder.log; do
    same "$(sed -E 's/.* tid=([0-9]+) .* own_id=\1$/\1/' $log | xargs)" "$first $second $first"
    same "$("$paramlog" grep "tid=$second" $log)" "$(sed -n 2p $log)"
done
