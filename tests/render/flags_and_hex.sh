#!/usr/bin/env bash
# Flags and hexadecimal print alike from C and C++, in every mode, and the tool reads them as values.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need gcc clang++ jq
need_plain_library
unset "${!PARAMLOG_@}"
paramlog=$top_builddir/paramlog

build gcc -std=c11 "$top_srcdir/tests/render/flags_and_hex.c" -o as_c
build clang++ -std=c++14 -x c++ "$top_srcdir/tests/render/flags_and_hex.c" -o as_cxx

cat >once <<END
named=BOTH joined=READ|exec none=NONE rest=READ|WRITE|0x100 top=READ|TOP zero=0 first=COPY|SHARED \
unlisted=0x08000 list=[READ,READ|exec,0x10]
small=0x1f zero=0x0 negative=0xfe word=0x0deadbeef all=0x0ffffffffffffffff mode=0x4 \
halves=[0x1,0x0abcd] sum=0x20
data="00ff1f" digits="1234" text="61007a" none=null block="" rows.0="010a" rows.1="0b02"
block="00ff1f$(printf '00%.0s' {1..61})...+6"
buffer.usage=SOURCE|SHARED buffer.mask=0xff buffer.nibble=0x9 buffer.uuid="0a020304" \
buffer.secret=cafe text="0xff"
END
cat once once >expected

arguments() {
    sed -E '$d; s/.* caller=[^ ]* //'
}
for program in as_c as_cxx; do
    for mode in sync async; do
        PARAMLOG_MODE=$mode PARAMLOG_OUTPUT=stdout ./$program 1 | arguments | diff -u expected - ||
            fail "$program in $mode mode"
    done
    PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=$program.rec ./$program 1
    "$paramlog" recover $program.rec | arguments | diff -u expected - || fail "$program, recovered"
done

PARAMLOG_OUTPUT=good.log PARAMLOG_OUTPUT2=good.json PARAMLOG_OUTPUT2_FORMAT=json \
    PARAMLOG_OUTPUT3=good.txt PARAMLOG_OUTPUT3_FORMAT=pretty ./as_c 7ffd5c100000
same "$(jq -sc '[.[0].args | .rest, .zero, .list], [.[1].args | .small, .halves],
    [.[2].args | .data, .digits, .rows]' good.json | paste -sd ' ')" \
    '["READ|WRITE|0x100",0,["READ","READ|exec","0x10"]] ["0x1f",["0x1","0x0abcd"]] ["00ff1f","1234",["010a","0b02"]]'
contains "$(<good.txt)" 'READ|WRITE|0x100'
contains "$(<good.txt)" 00ff1f

# These seeds look like addresses, and argv is one.
PARAMLOG_OUTPUT=bad.log ./as_c 7ffd5c200000
PARAMLOG_OUTPUT=again.log PADDING=$(printf '%99s' .) ./as_c 7ffd5c100000
"$paramlog" diff good.log again.log >said || fail "$(<said)"
! "$paramlog" diff good.log bad.log >said || fail "$(<said)"
contains "$(<said)" '0x07ffd5c100000 -> 0x07ffd5c200000'
contains "$(<said)" '[0x07ffd5c100000,0x1] -> [0x07ffd5c200000,0x1]'

logs=(good.log)
if [[ ${with_yajl:?} == yes ]]; then
    "$paramlog" diff good.log good.json >said || fail "$(<said)"
    logs+=(good.json)
else
    skip_part 'reading JSON' yajl
fi
for log in "${logs[@]}"; do
    for condition in word=0x{,0}deadbeef 'word=0xdead*' small=0x1f 'rest=*WRITE*' 'data=00ff*'; do
        same "$("$paramlog" grep -c "$condition" "$log") $condition" "2 $condition"
    done
done
