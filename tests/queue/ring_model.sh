#!/usr/bin/env bash
# SPIN finds no fault in the model of the ring and the writer, and finds each one that is put in.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need spin gcc

cp "$top_srcdir/tests/queue/ring.pml" .
spin -a ring.pml
gcc -w -DSAFETY -DNOREDUCE -o pan pan.c

BROKEN=0 ./pan -m100000 -w20 >report
cat report
contains "$(<report)" 'errors: 0'
! grep -q 'too small\|not completed' report || fail "the search was cut short"

steps=$(sed -n '/picks a step/,/^$/s/^#define //p' ring.pml)
same "$(wc -l <<<"$steps")" 12
while read -r name number; do
    BROKEN=$number ./pan -m100000 -w20 >report || true
    grep -q 'assertion violated' report || fail "$name goes unnoticed"
    echo "$name: $(grep -m 1 'assertion violated' report)"
done <<<"$steps"
