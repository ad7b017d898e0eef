#!/usr/bin/env bash
# The tool explains itself, and exits with status 2 when it is misused or cannot write.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"

same "$(paramlog --version)" "paramlog $(sed -n 's/^Version: //p' "$top_builddir/paramlog.pc")"
contains "$(paramlog --help)" $'Examples:\n  paramlog '
refuses 'Usage: paramlog COMMAND'
refuses "unknown command 'frob'" frob
refuses "unknown option '--frob'" --frob
refuses "'\\x1b[2J'" $'\e[2J'

commands=$(paramlog --help | sed -n '/^Commands:/,/^$/s/^  //p')
contains "$commands" describe
while read -r command summary; do
    if [[ $summary == *'(not in this build)' ]]; then
        refuses "paramlog $command: not in this build: install " "$command"
    else
        contains "$(paramlog "$command" --help)" "Usage: paramlog $command"
        contains "$(paramlog "$command" -h)" Example
        refuses "Try 'paramlog $command --help'" "$command" --frob
    fi
done <<<"$commands"

status=0
message=$(paramlog --help 2>&1 >/dev/full) || status=$?
same "$status $message" '2 paramlog: cannot write the output: No space left on device'
