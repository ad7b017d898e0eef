#!/usr/bin/env bash
# A log that another program rewrote reads as the clean one, and so does what release 0.1 wrote.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
for zone in +00:00 -00:00 +0000 +00 z 000Z; do
    sed "s/Z level=/$zone level=/" app.log >messy
    reads_as_clean messy ''
done
same "$(line 05.5 1 n=1 | sed 's/Z/+05:30/' | paramlog grep -k ts n=1)" ts=2026-01-01T21:34:05.500000000Z
refuses 'ts and its zone' show <<<"$(line 05.5 1 n=1 | sed 's/01-02/02-30/')"

line 05.0 1 "dims=0x3 a=it's" >old
exits_with 1 paramlog diff -q old - <<<"$(line 05.0 1 "dims=0x5 a=it's")"
exits_with 0 paramlog diff -q old - <<<"$(line 05.0 1 "dims=0x3 a=\"it's\"")"

long=$(line 05.0 1 "text=$(printf 'a%.0s' {1..17000}) n=1")
echo "$long" >>app.log
time=2026-12-25T09:47:15.419147100Z
for prefix in '' 'web-1  | '; do
    LC_ALL=C sed -E "s/.{16384}/&$time /;s/^/$prefix$time /" app.log >messy
    reads_as_clean messy ''
done

need_json_input
need jq
# Docker's journald driver, with the other stream's output between the pieces.
jq -cR '{CONTAINER_ID: "c", PRIORITY: "3"} as $c | (
    $c + {MESSAGE: .[:100], CONTAINER_PARTIAL_MESSAGE: "true"}, $c + {PRIORITY: "6", MESSAGE: ""},
    $c + {MESSAGE: (.[100:] | if test("é") then . else explode end)})' app.log >journal
reads_as_clean journal ''
echo '{"MESSAGE":null}' | tee withheld >>journal
contains "$(paramlog grep -c n=1 journal 2>&1)" '1 long message that journalctl left out: give it --all'
refuses --all show withheld

jq -cS '.ts |= sub("Z"; "+00:00")' app.json | sed 's/^/web-1 | /' >sorted
same "$(paramlog stats --csv -i big app.json sorted)" "$(paramlog stats --csv -i big app.json app.json)"
contains "$(paramlog diff -i big app.json sorted)" 'No difference'
head='{"ts":"2026-01-02 03:04:05+00:00","level":"info","pid":1,"tid":1,"func":"f","caller":"f.c:1"'
same "$(paramlog show --format=logfmt <<<"$head"',"args":{"a":6.0,"b":0.00001,"c":1E-5,"é":"café😀"}}')" \
    "$(line 05.000000000 1 'a=6 b=1e-05 c=1e-05 é=café😀')"
