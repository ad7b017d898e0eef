# shellcheck shell=bash
# Sourced by the tests of the paramlog tool.
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"
# shellcheck source=tests/support/common.sh
source "$top_srcdir/tests/support/common.sh"

paramlog() {
    "$top_builddir/paramlog" "$@"
}

# refuses PART ARGUMENT...: the tool exits with status 2, says PART, and gives no output.
refuses() {
    local part=$1 status=0 message
    shift
    message=$(paramlog "$@" 2>&1 >refused.out) || status=$?
    [[ $status == 2 && $message == *"$part"* && ! -s refused.out ]] ||
        fail "line ${BASH_LINENO[0]}: status $status and '$message', expected 2 and '$part'"
}
