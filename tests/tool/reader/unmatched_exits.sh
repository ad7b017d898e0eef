#!/usr/bin/env bash
# Exits that match no entry cost no search. A search would run into the limit on processor time.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
awk -v head="$(line 05.0 1 '')" 'BEGIN {
    for (i = 0; i < 200000; i++)
        print head "event=" (i < 100000 ? "enter" : "exit") " span_id=" i " span_depth=" \
            (i < 100000 ? i : "0 duration_ns=1")
}' >deep
ulimit -t 10
contains "$(paramlog stats deep 2>&1)" 'no entry or no duration, left out: 100000'
contains "$(paramlog diff deep deep)" '200000 same'
same "$(paramlog trace deep | grep -c '"ph":"X"')" 100000

# Scopes that end out of order keep their times.
{
    line 01.0 1 'event=enter span_id=1 span_depth=0' && line 02.0 1 'event=enter span_id=2 span_depth=1'
    line 03.0 1 'event=exit span_id=1 span_depth=0 duration_ns=3'
    line 04.0 1 'event=exit span_id=2 span_depth=1 duration_ns=4'
} >crossed
contains "$(paramlog stats --csv crossed)" '"f",2,2,7,'
