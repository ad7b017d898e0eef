#!/usr/bin/env bash
# Two optimised files share the site of an inline function, but describe its argument differently.
# Neither may pack it in a way that the site's plan does not expect.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need g++
unset "${!PARAMLOG_@}"
[[ $CFLAGS != *-fsanitize* ]] || {
    echo "SKIP: needs a library without sanitizers"
    exit 77
}

cat >part.cpp <<'END'
#include <paramlog.h>
#include <unistd.h>
struct pair { int a, b; };
#define PARAMLOG_STRUCT pair, FIELDS
#include <paramlog/describe.h>
inline __attribute__((always_inline)) void show(const pair &p) { PARAMLOG(p); }
void first(), second();
void NAME() { show({1, 2}); }
#ifdef WITH_MAIN
int main()
{
    for (int i = 0; i < 500; i++) {
        first(), second(), usleep(200);
    }
}
#endif
END
compiler=(g++ -std=c++17 -O2 -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include")
"${compiler[@]}" -DNAME=first -DFIELDS=a,b -DWITH_MAIN -c part.cpp -o first.o
"${compiler[@]}" -DNAME=second -DFIELDS=b,a -c part.cpp -o second.o
g++ first.o second.o -L"$top_builddir/.libs" -lparamlog -o program
LD_LIBRARY_PATH=$top_builddir/.libs PARAMLOG_MODE=async PARAMLOG_OUTPUT=log ./program
same "$(grep -c ' p.a=1 p.b=2$' log)" 1000
