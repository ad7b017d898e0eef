#!/usr/bin/env bash
# With logging off, the C++ tests draw no warning, and logging leaves nothing
# in an object. make builds the same tests with logging on.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
read -ra cxx <<<"${CXX:-c++}"
need "${cxx[0]}" g++ clang++ pkg-config
pkg-config --exists check || {
    echo "SKIP: needs check"
    exit 77
}
read -ra check <<<"$(pkg-config --cflags check | sed -E 's/(^| )-I/ -isystem /g')"

# One file, so that the standard headers are read once.
cat >all.cpp <<'END'
#include <support/support.h>
#undef fail
#undef SUITE
#define SUITE(name, ...) template <> int used<__COUNTER__> = use(__VA_ARGS__);
int use(...);
template <int> int used;
#include <cxx/calls.cpp>
#include <cxx/classes.cpp>
#include <cxx/descriptions.cpp>
#include <cxx/places.cpp>
#include <cxx/standard.cpp>
END

mkdir with without
cat >with/off.cpp <<'END'
struct text { text(int); ~text(); text(const text &) = delete; int n; };
int work(int);
int f(int n, const text &t)
{
    PARAMLOG_SCOPE(n, text(n));
    PARAMLOG(t, text(work(n)).n, [&] { return n; }(), PARAMLOG_ARRAY(&n, work(1)));
    PARAMLOG_PRINTF(PARAMLOG_WARN, "%d", text(n).n);
    return PARAMLOG_CALL(work, n + t.n);
}
END
sed -e 's/PARAMLOG_CALL(work, /work(/' -e /PARAMLOG/d with/off.cpp >without/off.cpp

"${cxx[@]}" -std=c++17 "${strict[@]}" "${check[@]}" -I"$top_srcdir/tests" -fsyntax-only all.cpp
"${cxx[@]}" -std=c++20 "${strict[@]}" -fsyntax-only -x c++ "$top_srcdir/tests/cxx/both.c" \
    -DPARAMLOG_ENABLED=1 -fno-exceptions -fno-rtti

for compiler in g++ clang++; do
    for level in -O0 -O2; do
        (cd with && "$compiler" -std=c++17 "$level" "${strict[@]}" -include paramlog.h -c off.cpp)
        (cd without && "$compiler" -std=c++17 "$level" -c off.cpp)
        cmp with/off.o without/off.o || fail "$compiler $level: logging that is off left a trace"
    done
done
