#!/usr/bin/env bash
# Descriptions work at their stated limits: 512 fields, 512 enumerators, 256 fields that wait for a
# later description, and some hundreds of types.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"

describe() {
    printf '#define PARAMLOG_%s %s\n#include <paramlog/describe.h>\n' "$1" "$2"
}

# list FORMAT COUNT: the numbers from 1, with commas between them.
list() {
    seq -s, -f "$1" "$2"
}

{
    echo "enum code { NONE, $(list 'E%g' 512) };"
    describe ENUM "enum code, $(list 'E%g' 512)"

    for i in {1..256}; do
        echo "struct t$i { int m$i; };"
    done
    echo "struct all { $(for i in {1..256}; do echo "struct t$i a$i;"; done)
        unsigned $(list 'f%g' 256); };"
    describe STRUCT "struct all, $(list 'a%g' 256), $(list 'f%g' 256)"
    for i in {1..256}; do
        describe STRUCT "struct t$i, m$i"
    done

    echo "int main(void) {
        const enum code first = E1, last = E512;
        const struct all all = {$(list '{%g}' 256), $(list '%g' 256)};
        PARAMLOG(first, last, all.a1, all.a99, all.a100, all.a256);
        PARAMLOG(all);
    }"
} >limits.c

# shellcheck disable=SC2086 # these variables hold several words
{
    $CC $CFLAGS -O0 -g0 -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" -c limits.c
    "$top_builddir/libtool" --quiet --tag=CC --mode=link $CC $CFLAGS $LDFLAGS -pthread -static \
        -o limits limits.o "$top_builddir/libparamlog.la"
}
PARAMLOG_OUTPUT=stdout ./limits | cut -d' ' -f7- >fields
mapfile -t lines <fields

same "${lines[0]}" 'first=E1 last=E512 all.a1.m1=1 all.a99.m99=99 all.a100.m100=100 all.a256.m256=256'
structs=$(for i in {1..256}; do printf 'all.a%d.m%d=%d ' "$i" "$i" "$i"; done)
integers=$(for i in {1..256}; do printf 'all.f%d=%d ' "$i" "$i"; done)
same "${lines[1]} " "$structs$integers"
