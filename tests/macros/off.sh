#!/usr/bin/env bash
# Off means nothing: a file that logs compiles to the same object, byte for byte, as the file with
# its logging deleted. It needs no library, evaluates nothing and draws no warning.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need gcc clang objdump

strict=(-std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror
    -I"$top_srcdir/include")

# An object records the name of its source, so the two have the same one.
mkdir with without
cp "$top_srcdir/tests/macros/off.c" with/off.c
sed -E -e '\|/\* logging \{ \*/|,\|/\* \} \*/|d' -e 's/PARAMLOG_CALL\((\w+)(, )?/\1(/' \
    with/off.c >without/off.c
! grep -i paramlog without/off.c || fail "the twin still logs"

# paramlog_to_string has one thing to do when off, and a function whose address is taken must exist,
# so they get a program of their own.
cat >to_string.c <<'END'
#include <paramlog.h>
int main(void)
{
    char text[4] = "abc";
    int n = 0;
    const int length = paramlog_to_string(text, sizeof text, n++);
    const int status = paramlog_set("level", "off");
    paramlog_to_string(NULL, 0, n++);
    int (*const setters[])(const char *, const char *) = {paramlog_set, paramlog_set_default};
    int (*const set_callback)(paramlog_callback *, void *) = paramlog_set_callback;
    return length || status || text[0] || n || setters[0]("a", "b") || setters[1]("a", "b") ||
           set_callback(NULL, NULL);
}
END

mapfile -t macros < <(sed -nE 's/^#define ((PARAMLOG|paramlog)(\w*[^_])?)\(.*/\1/p' \
    "$top_srcdir"/include/paramlog.h "$top_srcdir"/include/paramlog/describe.h)
contains " ${macros[*]} " " PARAMLOG PARAMLOG_AT "
for macro in "${macros[@]}"; do
    grep -qF "$macro(" with/off.c to_string.c || fail "add a use of $macro to tests/macros/off.c"
done

# compile DIRECTORY COMPILER FLAG...
compile() {
    (cd "$1" && "${@:2}" -c off.c)
}

same_objects() {
    cmp -s with/off.o without/off.o
}

listing() {
    (cd "$1" && objdump --disassemble --reloc --syms --full-contents off.o)
}

for compiler in gcc clang; do
    for level in -O0 -O2; do
        compile without "$compiler" "$level" -std=c11 -w
        for gate in -UPARAMLOG_ENABLED -DPARAMLOG_ENABLED=0; do
            compile with "$compiler" "$level" "${strict[@]}" "$gate"
            same_objects || {
                diff -u <(listing without) <(listing with) | head -n 60 || true
                fail "$compiler $level $gate: logging left a trace"
            }
        done
        "$compiler" with/off.o -o program
        ./program || fail "$compiler $level: an argument was evaluated, or a wrapped call was not"
        "$compiler" "$level" "${strict[@]}" to_string.c -o program
        ./program || fail "$compiler $level: paramlog_to_string or paramlog_set did something"

        compile with "$compiler" "$level" "${strict[@]}" -DPARAMLOG_ENABLED=1
        ! same_objects || fail "$compiler $level: the comparison is blind to logging that is on"
        echo "ok: $compiler $level"
    done

    printf '#include <paramlog.h>\nvoid f(int stride) { PARAMLOG(strdie); }\n' >typo.c
    ! "$compiler" -I"$top_srcdir/include" -c typo.c 2>errors || fail "$compiler accepts a typo"
    contains "$(<errors)" strdie

    for language in c c++; do
        ! "$compiler" -x "$language" -I"$top_srcdir/include" -DPARAMLOG_ENABLED=ON -c to_string.c \
            2>errors || fail "$compiler takes PARAMLOG_ENABLED=ON for off in $language"
        contains "$(<errors)" "define PARAMLOG_ENABLED as 1 or 0"
    done
done
