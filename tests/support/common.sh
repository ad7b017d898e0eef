# shellcheck shell=bash
# Sourced by every test script. It stops at the first failure, and works in an empty directory.
set -euo pipefail
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# skip_part PART NEEDS: says that a part did not run. It counts as a skip, and the test goes on.
skip_part() {
    echo "SKIP: $1 needs $2"
}

# need PROGRAM...: skips the test if one is missing.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || {
            echo "SKIP: needs $program"
            exit 77
        }
    done
}

# same ACTUAL EXPECTED. In this and the next, $? is the status of the last "$(...)" among the
# arguments, which `set -e` overlooks.
same() {
    (($? == 0)) || fail "line ${BASH_LINENO[0]}: the command failed, and gave '$1'"
    [[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: got '$1', expected '$2'"
}

# contains TEXT PART
contains() {
    (($? == 0)) || fail "line ${BASH_LINENO[0]}: the command failed, and gave '$1'"
    [[ $1 == *"$2"* ]] || fail "line ${BASH_LINENO[0]}: no '$2' in '$1'"
}

# no_match GREP_ARGUMENT...: grep runs, and finds nothing.
no_match() {
    local status=0
    grep "$@" >&2 || status=$?
    ((status == 1)) || fail "line ${BASH_LINENO[0]}: grep $* found that, or failed"
}
