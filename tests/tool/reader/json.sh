#!/usr/bin/env bash
# JSON gives the fields that logfmt does, and each converts to what the library writes.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
need jq
paramlog show --format=json app.log | cmp - app.json

# Arguments whose keys overlap all survive a reader that keeps one value for a key.
line 05.0 1 'a.x=1 b=2 a.y=3 c=4 c.z=5 f(p.q)=6 x*0.5=7 l.0=u l.1.v=8 m.1=9 e=0x5 s.shape=3' >keys
same "$(paramlog show --format=json keys | jq -c .args)" \
    '{"a.x":1,"b":2,"a.y":3,"c":4,"c.z":5,"f(p.q)":6,"x*0.5":7,"l":["u",{"v":8}],"m":{"1":9},"e":"0x5","s":{"shape":[3]}}'

# Only the library's own spellings are indices, and JSON has no number 007.
line 05.0 1 'a.00=1 a.01=2 b.-0=3 c.0=4 c.01=5' >keys
same "$(paramlog show --format=json keys | jq -c .args)" \
    '{"a":{"00":1,"01":2},"b.-0":3,"c":{"0":4,"01":5}}'
{ line 05.0 007 a=1 && line 06.0 7 a=2; } >keys
paramlog show --format=json keys >shown 2>messages
same "$(jq -c '[.pid, .args.a]' shown)" '[7,2]'
same "$(<messages)" 'paramlog show: keys: passed over 1 record that is cut or damaged (line 1)'

need_json_input
reads_as_clean app.json ''
paramlog show --format=json app.json | cmp - app.json
sed 's/^/Dec 25 09:47:15 node3 app[71]: \x1b[1m/;s/$/\r/' app.json >messy
reads_as_clean messy ''
head -c -1 app.json >messy
reads_as_clean messy ''
{ head -c 150 app.json && cat app.json; } >messy
reads_as_clean messy 'paramlog show: messy: passed over 1 record that is cut or damaged (line 1)'
same "$(jq -cS . app.json | paramlog grep -k name 'conv_info.stride_x=2')" name=conv1

for log in app.log app.json; do
    jq -cR '{log: .[:100], stream: "stderr"}, {log: "\n", stream: "stdout"},
            {log: (.[100:] + "\n"), stream: "stderr"}' $log >docker
    reads_as_clean docker ''
    jq -cR '{_PID: "71", MESSAGE: .}' $log >journal
    reads_as_clean journal ''
done

wide='{"ts":"2026-01-02T03:04:05.0Z","level":"info","pid":1,"tid":1,"func":"f","caller":"f.c:1","args":{'
same "$(paramlog show --format=logfmt <<<"$wide"'"i":-170141183460469231731687303715884105728,"a b=":"\u0000"}}')" \
    "$(line 05.0 1 'i=-170141183460469231731687303715884105728 a_b_="\u0000"')"
same "$(paramlog show --format=json <<<"$wide"$'"s":"\xc2\x9b2J"}}')" "$wide"'"s":"\u009b2J"}}'

# A repeated key has its last value. What is not Unicode is replaced, and nothing beside it is lost.
same "$(paramlog show --format=logfmt <<<"$wide"'"a":{"x":1},"b":-0,"a":{"y":2,"y":18446744073709551615}}}')" \
    "$(line 05.0 1 'a.y=18446744073709551615 b=-0')"
same "$(paramlog show --format=logfmt <<<"$wide"$'"s":"a\xffb","t":"\\ud800x\\udc00\\ud83d\\ude00"}}')" \
    "$(line 05.0 1 's="a\ufffdb" t="\ufffdx\ufffd😀"')"
for broken in '"a":1}' '"a":1}}}' '"a":1,}}' '"a":01}}' '"a":1}} "x'; do
    refuses 'no whole record' show <<<"$wide$broken"
done

# Random values. The formats cut long lines at different places; `dims` is a shape by another name.
log_both random tests/support/random_lines
paste random.log random.json | grep -av truncated | sed 's/\([."]\)dims\([="]\)/\1shape\2/g' >both
cut -f 1 both >whole.log
cut -f 2 both >whole.json
(($(grep -c '' both) > 900)) || fail 'too few lines to compare'
paramlog show --format=json whole.log | cmp - whole.json
paramlog show --format=logfmt whole.json | cmp - whole.log
same "$(paramlog show --format=json random.log | jq -c 'select(.truncated)' | grep -c '')" \
    "$(grep -ac ' truncated=true$' random.log)"
