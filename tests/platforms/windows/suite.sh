#!/usr/bin/env bash
# Runs each test of a Check program under Wine, in a process and a directory of its own.
#     suite.sh PROGRAM.exe
set -euo pipefail
program=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

passed=0 failed=0
for ((number = 0; ; number++)); do
    status=0
    mkdir "$scratch/$number"
    env -C "$scratch/$number" timeout 120 wine "$program" "$number" >"$scratch/output" 2>&1 ||
        status=$?
    case $status in
    0) passed=$((passed + 1)) ;;
    76) break ;; # there are no more
    77) grep '^SKIP: ' "$scratch/output" ;;
    *)
        echo "test $number ended with status $status"
        cat "$scratch/output"
        failed=$((failed + 1))
        ((failed < 10)) || break # it may not be starting at all
        ;;
    esac
done
echo "$passed passed, $failed failed"
((failed == 0)) || exit 1
((passed > 0)) || exit 77
