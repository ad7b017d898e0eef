#!/usr/bin/env bash
# Scopes of coroutines and fibers keep their depth, their pairing and their times, in the log and in
# each command that reads it.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
need jq "${CXX%% *}"
unset "${!PARAMLOG_@}"
read -ra cxx <<<"$CXX -std=c++20"
if [[ $CFLAGS == *-fsanitize* ]] || ! "${cxx[@]}" -fsyntax-only -xc++ - <<<'#include <coroutine>'; then
    echo "SKIP: needs C++20 coroutines, and a library without sanitizers"
    exit 77
fi
"${cxx[@]}" -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" "$top_srcdir/tests/runtime/coroutines.cpp" \
    -pthread -L"$top_builddir/.libs" -Wl,-rpath,"$top_builddir/.libs" -lparamlog -o coroutines

# depths JQ-CONDITION: the distinct depths of the lines that meet it.
depths() {
    jq -sc "map(select($1).span_depth) | unique" log.json
}

for how in turns handover fibers; do
    rm -f log log.json other
    PARAMLOG_OUTPUT=log PARAMLOG_OUTPUT2=log.json PARAMLOG_OUTPUT2_FORMAT=json ./coroutines $how
    PARAMLOG_OUTPUT=other PARAMLOG_MODE=sync ./coroutines $how

    same "$(depths '.args.where == "after"') $(depths '.args.where == "inside"')" '[0] [1]'
    same "$(depths '.args.request')" '[1,2]'
    [[ $how != handover ]] || same "$(depths '.args.where == "worker"')" '[1]'
    same "$(jq -sc 'map(select(.event)) | group_by(.span_id) |
        map([map(.event), .[0].span_depth == .[1].span_depth]) | unique' log.json)" '[[["enter","exit"],true]]'

    same "$(paramlog stats --csv log 2>&1 >table)" ''
    same "$(grep -c '^"infer[a-z_]*",50,50,' table)" 2
    same "$(paramlog show log | grep -c '^| [^|].* done ')" 1
    contains "$(paramlog diff log other)" "$(grep -c '' log) same"

    # Each request is one slice, from its entry to its exit, and those on a thread's track nest.
    paramlog trace log >trace.json
    same "$(jq -c '[.traceEvents[] | select(.name | startswith("infer"))] | [length,
        (map(.ph | ascii_upcase) | unique), (map(.args.exit) | unique)]' trace.json)" '[200,["B","E"],[null]]'
    same "$(jq -c '[.traceEvents[] | select(.id2)] | group_by(.id2.local) | map([map(.ph),
        (.[1].ts - .[0].ts) * 1000 >= .[1].args.duration_ns * 0.99]) | unique' trace.json)" '[[["b","e"],true]]'
    jq -e '[.traceEvents[] | select(.ph == "B" or .ph == "E")] | group_by(.tid) | map(sort_by(.ts) |
        reduce .[] as $event ([]; if $event.ph == "B" then . + [$event.name]
            elif .[-1] == $event.name then .[:-1] else error("crossed") end)) | all(. == [])' trace.json
done
