#!/usr/bin/env bash
# Every command gives the same answer for a seeded run, as logfmt and as JSON.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
need_json_input

# agree STATUS ARGUMENT...: runs the command in each format's folder.
agree() {
    local format
    for format in log json; do
        (cd $format && exits_with "$1" paramlog "${@:2}") >$format.out 2>&1 || fail "$(<$format.out)"
    done
    diff log.out json.out || fail "line ${BASH_LINENO[0]}: seed $seed: ${*:2}"
}

mkdir log json
for seed in 1 2 3; do
    for run in good:0 bad:1; do
        log_both run tests/tool/reader/random_run $seed "${run#*:}"
        mv run.log "log/${run%:*}"
        mv run.json "json/${run%:*}"
    done
    contains "$(paramlog diff log/good json/good)" 'The same, as far as the logs show'
    agree 1 diff -m all good bad
    agree 0 stats --full good
    agree 0 stats --csv good bad
    agree 0 trace good
    for condition in text={nan,-inf,0x10,1+2i,'...+3',12,null,2x3}'"' text={NaN,null,"it's",'caf*'} \
        'item.dims='{2,1x2,'[1,2]',scalar,'0x?'} 'item.colours.0=RED' 'item.colours.1=2' \
        'item.names.0=null' 'item.reals.*=nan' 'input.shape='{0x2,1x1,1} 'item.address=0x*'; do
        [[ $condition != *'"' ]] || condition=${condition/=/=\"}
        status=0
        paramlog grep -c "$condition" log/good >/dev/null || status=$?
        ((status < 2)) || fail "$condition: status $status"
        ((status == 0)) && hits=$((${hits:-0} + 1))
        agree $status grep -k ts "$condition" good
    done
    # show spells a value as its input does, so its output is compared as a log.
    for format in logfmt json; do
        paramlog show --format=$format log/good >one
        paramlog show --format=$format json/good >other
        contains "$(paramlog diff one json/good)$(paramlog diff other log/good)" 'same'
        exits_with 0 paramlog diff -q one other
    done
    same "$(paramlog show json/good | grep -v '^ ')" "$(paramlog show log/good | grep -v '^ ')"
done
((hits > 60)) || fail "only $hits conditions selected anything"

# A shape that starts with 0 is no address.
for format in log json; do
    paramlog grep --format=json dims=0x1 $format/good | sed -n 1p >one
    paramlog grep --format=json dims=0x2 $format/good | sed -n 1p >other
    contains "$(exits_with 1 paramlog diff one other)" '[0,1] -> [0,2]'
done
contains "$(<log/good)" ' dims=[0,1]'
contains "$(<log/good)" " text=\"it's\""
