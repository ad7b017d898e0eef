#!/usr/bin/env bash
# With pointers=trust, a fault in reading an argument is reported with that call's name, in every mode, on
# the general path (a site's first line) and on the inline path (after many).
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
unset "${!PARAMLOG_@}"
if [[ $CFLAGS == *-fsanitize* ]]; then
    echo "SKIP: needs a library without sanitizers, which handle the fault themselves"
    exit 77
fi
ulimit -c 0
read -ra cc <<<"$CC -O2 -D_GNU_SOURCE -DPARAMLOG_ENABLED=1 $top_srcdir/tests/runtime/faulty_call.c"
link=(-L"$top_builddir/.libs" "-Wl,-rpath,$top_builddir/.libs" -lparamlog)
"${cc[@]}" -I"$top_srcdir/include" "${link[@]}" -o today
export PARAMLOG_POINTERS=trust PARAMLOG_OUTPUT=out PARAMLOG_RECORDER_SIZE=1M

# blamed STATUS COMMAND...: the function that the log blames, if any.
blamed() {
    local status=0
    rm -f out*
    { "${@:2}"; } 2>/dev/null || status=$?
    [[ $status == "$1" ]] || echo "status $status"
    if [[ $PARAMLOG_MODE == recorder ]]; then
        paramlog recover out 2>&1 >/dev/null | grep 'ended while reading the arguments of tid=[1-9]'
    else
        tail -n 1 out | grep "level=error .* msg=\"crashed while reading this call's arguments\"$"
    fi | sed -E 's/.* func=([a-z]*) caller=faulty_call.c:[0-9]+.*/\1/' || true
}

for mode in sync async recorder; do
    export PARAMLOG_MODE=$mode
    for lines in 0 300; do
        for how in pointee string format elements; do
            same "$mode $lines $(blamed 139 ./today $how $lines)" "$mode $lines $how"
        done
        same "$mode $(blamed 139 ./today afterwards $lines)" "$mode "
    done
    if [[ $mode != recorder ]]; then
        same "$mode $(blamed 139 ./today pointee 300 fork)" "$mode pointee"
        same "$(grep -c ' point.x=0 ' out)" 300
        same "$mode $(blamed 143 ./today terminated 300)" "$mode "
    fi
done

# In a file that has gone round, old records follow the last one.
PARAMLOG_MODE=recorder
same "$(blamed 139 ./today pointee 100001)" pointee
same "$(blamed 139 ./today afterwards 100001)" ''
