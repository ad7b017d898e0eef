#!/usr/bin/env bash
# stats counts and times each configuration, sorts them, and says what it could not time.
# shellcheck source=tests/tool/stats/common.sh
source "${top_srcdir:?}/tests/tool/stats/common.sh"

same "$(paramlog stats app.log)" "\
    calls     total    median     worst  function  configuration
        1   2.50 ms   2.50 ms   2.50 ms  conv      k=1 ...
        4   16.0 us   3.00 us   9.00 us  conv      k=3 ...
        1   10.0 us   10.0 us   10.0 us  gemm      m=8
        5      -         -         -     check     t.shape=2x2"
contains "$(paramlog stats --full <app.log)" 'k=3 pad=0 p=<address>'
contains "$(paramlog stats --ignore k app.log)" '5   2.52 ms   4.00 us   2.50 ms  conv'
contains "$(paramlog stats app.log app.log)" '8   32.0 us'
contains "$(paramlog stats -m 1 app.log)" $'k=1 ...\nand 3 more'

order() {
    paramlog stats --sort "$1" app.log | awk 'NR > 1 { printf "%s", $1 }'
}
same "$(order calls) $(order median) $(order worst) $(order function)" '5411 1145 1145 5411'

contains "$(head -n 2 app.log | paramlog stats 2>&1)" 'no exit, counted but not timed: 2'
contains "$(tail -n 6 app.log | paramlog stats 2>&1)" 'no entry or no duration, left out: 1'
contains "$(line 1 paramlog 'msg=lost dropped=9' | paramlog stats 2>&1)" 'dropped: 9'
refuses "unknown column 'size'" stats --sort size app.log
refuses missing.log stats missing.log
