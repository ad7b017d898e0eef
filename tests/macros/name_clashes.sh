#!/usr/bin/env bash
# A program may define as a macro any word that is a part of one of our names, such as LINE, and
# before it includes us any capital letter, such as N.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need gcc g++

# Every run of words that ends a name, and every single word. Each expands to a stray character.
grep -rhoE 'PARAMLOG_[A-Z0-9_]+' "$top_srcdir/include" | sort -u |
    awk -F_ '{ tail = ""; for (i = NF; i > 1; i--) if ($i != "") {
                   tail = $i (tail == "" ? "" : "_" tail); print $i; print tail } }' |
    grep -E '^[A-Z].' | grep -vx NULL | sort -u | sed 's/.*/#define & @/' >words.h
grep -q '^#define IF_NEW @' words.h || fail "the words were not found"

printf '#define %s @\n' {A..Z} >letters.h

cat >uses.c <<'END'
#include "letters.h"
#include <paramlog.h>
#include <paramlog/check.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>
#include "words.h"
struct pair { int tag, n, *items; };
#define PARAMLOG_STRUCT struct pair, PARAMLOG_OPTIONAL(n), PARAMLOG_WHEN(tag, 1, PARAMLOG_ARRAY(items, n))
#include <paramlog/describe.h>
enum kind { first };
#define PARAMLOG_ENUM enum kind, first
#include <paramlog/describe.h>
enum bits { low = 1 };
#define PARAMLOG_FLAGS enum bits, low
#include <paramlog/describe.h>
struct viewed;
int view(const struct viewed *v);
#define PARAMLOG_VIEW struct viewed, int, view
#include <paramlog/describe.h>
struct printed;
int print(char *buffer, size_t size, const struct printed *p);
#define PARAMLOG_PRINTER struct printed, print
#include <paramlog/describe.h>
int f(int n, const int *p, const paramlog_tensor *t, char *text)
{
    PARAMLOG_SCOPE(n, PARAMLOG_OUT(p), PARAMLOG_OUT(PARAMLOG_TENSOR(p, n)), PARAMLOG_OUT(PARAMLOG_ARRAY(p, n)));
    PARAMLOG(PARAMLOG_ARRAY(p, n), PARAMLOG_SHAPE(p, n), PARAMLOG_NAMED("k", PARAMLOG_ADDRESS(p)));
    PARAMLOG_AT(PARAMLOG_WARN, PARAMLOG_TEXT(p));
    PARAMLOG_MSG(PARAMLOG_WARN, "text", n);
    PARAMLOG_PRINTF(PARAMLOG_WARN, "%d", n);
    PARAMLOG_ONCE(PARAMLOG_WARN, n);
    PARAMLOG_EVERY(PARAMLOG_WARN, 2, n);
    PARAMLOG_EVERY_MS(PARAMLOG_WARN, 2, PARAMLOG_HEX(n), PARAMLOG_HEX(PARAMLOG_ARRAY(p, n)));
    PARAMLOG_IF_NEW(PARAMLOG_WARN, n);
    PARAMLOG_STATS(t);
    PARAMLOG_GRID(t);
    PARAMLOG_DUMP(t);
    paramlog_to_string(text, 8, n);
    return PARAMLOG_CHECK(n) && PARAMLOG_CHECK_EQ(n, 1) && PARAMLOG_CHECK_NOT_NULL(p) &&
           PARAMLOG_CHECK_ONE_OF(n, (1, 2)) && PARAMLOG_CHECK_SAME_SHAPE(t, t) &&
           PARAMLOG_CHECK_PERMUTATION(p, n) && PARAMLOG_CALL(f, n, PARAMLOG_TENSOR(p, n), t, PARAMLOG_OUT(text));
}
END
for compiler in 'gcc -std=c11' 'g++ -std=c++17 -xc++'; do
    for gate in 0 1; do
        $compiler -fsyntax-only -DPARAMLOG_ENABLED=$gate -I"$top_srcdir/include" uses.c ||
            fail "$compiler with the gate at $gate"
    done
done
