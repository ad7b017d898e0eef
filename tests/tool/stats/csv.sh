#!/usr/bin/env bash
# Miller reads the CSV of stats and finds the same figures, and no cell starts a formula.
# shellcheck source=tests/tool/stats/common.sh
source "${top_srcdir:?}/tests/tool/stats/common.sh"
need mlr

for n in $(seq 101); do
    line 3 pool "event=enter span_id=$n span_depth=0"
    line 3 pool "event=exit span_id=$n span_depth=0 duration_ns=$((n * 7919 % 1009))"
done >pool.log
same "$(paramlog stats --csv pool.log | mlr --icsv --onidx cut -f calls,total_ns,median_ns,worst_ns)" \
    "$(grep exit pool.log | mlr --idkvp --ifs ' ' --onidx stats1 -a count,sum,p50,max -f duration_ns)"
same "$(paramlog stats --csv app.log | sed -n '3p;5p')" \
    '"conv",4,4,16000,3000,9000,"k=3 pad=0 p=<address>",16000,0
"check",5,0,,,,"t.shape=2x2",,0'

cells() {
    line 1 "$1" "$2" | paramlog stats --csv | mlr --icsv --onidx cut -f function,configuration
}
same "$(cells f 's="a, \"b\"" n=-1')" 'f s="a, \"b\"" n=-1'
same "$(cells @f '-x=1')" "'@f '-x=1"
same "$(cells f '+x=1 s="a;=1+1"')" "f '+x=1 s=\"a;'=1+1\""
