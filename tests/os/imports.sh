#!/usr/bin/env bash
# The library calls nothing that allocates or takes a stdio or time-zone lock, and it loads in a
# process that has no static TLS left.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need nm readelf
library=$top_builddir/.libs/libparamlog.so

imports=$(nm -D --undefined-only "$library" | sed 's/.* //; s/@.*//; s/^__//; s/_chk$//')
contains "$imports" pthread_create
# vsnprintf, for PARAMLOG_PRINTF, takes no lock.
locking='(local|gm|mk|strf|c|asc)time(_r)?|tzset|v?[fd]?printf|f?puts|f?putc|fwrite|fflush|fopen|perror'
allocating='(m|c|re)alloc|free|strn?dup|posix_memalign|aligned_alloc|v?asprintf'
no_match -xE "$locking|$allocating" <<<"$imports"
readelf -d "$library" | no_match STATIC_TLS

# Libraries with static TLS of falling sizes, loaded until there is no room for the smallest.
cat >filler.c <<'END'
static __thread __attribute__((tls_model("initial-exec"))) char room[SIZE];
char *take(void) { return room; }
END
cat >plugin.c <<'END'
#include <paramlog.h>
void run(int loaded) { PARAMLOG(loaded); }
END
cat >host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int refused = 0;
    for (int i = 1; i < argc; i++) {
        refused = !dlopen(argv[i], RTLD_NOW);
    }
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (!refused || !plugin) {
        puts(refused ? dlerror() : "the static TLS was not used up");
        return 1;
    }
    ((void (*)(int))dlsym(plugin, "run"))(1);
    return dlclose(plugin);
}
END
fillers=()
for size in 512 8; do
    $CC -shared -fPIC -DSIZE=$size filler.c -o "filler$size.so"
    for i in {1..100}; do
        cp "filler$size.so" "filler$size-$i.so"
        fillers+=("./filler$size-$i.so")
    done
done
$CC -shared -fPIC -DPARAMLOG_ENABLED=1 -I"$top_srcdir/include" plugin.c "$library" \
    -Wl,-rpath,"$top_builddir/.libs" -o plugin.so
$CC host.c -ldl -o host
for mode in sync async; do
    PARAMLOG_MODE=$mode PARAMLOG_OUTPUT=$mode.log ./host "${fillers[@]}"
    contains "$(<$mode.log)" ' loaded=1'
done
PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=app.rec ./host "${fillers[@]}"
contains "$("$top_builddir/paramlog" recover app.rec)" ' loaded=1'
