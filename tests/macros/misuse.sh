#!/usr/bin/env bash
# Each misuse fails to compile, on gcc and clang, with a few errors of which the first names the cause.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
need gcc clang

cat >prelude.h <<'END'
#include <paramlog/tensor.h>
struct inner { int depth; };
struct conv { int stride, n, pads[2]; float scale, *weights; int *sizes; struct inner *inner; int tail[]; };
enum pool { POOL_MAX };
int prints_by_value(char *buffer, size_t size, struct conv conv);
typedef struct hidden *handle;
int prints_handle(char *buffer, size_t size, const handle *h);
long views_as_long(const struct conv *conv);
END

# rejected CAUSE MOST: case.c gives at most MOST errors and warnings, and the first matches CAUSE.
rejected() {
    local compiler
    for compiler in gcc clang; do
        if LC_ALL=C "$compiler" -std=c11 -fsyntax-only -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" \
            -include prelude.h case.c 2>said; then
            fail "$compiler accepts: $(cat case.c)"
        fi
        grep -E '(error|warning):' said >errors
        if ! head -n 1 errors | grep -Eq "$1" || (($(wc -l <errors) > $2)); then
            fail "$compiler on $(cat case.c): wanted '$1' and at most $2 errors, got: $(cat errors)"
        fi
    done
}

# call STATEMENT CAUSE [MOST]
call() {
    echo "void f(int n, void *raw, float rows[][n]) { $1; }" >case.c
    rejected "$2" "${3:-1}"
}

# description FORM TEXT CAUSE [MOST]
description() {
    printf '#define PARAMLOG_%s %s\n#include <paramlog/describe.h>\n' "$1" "$2" >case.c
    rejected "$3" "${4:-1}"
}

call "PARAMLOG($(seq -s, 65))" 'at most 64 arguments'
call "PARAMLOG_SCOPE($(seq -s, 65))" 'at most 64 arguments'
call 'PARAMLOG(n, typo)' "undeclared.*typo|typo.*undeclared" 5
call 'struct big { char c[4097]; } make(void); PARAMLOG(make())' '[lr]value'
call 'PARAMLOG(n, f(n, raw, rows))' 'void expression has no value' 2
call 'PARAMLOG(PARAMLOG_ARRAY(n, 2))' 'takes a pointer or an array' 2
call 'PARAMLOG(PARAMLOG_ADDRESS(n))' 'takes a pointer or an array'
call 'PARAMLOG(PARAMLOG_ARRAY(raw, 2))' 'elements need a type of constant size'
call 'PARAMLOG(PARAMLOG_ARRAY(rows, 2))' 'elements need a type of constant size'
call 'PARAMLOG(PARAMLOG_ARRAY(rows[0], &n))' 'argument.* to unary'
call 'PARAMLOG_CALL(f, n, PARAMLOG_ARRAY(rows[0], &n), rows)' 'argument.* to unary'
call 'PARAMLOG(PARAMLOG_NAMED(n, n))' 'key is a string literal'
call 'PARAMLOG(PARAMLOG_HEX(n * 0.5))' 'HEX takes an integer'
call 'PARAMLOG(PARAMLOG_HEX(raw))' 'HEX takes an integer'
call 'PARAMLOG(PARAMLOG_HEX(PARAMLOG_ARRAY(rows[0], 2)))' 'HEX takes an integer'
call 'PARAMLOG(PARAMLOG_OUT(&n))' 'OUT is for PARAMLOG_SCOPE and PARAMLOG_CALL only'
call 'PARAMLOG_SCOPE(PARAMLOG_OUT(n + 1))' '[lr]value'
call 'PARAMLOG_SCOPE(PARAMLOG_OUT(f))' 'function is no output'
call 'PARAMLOG_SCOPE(PARAMLOG_OUT(PARAMLOG_HEX(n)))' 'in hexadecimal is a PARAMLOG_ARRAY'
call 'PARAMLOG(PARAMLOG_TENSOR(raw, n))' 'takes a pointer to numbers'
call 'PARAMLOG(PARAMLOG_TENSOR(&raw, n))' 'takes a pointer to numbers'
call 'PARAMLOG(PARAMLOG_TENSOR(&n, 1, 1, 1, 1, 1, 1, 1, 1, 1))' '1 to 8 extents'
call 'PARAMLOG(PARAMLOG_TENSOR(&n, 2, n * 0.5))' 'extent of a tensor is an integer'
call 'PARAMLOG_SCOPE(PARAMLOG_OUT(PARAMLOG_TENSOR(rows[0], &n)))' 'extent of a tensor is an integer'
call 'PARAMLOG_EVERY_MS(100, n)' 'first argument is a level'
call 'PARAMLOG_MSG("text", n)' 'first argument is a level' 9
call 'PARAMLOG_EVERY(100, n)' 'first argument is a level'
call 'PARAMLOG_AT(0, n)' 'first argument is a level'
call 'PARAMLOG_ONCE(n * 0.5)' 'first argument is a level'

description STRUCT 'struct conv, n, stirde' "no member named 'stirde'" 6
description STRUCT 'struct conv, PARAMLOG_ARRAY(weights, m)' "no member named 'm'" 6
description STRUCT 'struct conv, PARAMLOG_ARRAY(weights, scale)' 'count is an integer'
description STRUCT 'struct conv, PARAMLOG_ARRAY(weights, 4U)' 'count in round brackets' 9
description STRUCT 'struct conv, PARAMLOG_ARRAY(weights, 0)' 'constant count is at least 1'
description STRUCT 'struct conv, PARAMLOG_ARRAY(pads, 3)' 'at most its array.*s length'
description STRUCT 'struct conv, PARAMLOG_ARRAY(tail, 1)' 'at most its array.*s length'
description STRUCT 'struct conv, PARAMLOG_WHEN(scale, 1, n)' 'tag is an integer'
description STRUCT 'struct conv, PARAMLOG_TENSOR(weights, n)' 'TENSOR is no field' 2
description STRUCT 'struct conv, inner->depth' 'cannot lie behind a pointer' 3
description STRUCT 'struct conv, sizes[0]' 'non-array' 2
description STRUCT 'struct conv, tail' 'length with PARAMLOG_ARRAY' 2
description STRUCT 'struct conv' 'a type and 1 to 512 fields'
description STRUCT "struct conv, $(seq -s, -f 'f%g' 513)" 'a type and 1 to 512 fields'
description ENUM 'enum pool, POOL_MIN' 'POOL_MIN'
description ENUM 'enum pool' 'a type and 1 to 512 enumerators'
description ENUM 'struct conv, POOL_MAX' 'takes an enum'
description ENUM 'unsigned, POOL_MAX' 'only a struct, a union or an enum'
description ENUM 'long long, POOL_MAX' 'only a struct, a union or an enum'
description FLAGS 'struct conv, POOL_MAX' 'takes an enum'
description FLAGS 'enum pool' 'a type and 1 to 512 enumerators'
description PRINTER 'handle, prints_handle' 'describe the struct, not a pointer'
description PRINTER 'struct conv, prints_by_value' 'a printer is  int fn'
description VIEW 'struct conv, int, views_as_long' 'a view is  U fn'
description TYPO 'struct conv, n' 'define one of PARAMLOG_ENUM'
