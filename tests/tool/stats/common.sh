# shellcheck shell=bash
# Writes app.log, in which two processes use the same span ids.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"

# line PID FUNCTION FIELDS
line() {
    echo "ts=2026-01-01T00:00:00.000000000Z level=info pid=$1 tid=$1 func=$2 caller=a.c:$RANDOM $3"
}

{
    line 2 conv 'event=enter span_id=1 span_depth=0 k=1 pad=0 p=0x7f99'
    for duration in 1000 9000 2000 4000; do
        line 1 conv "event=enter span_id=1 span_depth=0 k=3 pad=0 p=0x$duration"
        line 1 conv "event=exit span_id=1 span_depth=0 duration_ns=$duration"
    done
    line 2 conv 'event=enter call=gemm span_id=2 span_depth=1 m=8'
    line 2 conv 'event=exit call=gemm span_id=2 span_depth=1 result=0 duration_ns=10000'
    line 2 conv 'event=exit span_id=1 span_depth=0 duration_ns=2500000'
    for n in 1 2 3 4 5; do
        line 1 check "t.shape=2x2 t.max=$n t.hash=xxh3:0$n t.file=t-$n.npy"
    done
} >app.log
