#!/usr/bin/env bash
# A struct of 190 fields costs one command, and what exceeds a limit is reported.
# shellcheck source=tests/tool/describe/common.sh
source "${top_srcdir:?}/tests/tool/describe/common.sh"

kinds=(int float 'unsigned char' double 'long long')
fields='' values='' expected=''
for i in {1..190}; do
    fields+="${kinds[i % 5]} f$i; " values+="$i, " expected+=" big.f$i=$i"
done
echo "struct big { $fields};" >big.h
cat >big.c <<EOF
static void configure(struct big big) { PARAMLOG(big); }
int main(void) { const struct big big = {$values}; configure(big); return 0; }
EOF
"${cc[@]}" -g -include big.h -include paramlog.h -c big.c
paramlog describe big.o --functions configure -o described.h
same "$(logged big.c big.h)" "${expected# }"

{
    echo "enum many { alias = 0, first = 0, $(echo e{2..513},) };"
    echo "struct huge { int $(echo f{1..514},) last; enum many many; };"
    printf 'struct s%d { int x; };\n' {1..999}
} >huge.h
"${cc[@]}" -g -fno-eliminate-unused-debug-types -c -x c huge.h -o huge.o
warnings=$(paramlog describe huge.o huge -o described.h 2>&1)
contains "$warnings" 'huge: the last 4 fields are left out'
contains "$(<described.h)" $' f512\n'
echo 'int main(void) { const enum many a = first, b = e513; PARAMLOG(a, b); return 0; }' >many.c
same "$(logged many.c huge.h)" 'a=alias b=e513'
refuses 'more than 998 types' describe huge.o 's*'
