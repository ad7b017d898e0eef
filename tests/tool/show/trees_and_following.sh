#!/usr/bin/env bash
# show draws scopes and grids, merges by time, follows, and keeps colour for terminals.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"

same "$(paramlog grep -v 't.nan=*' app.log | tail -n +5 | paramlog show |
    sed -E 's/[0-9-]+T[0-9:.]+Z //; s/ calls.c:[0-9]+//; s/ pid=.*//; s/  . tid=.*//; /duration_ns/d')" "\
info run enter
  frame = 7
| info run enter twice
    frame = 7
| info run exit twice
    result      = 14
| info run
    t
      shape  = 1x2x2x2
      dtype  = f32
      layout = nchw
| t[0,0,0]         |   1.0000  -2.5000
| t[0,0,1]         |   3.0000   4.0000
| t[0,1,0]         |   5.0000   6.0000
| t[0,1,1]         |   7.0000      nan
info run exit"

{ line 01.5 1 n=1 && line 03.25 1 n=3 && line 05.0 1 n=5; } >a
{ line 02.0 2 n=2 && line 03.3 2 n=4; } >b
same "$(paramlog show --format=logfmt b a | sed 's/.* //' | xargs)" 'n=1 n=2 n=3 n=4 n=5'

await() {
    for _ in {1..200}; do
        [[ $(sed 's/.* //' followed | xargs) != "$1" ]] || return 0
        sleep 0.05
    done
    kill "$follower"
    fail "line ${BASH_LINENO[0]}: got $(<followed)"
}
: >followed
"$top_builddir/paramlog" show --follow --format=logfmt b >followed &
follower=$!
await 'n=2 n=4'
line 06.0 2 n=6 | tr -d '\n' >>b
sleep 0.2
echo 0 >>b
await 'n=2 n=4 n=60'
line 07.0 2 n=7 >b
await 'n=2 n=4 n=60 n=7'
mv b b.1
line 08.0 2 n=8 >b
await 'n=2 n=4 n=60 n=7 n=8'
kill $follower

# A record comes out while the pipe is still open.
mkfifo pipe
"$top_builddir/paramlog" grep 'n>0' pipe >followed &
follower=$!
exec 3>pipe
line 01.0 1 n=1 >&3
await n=1
exec 3>&-
wait $follower

[[ $(paramlog show app.log) != *$'\e'* ]] || fail 'an escape went to a pipe'
need script
on_terminal() {
    script -qec "$1" /dev/null </dev/null
}
tool=$(printf %q "$top_builddir/paramlog")
contains "$(on_terminal "$tool show a")" $'\e[32minfo'
[[ $(on_terminal "NO_COLOR=1 $tool show a") != *$'\e'* ]] || fail 'NO_COLOR was ignored'
[[ $(on_terminal "TERM=dumb $tool show a") != *$'\e'* ]] || fail 'TERM was ignored'
contains "$(on_terminal "(cat a; sleep 1; cat a; sleep 1; cat a) | $tool grep -c n=1")" $'read 0 MB\r\r\e[K'
