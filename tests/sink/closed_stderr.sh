#!/usr/bin/env bash
# Started with stderr closed, a program's first data file gets neither lines nor warnings.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"

for mode in sync async recorder; do
    for output in stderr missing/log "$mode.log"; do
        PARAMLOG_MODE=$mode PARAMLOG_OUTPUT=$output PARAMLOG_LEVEL=wrong \
            "$top_builddir/tests/support/one_line" data </dev/null 2>&-
        same "$(<data)" ''
    done
done
same "$(cat sync.log async.log <("$top_builddir/paramlog" recover recorder.log) | grep -c ' set_uid=0$')" 3
