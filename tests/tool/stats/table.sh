#!/usr/bin/env bash
# stats counts and times each configuration, sorts them, and says what it could not time.
# shellcheck source=tests/tool/stats/common.sh
source "${top_srcdir:?}/tests/tool/stats/common.sh"

same "$(paramlog stats app.log)" "\
    calls     total    median     worst      self     inner  function  configuration
        1   2.50 ms   2.50 ms   2.50 ms   2.49 ms         2  conv      k=1 ...
        4   16.0 us   3.00 us   9.00 us   16.0 us         0  conv      k=3 ...
        1   10.0 us   10.0 us   10.0 us   10.0 us         0  gemm      m=8
        5      -         -         -         -            0  check     t.shape=2x2"
same "$(grep -v pid=2 app.log | paramlog stats | head -n 1)" \
    '    calls     total    median     worst  function  configuration'
contains "$(paramlog stats --full <app.log)" 'k=3 pad=0 p=<address>'
contains "$(paramlog stats --ignore k app.log)" '5   2.52 ms   4.00 us   2.50 ms   2.51 ms         2  conv'
contains "$(paramlog stats app.log app.log)" '8   32.0 us'
contains "$(paramlog stats -m 1 app.log)" $'k=1 ...\nand 3 more'

order() {
    paramlog stats --sort "$1" app.log | awk 'NR > 1 { printf "%s", $1 }'
}
same "$(order calls) $(order median) $(order worst) $(order function)" '5411 1145 1145 5411'

# Each line here takes 1 us to write, and the outer call has 3 us of its own besides.
at() {
    echo "ts=2026-01-01T00:00:00.0000$1Z level=info pid=1 tid=1 func=$2 caller=${caller:?} event=$3"
}
nested() {
    at 00000 outer 'enter span_id=1 span_depth=0'
    at 02000 middle 'enter span_id=2 span_depth=1'
    at 04000 leaf 'enter span_id=3 span_depth=2'
    at 25000 leaf 'exit span_id=3 span_depth=2 duration_ns=20000'
    at 27000 middle 'exit span_id=2 span_depth=1 duration_ns=24000'
    at 30000 outer 'exit span_id=1 span_depth=0 duration_ns=29000'
}
same "$(caller=a.c:1 nested | paramlog stats --csv --sort self | cut -d, -f1,8,9 | xargs)" \
    'function,self_ns,inner leaf,20000,0 outer,5000,4 middle,4000,2'
contains "$(caller=a.c:1 nested | paramlog stats)" \
    'About 4.0 of the 29.0 us of outer went on logging the 4 lines inside it.'
# paramlog run has taken that out.
caller=app:main+0x10 nested | paramlog stats | no_match About

contains "$(head -n 2 app.log | paramlog stats 2>&1)" 'no exit, counted but not timed: 2'
contains "$(tail -n 6 app.log | paramlog stats 2>&1)" 'no entry or no duration, left out: 1'
contains "$(line 1 paramlog 'msg=lost dropped=9' | paramlog stats 2>&1)" 'dropped: 9'
refuses "unknown column 'size'" stats --sort size app.log
refuses missing.log stats missing.log
