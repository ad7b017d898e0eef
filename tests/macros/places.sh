#!/usr/bin/env bash
# The macros work in an OpenMP region with default(none), in a C inline function, and between the
# files of a unity build.
# shellcheck source=tests/cxx/common.sh
. "${top_srcdir:?}/tests/cxx/common.sh"
need gcc clang
need_plain_library

cat >places.c <<'END'
#define PARAMLOG_LOGGER "first"
#include <paramlog.h>
#include <paramlog/check.h>
#include <paramlog/values.h>
struct inner { int depth; };
struct outer { struct inner inner; };
#define PARAMLOG_STRUCT struct outer, inner
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct inner, depth
#include <paramlog/describe.h>

int twice(int n);
int twice(int n) { PARAMLOG(n); return 2 * n; }
#undef PARAMLOG_LOGGER

#define EVERY_SORT_OF_SITE \
    PARAMLOG_SCOPE(); \
    PARAMLOG_ONCE(PARAMLOG_INFO, o); \
    PARAMLOG_EVERY(PARAMLOG_DEBUG, 2, o); \
    PARAMLOG_EVERY_MS(PARAMLOG_DEBUG, 2, PARAMLOG_HEX(sizeof o)); \
    PARAMLOG_STATS_AT(PARAMLOG_DEBUG, (paramlog_tensor *)0); \
    PARAMLOG_CHECK_EQ(PARAMLOG_CALL(twice, 1), 2)

inline void in_inline(struct outer o) { EVERY_SORT_OF_SITE; }

#ifdef _OPENMP
void in_region(struct outer o)
{
#pragma omp parallel default(none) shared(o)
    { EVERY_SORT_OF_SITE; }
}
#endif

int main(void)
{
    const struct outer o = {{3}};
    EVERY_SORT_OF_SITE;
}
END

# In place of clang's OpenMP library, which is a package of its own. The region is never entered.
echo 'void __kmpc_fork_call(void) {}' >runtime.c
for compiler in gcc clang; do
    "$compiler" "${strict[@]}" -DPARAMLOG_ENABLED=1 -fsyntax-only places.c
    "$compiler" "${strict[@]}" -DPARAMLOG_ENABLED=1 -fopenmp -O1 -fPIE -c places.c
    build gcc -fopenmp places.o runtime.c -o places
    ./places 2>log
    contains "$(grep func=main log)" ' o.inner.depth=3'
    same "$(grep -c . log) $(grep -c logger= log)" '6 1'
    contains "$(grep func=twice log)" ' logger=first '
done
