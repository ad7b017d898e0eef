#!/usr/bin/env bash
# Runs a test through Automake's driver. Then each line of its log that starts "SKIP: " becomes a
# result of its own, so a test that left out a part does not pass for a whole one. The time that
# it took goes into its .trs file.
#     driver.sh AUTOMAKE_DRIVER ARGUMENT...
set -euo pipefail

previous=
for argument; do
    case $previous in
    --test-name) name=$argument ;;
    --log-file) log=$argument ;;
    --trs-file) results=$argument ;;
    esac
    previous=$argument
done

# The caller's settings are none of a test's, and this variable would turn Python's assertions off.
unset "${!PARAMLOG_@}" PYTHONOPTIMIZE

TIMEFORMAT=':seconds: %1R elapsed, %1U user, %1S system'
{ spent=$({ time sh "$@" >&8 2>&9 8>&- 9>&-; } 2>&1); } 8>&1 9>&2
echo "$spent" >>"$results"

if grep -q '^:global-test-result: SKIP' "$results"; then
    # A skip says why. A silent 77 is the status of some program that failed within the test.
    if ! grep -q '^SKIP: ' "$log"; then
        echo "FAIL: $name: exit status 77 with no reason to skip" | tee -a "$log"
        sed -i 's/result: SKIP/result: FAIL/; s/^:recheck: no/:recheck: yes/' "$results"
    fi
else
    sed -n 's/^SKIP: //p' "$log" | sort -u | while read -r part; do
        echo "SKIP: $name: $part"
        echo ":test-result: SKIP $part" >>"$results"
    done
fi
