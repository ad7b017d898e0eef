#!/usr/bin/env bash
# In a description, the count of a list or a shape may be a constant.
# shellcheck source=tests/cxx/common.sh
. "${top_srcdir:?}/tests/cxx/common.sh"
need gcc clang g++
need_plain_library

cat >counts.c <<'END'
#include <paramlog.h>
#define RANK 2
enum { THREE = 3 };
struct tile { int extent[5]; const int *all, *none; const char *code; short rank; };
#define PARAMLOG_STRUCT struct tile, PARAMLOG_SHAPE(extent, 4), PARAMLOG_ARRAY(all, RANK), \
    PARAMLOG_NAMED("three", PARAMLOG_SHAPE(all, (THREE))), PARAMLOG_ARRAY(none, (1024U)), \
    PARAMLOG_NAMED("twice", PARAMLOG_ARRAY(extent, 2 * RANK + 1)), PARAMLOG_ARRAY(code, 2), \
    PARAMLOG_WHEN(rank, 1, PARAMLOG_NAMED("field", PARAMLOG_ARRAY(all, rank)))
#include <paramlog/describe.h>
int main(void)
{
    const int all[] = {6, 7, 8, 9};
    const struct tile t = {{1, 2, 3, 4, 5}, all, NULL, "abc", 1};
    PARAMLOG(t);
}
END
for compiler in gcc clang 'g++ -std=c++17 -xc++'; do
    # shellcheck disable=SC2086 # several words
    build $compiler counts.c -o counts
    same "$(./counts 2>&1 | cut -d' ' -f7-)" \
        't.extent=1x2x3x4 t.all=[6,7] t.three=6x7x8 t.none=null t.twice=[1,2,3,4,5] t.code=ab t.field=[6]'
done
