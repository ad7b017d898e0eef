#!/usr/bin/env bash
# The checks draw no warning, need no library when logging is off, and name the cause of a misuse.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need gcc clang g++ clang++

source=$top_srcdir/tests/checks/every_check.c
strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wvla -Wundef
    -Werror -I"$top_srcdir/include")

grep -oE '^#define PARAMLOG_CHECK\w*\(' "$top_srcdir/include/paramlog/check.h" |
    while read -r _ check; do
        grep -qF "$check" "$source" || fail "add a use of $check) to every_check.c"
    done

c=-Wdeclaration-after-statement
for command in "gcc $c -std=c11 -O2" "gcc $c -std=c2x" "clang $c -std=c11" "clang $c -std=c2x" \
    'g++ -xc++ -std=c++17' 'clang++ -xc++ -std=c++20'; do
    read -ra compiler <<<"$command"
    "${compiler[@]}" "${strict[@]}" -DPARAMLOG_ENABLED=1 -S "$source" || fail "$command, on"
    "${compiler[@]}" "${strict[@]}" "$source" -o off || fail "$command, off"
    ./off || fail "$command: a check failed"
    ! grep -q 'check failed' off || fail "$command: a message is left when logging is off"
done

# rejected LANGUAGE CHECK MESSAGE
rejected() {
    printf '#include <paramlog/check.h>\nint f(int n, float *p, paramlog_tensor t) { return %s; }\n' \
        "$2" >misuse
    ! gcc -x "$1" -I"$top_srcdir/include" -fsyntax-only misuse 2>errors || fail "$1 accepts $2"
    contains "$(grep -m1 error: errors)" "$3"
}
rejected c 'PARAMLOG_CHECK_EQ(t, n)' 'only numbers and pointers'
rejected c 'PARAMLOG_CHECK_NOT_NULL(n)' 'takes a pointer'
for language in c c++; do
    rejected $language 'PARAMLOG_CHECK_SAME_SHAPE(t, p)' 'takes a paramlog_tensor'
    rejected $language 'PARAMLOG_CHECK_PERMUTATION(p, n)' 'takes integers'
    rejected $language 'PARAMLOG_CHECK(n, misspelt)' misspelt
done
