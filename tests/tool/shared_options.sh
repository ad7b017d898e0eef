#!/usr/bin/env bash
# An option means the same in every command that has it, and recover draws what show draws.
# shellcheck source=tests/tool/reader/common.sh
source "${top_srcdir:?}/tests/tool/reader/common.sh"
gzip -dc "$top_srcdir/tests/release/0.1/version1.rec.gz" >old.rec
PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=app.rec "$top_builddir/tests/tool/reader/calls"
for file in old.rec app.rec; do
    paramlog recover --format=pretty $file | cmp - <(paramlog recover $file | paramlog show)
done
contains "$(paramlog recover --format=pretty app.rec)" $'\n| t[0,0,0]'

for command in 'show app.log' 'grep pid>0 app.log' 'recover app.rec'; do
    read -ra words <<<"$command"
    contains "$(paramlog "${words[@]}" --format=JSON)" '{"ts":'
    refuses "unknown format 'xml'" "${words[@]}" --format=xml
done
for command in 'grep pid>0 -k' 'stats -i' 'diff app.log -i'; do
    read -ra words <<<"$command"
    paramlog "${words[@]}" 'name, in?ut' -m all app.log >expected
    paramlog "${words[@]}" name,input -m 99999999999999999999 app.log | cmp - expected
    refuses 'whole number' "${words[@]}" a -m -1 app.log
    refuses 'empty key' "${words[@]}" a, app.log
done
