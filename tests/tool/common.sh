# shellcheck shell=bash
# Sourced by the tests of the paramlog tool.
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"
# shellcheck source=tests/support/common.sh
source "$top_srcdir/tests/support/common.sh"

# A status above 2 is a crash or a sanitizer's report. Inside $(...) or a pipe the shell would lose
# it, so it is noted in a file, which fails the test at its end.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
paramlog() {
    local status=0
    "$top_builddir/paramlog" "$@" || status=$?
    ((status <= 2 || status == 128 + 13)) || echo "status $status: paramlog $*" >>"$scratch/.crashes"
    return $status
}
check_for_crashes() {
    local crashes=''
    [[ ! -e $scratch/.crashes ]] || crashes=$(<"$scratch/.crashes")
    rm -rf "$scratch"
    [[ -z $crashes ]] || fail "$crashes"
}
trap check_for_crashes EXIT

# refuses PART ARGUMENT...: the tool exits with status 2, says PART, and gives no output.
refuses() {
    local part=$1 status=0 message
    shift
    message=$(paramlog "$@" 2>&1 >refused.out) || status=$?
    [[ $status == 2 && $message == *"$part"* && ! -s refused.out ]] ||
        fail "line ${BASH_LINENO[0]}: status $status and '$message', expected 2 and '$part'"
}

# exits_with STATUS COMMAND...
exits_with() {
    local status=0
    "${@:2}" || status=$?
    [[ $status == "$1" ]] || fail "line ${BASH_LINENO[0]}: status $status, expected $1"
}

# Skips the rest of the test in a build without yajl, and for no other reason.
need_json_input() {
    if [[ $(paramlog show 2>&1 <<<'{"ts":"","tid":1}') == *'this build cannot read JSON'* ]]; then
        echo 'SKIP: needs yajl'
        exit 77
    fi
}
