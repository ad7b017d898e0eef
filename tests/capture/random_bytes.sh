#!/usr/bin/env bash
# With pointers=check, every built-in type can be logged whatever its bytes are. SEED picks others.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
need jq
unset "${!PARAMLOG_@}"
if [[ $CFLAGS == *-fsanitize* ]]; then
    echo "SKIP: needs a library without sanitizers, which rightly object to such bytes"
    exit 77
fi
read -ra cc <<<"$CC -D_GNU_SOURCE -DPARAMLOG_ENABLED=1"
source=$top_srcdir/tests/capture/random_bytes.c

# The types come from the descriptions that the program includes, so none can be forgotten.
"${cc[@]}" -I"$top_srcdir/include" -E -dD "$source" |
    sed -nE 's/^#define PARAMLOG_(STRUCT|ENUM|VIEW|FLAGS) ([A-Za-z0-9_]*[^_]),.*/LOG_TYPE(\2)/p' >types
contains "$(<types)" 'LOG_TYPE(paramlog_lstm_params)'
"${cc[@]}" -DALL_TYPES="$(tr '\n' ' ' <types)" -I"$top_srcdir/include" -O0 "$source" -o program \
    -L"$top_builddir/.libs" -Wl,-rpath,"$top_builddir/.libs" -lparamlog

PARAMLOG_POINTERS=check PARAMLOG_GRID_SIZE=2 PARAMLOG_GRID_BATCH=0 PARAMLOG_GRID_CHANNEL=0 \
    PARAMLOG_OUTPUT=log PARAMLOG_OUTPUT2=log.json PARAMLOG_OUTPUT2_FORMAT=json ./program "${SEED:-1}"
same "$(jq -r 'select(.func == "main").msg' log.json | sort | uniq -c | awk '$1 == 60' | wc -l)" \
    "$(wc -l <types)"
same "$(paramlog show --format=logfmt log 2>&1 | cmp - log)" ''
for reached in '="<unreadable 0x' ' t.hash=' 'the data is unreadable' 'fault.cause=unreadable'; do
    grep -qF "$reached" log || fail "no line has $reached"
done
