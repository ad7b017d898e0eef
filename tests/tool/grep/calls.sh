#!/usr/bin/env bash
# grep --calls asks of a call's arguments, result, outputs and duration together.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"

# line TID FUNCTION FIELDS
line() {
    echo "ts=2026-01-01T00:00:00.000000000Z level=info pid=1 tid=$1 func=$2 caller=a.c:1 $3"
}
{
    line 1 gemm 'event=enter span_id=1 span_depth=0 M=200'
    line 2 gemm 'event=enter span_id=9 span_depth=0 M=50'
    line 1 gemm 'event=exit span_id=1 span_depth=0 result=0 duration_ns=5000 info=-3'
    line 2 gemm 'event=exit span_id=9 span_depth=0 result=0 duration_ns=7000 info=0'
    line 1 gemm 'event=enter span_id=2 span_depth=0 M=300'
    line 1 note 'M=400'
    line 1 gemm 'event=exit span_id=2 span_depth=0 result=0 duration_ns=10 info=0'
    line 1 gemm 'event=exit span_id=7 span_depth=0 result=0 duration_ns=9000 info=0'
    line 1 gemm 'event=enter span_id=3 span_depth=0 M=500'
} >log

same "$(paramlog grep --calls func=gemm 'M>100' 'duration_ns>1000' log)" "$(sed -n '1p;3p' log)"
same "$(paramlog grep --calls -k M,info,duration_ns 'info<0' log)" 'M=200 info=-3 duration_ns=5000'
# A line of its own, and a scope that lacks one of its two, are taken as they are.
same "$(paramlog grep --calls -k M 'M>100' log | xargs)" 'M=200 M=400 M=300 M=500'
same "$(paramlog grep --calls -c 'duration_ns>1000' log)" 3
same "$(paramlog grep --calls -v -k M -m 2 'M=200' log | xargs)" 'M=50 M=400'

exits_with 1 paramlog grep func=gemm 'M>100' 'duration_ns>1000' log 2>errors
contains "$(<errors)" 'add --calls'
exits_with 1 paramlog grep func=gemm 'duration_ns>10000' log 2>errors
same "$(<errors)" ''

need_json_input
paramlog show --format=json log >json
same "$(paramlog grep --calls --format=json M=200 result=0 json)" "$(sed -n '1p;3p' json)"
