#!/usr/bin/env bash
# trace turns scopes into slices, even where a line of a pair is missing.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
need jq

paramlog trace app.log >trace.json
same "$(jq -r '.traceEvents | sort_by(.ts)[] | select(.ph == "B" or .ph == "E") | .ph + .name' trace.json | xargs)" \
    'Brun Btwice Etwice Erun'
same "$(jq -c '[.traceEvents[] | select(.name == "twice").args | .frame // .result]' trace.json)" '[7,14]'
same "$(jq '[.traceEvents[] | select(.ph == "i")] | length' trace.json)" 10
same "$(jq -c 'first(.traceEvents | sort_by(.ts)[] | .args.input.shape // empty)' trace.json)" '[1,10]'

{
    line 05.000001500 1 'event=exit span_id=1 span_depth=0 duration_ns=1250'
    line 06.0 1 'event=enter span_id=2 span_depth=0'
    line 07.0 1 'event=enter span_id=3 span_depth=1'
    line 08.0 1 'event=exit span_id=2 span_depth=0 duration_ns=2000000000'
} >a
b='b"'
[[ ${backend:?} != windows ]] || b=b # which allows no quote in a name
line 07.5 1 'event=enter span_id=2 span_depth=0' >"$b"
paramlog trace a "$b" >trace.json
same "$(jq -c '[.traceEvents[] | select(.pid == 1 and .ph != "M") | [.ph, .ts - 97445000000, .dur]]' trace.json)" \
    '[["X",0.25,1.25],["B",1000000,null],["E",3000000,null],["X",2000000,1000000]]'
same "$(jq -r '.traceEvents[] | select(.dur == 1000000).args.exit' trace.json)" 'not in the log'
same "$(jq -r '.otherData.origin_unix_seconds + 97445 | todate' trace.json)" 2026-01-02T03:04:05Z
same "$(jq -j '.traceEvents[] | select(.ph == "M") | "\(.pid): \(.args.name); "' trace.json)" \
    "1: a, pid 1; 10000000: $b, pid 1; "

# An entry shows that a scope as deep as itself was skipped. An exit's outputs are its arguments.
{
    line 05.0 1 'event=enter span_id=1 span_depth=0'
    line 06.0 1 'event=enter span_id=2 span_depth=0 y=1'
    line 07.0 1 'event=exit span_id=2 span_depth=0 result=0 duration_ns=9 arg.result=4 t.shape=1x2 t.max=3'
} >jumped
same "$(paramlog trace jumped | jq -c '[.traceEvents[1:][] | [.ph, .dur // .args.t // .args.y]]')" \
    '[["B",1],["E",{"shape":[1,2],"max":3}],["X",1000000]]'
same "$(paramlog show --format=json jumped | jq -c 'select(.event == "exit") | [.result, .args]')" \
    '[0,{"arg.result":4,"t":{"shape":[1,2],"max":3}}]'

# Times that another program rounded still nest.
for event in 'enter span_id=1' 'enter span_id=2' 'exit span_id=2' 'exit span_id=1'; do
    line 05.0 1 "event=$event n=${event#*=}"
done >rounded
same "$(paramlog trace rounded | jq -r '.traceEvents[1:] | sort_by(.ts)[] | "\(.ph)\(.args.n)"' | xargs)" \
    'B1 B2 E2 E1'

# Perfetto's parser gathers digits in 64 bits, skips null, and misreads a final backslash.
line 05.0 1 'a=0.00014285714285714287 b=18446744073709551615 c=null d=[5e-324,0.5] e="\\" f=-7' >odd
contains "$(paramlog trace odd)" \
    '"a":1.4285714285714287e-04,"b":"18446744073709551615","c":"null","d":["5e-324",0.5],"e":"\u005c","f":-7}'
