#!/usr/bin/env bash
# diff finds a planted error in what the library itself logs and dumps.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"

# run DIRECTORY THREADS ERROR: every run writes to the same place, which is then renamed.
run() {
    mkdir out
    PARAMLOG_OUTPUT=out/app.log PARAMLOG_DUMP_DIR=out/dumps \
        "$top_builddir/tests/tool/diff/layers" "$2" "$3"
    mv out "$1"
}

# compare STATUS ARGUMENT...: sets $report.
compare() {
    local status=0
    report=$(paramlog diff "${@:2}" 2>&1) || status=$?
    [[ $status == "$1" ]] || fail "line ${BASH_LINENO[0]}: status $status and '$report'"
}

run good 1 0
run pool 4 0
run bad 3 0.0625
compare 0 good/app.log pool/app.log
contains "$report" 'The same, as far as the logs show. Lines: 102 same'
contains "$report" 'Addresses, behind which nothing was compared: 30'

compare 1 good/app.log bad/app.log
contains "$report" 'First difference: changed run_layer output.name=layer3'
contains "$report" 'run_layer layer=3 data=<address>'
contains "$report" 'run_frame frame=2'
contains "$report" 'elements that differ: 1 of 5000, most at [45,7]: 40 -> 40.0625'
contains "$(grep '<- largest jump$' <<<"$report")" 'layer3 layer=3 frame=2 '
contains "$report" '99 same, 3 changed, 0 missing, 0 added'

compare 0 --rtol 0.002 good/app.log bad/app.log
contains "$report" '102 same (3 within the tolerance)'
compare 1 --rtol 0.001 good/app.log bad/app.log

same "$(paramlog stats --ignore '*' --csv --sort calls bad/app.log | cut -d, -f1-3 | xargs)" \
    'function,calls,timed run_layer,60,30 run_frame,6,6'

need_json_input
PARAMLOG_FORMAT=json run json 2 0
compare 0 good/app.log json/app.log
