#!/usr/bin/env bash
# lnav reads times and levels with our format file. Bare logfmt never reaches it: see docs/tool.md.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
need lnav
export HOME=$PWD XDG_CONFIG_HOME=$PWD/config TZ=UTC
mkdir config
lnav -i "$top_srcdir/src/tool/output/paramlog.json"

second=0
for level in trace debug info warn error; do
    second=$((second + 1))
    line "0$second.123456789" 7 'note="no error"' | sed "s/=info/=$level/"
done >levels.log
paramlog show --format=json levels.log >levels.json
sed 's/^/web-1 | /' levels.log >prefixed.log
for log in prefixed.log levels.json; do
    same "$(lnav -n -c ';select log_time, log_level from all_logs' \
        -c ':write-csv-to -' $log </dev/null | tail -n +2)" "\
2026-01-02 03:04:01.123,trace
2026-01-02 03:04:02.123,debug
2026-01-02 03:04:03.123,info
2026-01-02 03:04:04.123,warning
2026-01-02 03:04:05.123,error"
done
same "$(lnav -n -c ';select distinct func, tid from paramlog_json' -c ':write-csv-to -' levels.json </dev/null)" \
    $'func,tid\nf,7'
