#!/usr/bin/env bash
# grep selects by field.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"

# selects NAMES CONDITION...
selects() {
    local expected=$1 names
    shift
    names=$(exits_with $((${#expected} == 0)) paramlog grep -k name "$@" app.log | xargs)
    [[ ${names//name=/} == "$expected" ]] || fail "line ${BASH_LINENO[0]}: got '$names'"
}
selects 'conv1 null' 'func=conv*' 'conv_info.stride_x>1'
selects '12' 'conv_info.stride_x=1'
selects '12' 'conv_info.stride_x == 1.0'
selects 'conv1 12' '*.stride_x<=2'
selects 'conv1 null' 'conv_info.stride_x!=1'
selects 'null' '*stride*>=10'
selects 'conv1 12 null' 'input.shape=1x*'
selects '' 'name=12'
selects '' 'name>1'
selects '12' 'name="12"'
selects '' 'name=null'
selects 'null' 'name="null"'
selects '' 'name="conv*"'
selects 'conv1' -m 1 'name=*'

count() {
    local status=0 number
    number=$(paramlog grep -c "$@" app.log) || status=$?
    echo "$number$([[ $status == $((number == 0)) ]] || echo " with status $status")"
}
same "$(count '*.nan>0') $(count 'level>=warn') $(count -v 'level>=warn') $(count none=null)" '1 1 13 1'
same "$(count big=18446744073709551615) $(count big=18446744073709551614)" '1 0'
same "$(count 'big>18446744073709551614') $(count zero=0) $(count 'scale<.001')" '1 1 1'
same "$(count 'msg=a "slow" path*é') $(count 't.first_nan=[0,1,1,1]')" '1 1'
same "$(count 'func=main' - <app.log)" 2

{ line 05.1 1 'x=nan a<b=true' && line 06.1 2 x=-inf && line 07.1 3 'x="\ud83d\ude00"'; } >odd
pids() {
    paramlog grep -k pid "$1" odd | xargs
}
same "$(pids x=nan), $(pids 'x<0'), $(pids 'x=😀'), $(pids 'a<b=true')" 'pid=1, pid=2, pid=3, pid=1'
for text in NaN infinity INF -Infinity '"007"' '"+1"' '".5"'; do
    line 05.0 1 "name=$text" >one
    same "$(paramlog grep "name=${text//\"/}" one)" "$(<one)"
done
same "$(pids 'ts>2026-01-02T03:04:06'), $(pids 'ts<=2026-01-02T03:04:06Z')" 'pid=3, pid=1 pid=2'

same "$(paramlog grep name=conv1 app.log)" "$(head -n 1 app.log)"
same "$(paramlog grep -k 'input,func,*.shape' name=conv1 app.log)" \
    'input.shape=1x10 input.dtype=f32 input.layout=unknown func=conv_configure'
same "$(paramlog grep -k name,input.shape --format=json 'name="12"' app.log)" \
    '{"name":"12","input":{"shape":[1,10]}}'
same "$(paramlog grep -k name --format=pretty name=conv1 app.log | tail -n +2)" '  name = conv1'
mkdir lr=0.1 && cp app.log lr=0.1/
same "$(paramlog grep -c name=conv1 lr=0.1/app.log)" 1

status=0
message=$(paramlog grep func=nothing 'strid_x>1' app.log 2>&1) || status=$?
same "$status $message" "1 paramlog grep: no record has the key 'strid_x'"
status=0
output=$(paramlog grep -c name=conv1 absent app.log 2>/dev/null) || status=$?
same "$status $output" '2 1'
refuses 'no condition' grep
refuses 'a condition is a key' grep conv app.log
refuses 'compare numbers' grep 'name>conv' app.log
refuses 'the levels are' grep 'level>loud' app.log
refuses 'in place of ->' grep 'cfg->stride=2' app.log
refuses 'whole number' grep -m x a=1 app.log
refuses "unknown format 'xml'" grep --format=xml a=1 app.log
