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

# A test that was skipped whole is counted already.
if ! grep -q '^:global-test-result: SKIP' "$results"; then
    sed -n 's/^SKIP: //p' "$log" | sort -u | while read -r part; do
        echo "SKIP: $name: $part"
        echo ":test-result: SKIP $part" >>"$results"
    done
fi
