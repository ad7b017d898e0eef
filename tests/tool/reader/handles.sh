#!/usr/bin/env bash
# An address that a call gave back stands for that call's arguments.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"

# call FUNCTION ARGUMENTS [RESULT] [OUTPUTS]
call() {
    local head="ts=2026-01-01T00:00:00.000000000Z level=info pid=${pid:-1} tid=1 func=$1 caller=a.c:1"
    echo "$head event=enter span_id=1 span_depth=0${2:+ $2}"
    echo "$head event=exit span_id=1 span_depth=0${3:+ result=$3} duration_ns=5${4:+ $4}"
}
# Prints the count and the configuration of each row of the function `run`.
runs() {
    paramlog stats --csv "$@" | sed -n 's/^"run",\([0-9]*\),.*,"\(.*\)",.*/\1 \2/p' |
        sed 's/ [a-z]*=\[*<address>[^ ]*//g'
}

# Results and outputs, a chain, and an address that is used again.
chain() {
    call describe "dims=$1" 0x1000
    call plan 'desc=0x1000 data=0x9000 stride=2' 0 plan=0x2000
    call describe dims=1x1 0x1000
    call run plan=0x2000
    call plan 'desc=0x1000 data=0x9000 stride=1' 0 plan=0x2000
    call run plan=0x2000
    call run plan=0x2000
}
chain 64x3 >chain.log
same "$(runs chain.log)" "\
2 plan.made_by=plan plan.desc.made_by=describe plan.desc.dims=[1,1] plan.stride=1
1 plan.made_by=plan plan.desc.made_by=describe plan.desc.dims=[64,3] plan.stride=2"
same "$(runs --ignore stride,dims chain.log)" '3 plan.made_by=plan plan.desc.made_by=describe'

# diff sees which of two plans is run.
two_plans() {
    call plan n=1 0x1000 && call plan n=2 0x2000 && call run "p=$1"
}
two_plans 0x1000 >first.log
two_plans 0x2000 >second.log
exits_with 1 paramlog diff first.log second.log >report
contains "$(<report)" 'p.n  1 -> 2'

# A handle ends with its destruction, and is unknown in another process. A getter does not remake it.
same "$({
    call make n=1 0x1000 && call get_owner p=0x3000 0x1000 && call run p=0x1000
    pid=2 call run p=0x1000
    call my_Destroy p=0x1000 && call run p=0x1000
    call get_part n=2 0x1000 && call get_part n=3 0x1000 && call run p=0x1000
} | runs)" $'2\n1 p.made_by=make p.n=1\n1 p.made_by=get_part p.n=3'

# Setters add up until the handle is used. A list may hold handles.
same "$({
    call create '' 0 d=0x1000
    call set 'd=0x1000 key=A value=1' 0 d=0x1000 && call set 'd=0x1000 key=B value=2' 0 d=0x1000
    call run 'all=[0x5000,0x1000]'
    call set 'd=0x1000 key=A value=3' 0 d=0x1000 && call run d=0x1000
} | runs)" "\
1 all.1.made_by=create all.1.1.set_by=set all.1.1.key=A all.1.1.value=1 all.1.2.set_by=set all.1.2.key=B all.1.2.value=2
1 d.made_by=create d.1.set_by=set d.1.key=A d.1.value=3"

# Chains that never end are cut, however they branch.
{
    call leaf n=1 0x1000
    for _ in {1..200}; do
        call add 'a=0x1000 b=0x1000 c=0x1000' 0x1000
    done
    call run x=0x1000
} >long.log
fields=$(runs long.log | wc -w)
((fields > 100 && fields <= 514)) || fail "$fields fields"
same "$(paramlog stats long.log | grep ' run ' | grep -o = | wc -l)" 40
contains "$(paramlog stats chain.log)" ' plan.desc.dims=[64,3] '
contains "$(paramlog stats long.log)" ' x..a.made_by=add '

need_json_input
same "$(paramlog show --format=json chain.log | runs)" "$(runs chain.log)"
