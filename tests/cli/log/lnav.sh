#!/usr/bin/env bash
# lnav reads the times and levels of logfmt by itself, and those of JSON with our format file.
# shellcheck source=tests/cli/log/common.sh
source "${top_srcdir:?}/tests/cli/log/common.sh"
need lnav
export HOME=$PWD XDG_CONFIG_HOME=$PWD/config TZ=UTC
mkdir config
lnav -i "$top_srcdir/src/cli/log/paramlog.json"

second=0
for level in trace debug info warn error; do
    line "0$((++second)).123456789" 7 'note="no error"' | sed "s/=info/=$level/"
done >levels.log
paramlog show --format=json levels.log >levels.json
for log in levels.log levels.json; do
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
