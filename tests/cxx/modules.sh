#!/usr/bin/env bash
# Inline functions and templates that several files and modules share: a site is one per module,
# is ready before any constructor runs, and does not keep its module from unloading.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need g++ clang++ readelf
need_plain_library

cat >shared.h <<'END'
#include <paramlog.h>
struct size { int width, height; };
inline int area(const size &s)
{
    PARAMLOG_ONCE(PARAMLOG_INFO, PARAMLOG_NAMED("once", s.width));
    PARAMLOG(s);
    return s.width * s.height;
}
template <class T> struct meter {
    static void run(T value)
    {
        PARAMLOG_SCOPE(value);
        PARAMLOG_EVERY(PARAMLOG_DEBUG, 2, PARAMLOG_CALL(area, size{value, 1}));
    }
};
void from_second_file();
END
cat >first.cpp <<'END'
#include "shared.h"
#define PARAMLOG_STRUCT size, width, height
#include <paramlog/describe.h>
__attribute__((constructor(102))) static void early() { area({1, 2}); }
extern "C" void run() { from_second_file(); }
END
cat >second.cpp <<'END'
#include "shared.h"
#define PARAMLOG_STRUCT size, width, height
#include <paramlog/describe.h>
void from_second_file()
{
    area({3, 4});
    meter<int>::run(5);
}
END
cat >host.c <<'END'
#include <dlfcn.h>
#include <paramlog.h>
int main(void)
{
    for (int round = 0; round < 2; round++) {
        void *module = dlopen("./module.so", RTLD_NOW);
        void (*run)(void) = module ? __extension__(void (*)(void)) dlsym(module, "run") : NULL;
        if (!run) return 1;
        run();
        dlclose(module);
        if (dlopen("./module.so", RTLD_NOW | RTLD_NOLOAD)) return 2;
        /* This visits every site that the library still knows. */
        paramlog_set("level", "info");
    }
    return 0;
}
END
build g++ -x c host.c -o host -ldl

round='once=1
s.width=1 s.height=2
s.width=3 s.height=4
event=enter span_depth=0 value=5
event=exit span_depth=0'

for compiler in g++ clang++; do
    for level in -O0 -O2; do
        build "$compiler" -std=c++17 "$level" -fPIC -shared first.cpp second.cpp -o module.so
        readelf --wide --syms module.so >symbols
        ! grep -E 'UNIQUE|_GLOBAL__sub_I|_ZGV' symbols ||
            fail "$compiler $level: a symbol pins the module, or is initialised at run time"
        rm -f log
        PARAMLOG_OUTPUT=log ./host || fail "$compiler $level: status $?; 2 is a module that stayed"
        same "$(steady <log | sed -E 's/.* caller=[^ ]* //; s/ span_id=[0-9]+//')" \
            "$round"$'\n'"$round"
    done
done
