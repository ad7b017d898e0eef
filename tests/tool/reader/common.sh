# shellcheck shell=bash
# Sourced by the tests of the commands that read logs. Leaves one run in app.log and app.json.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
unset "${!PARAMLOG_@}" NO_COLOR TERM

# log_both NAME PROGRAM [ARGUMENT]...
log_both() {
    PARAMLOG_OUTPUT=$1.log PARAMLOG_OUTPUT2=$1.json PARAMLOG_OUTPUT2_FORMAT=json \
        "${top_builddir:?}/$2" "${@:3}" >/dev/null
}
log_both app tests/tool/reader/calls

# reads_as_clean FILE MESSAGES: it has the records of app.log, and the tool says just this of it.
reads_as_clean() {
    paramlog show --format=logfmt "$1" 2>messages | cmp - app.log ||
        fail "line ${BASH_LINENO[0]}: other records"
    [[ $(<messages) == "$2" ]] || fail "line ${BASH_LINENO[0]}: said '$(<messages)'"
}

# line SECONDS PID FIELDS
line() {
    printf 'ts=2026-01-02T03:04:%sZ level=info pid=%s tid=%s func=f caller=f.c:1 %s\n' "$1" "$2" "$2" "$3"
}
