#!/usr/bin/env bash
# A jump past a scope does not compile, with logging on or off. A jump out of one or over one does.
# shellcheck source=tests/cxx/common.sh
. "${top_srcdir:?}/tests/cxx/common.sh"
need gcc clang

# compiles STATEMENTS
compiles() {
    printf '#include <paramlog.h>\nvoid f(int n) { %s }\n' "$1" >jump.c
    LC_ALL=C "$compiler" "${strict[@]}" -DPARAMLOG_ENABLED="$gate" -fsyntax-only jump.c 2>said
}

for compiler in gcc clang; do
    for gate in 0 1; do
        for jump in 'if (n < 0) goto done; PARAMLOG_SCOPE(n); done:;' \
            'switch (n) { case 1:; PARAMLOG_SCOPE(n); break; default:; }'; do
            ! compiles "$jump" || fail "$compiler with the gate at $gate accepts $jump"
            grep -q 'error: .*jump' said || fail "$(<said)"
        done
        compiles 'if (n) goto done; { PARAMLOG_SCOPE(n); if (n--) goto done; } done:;
            PARAMLOG_SCOPE(); PARAMLOG_SCOPE(n); again: if (n--) goto again;' || fail "$(<said)"
    done
done
