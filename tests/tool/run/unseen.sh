#!/usr/bin/env bash
# Calls that the linker has bound cannot be logged, and the log says which they are.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
need_plain_build

echo 'int inner(int n), outer(int n), idle(int n);' >net.h
cat >net.c <<'END'
#ifdef PROTECTED
__attribute__((visibility("protected")))
#endif
int inner(int n) { return n + 1; }
int idle(int n) { return n; }
#if defined(TAIL)
int outer(int n) { return inner(2 * n + 1); }
#elif defined(TABLE)
static int (*volatile table[])(int) = {inner};
int outer(int n) { return 2 * table[0](n); }
#elif defined(ALIAS)
extern int twin(int) __attribute__((alias("inner"), visibility("hidden")));
int outer(int n) { return 2 * twin(n); }
#else
int outer(int n) { return 2 * inner(n); }
#endif
END
cat >app.c <<'END'
#include "net.h"
#include <stdio.h>
int main(void) { printf("%d\n", outer(20)); }
END
# warnings PROGRAM: runs it, and prints the log's warnings.
warnings() {
    same "$("$tool" run -H net.h -o log -- "$1" 2>errors)" 42
    sed -n 's/.*level=warn.*some calls are not logged: //p' log
}

build_library net net.c
build_program app app.c -lnet
for form in -DPLAIN -DTAIL -DTABLE; do
    build_library net net.c $form
    same "$(warnings ./app)" ''
    same "$(grep -c func=inner log)" 2
done

direct="a library was linked to call its own functions directly\" in=$PWD/libnet.so count=1 functions=inner"
for options in -Wl,-Bsymbolic -Wl,-Bsymbolic-functions '-Wl,-Bsymbolic -fno-plt -s' \
    '-Wl,-Bsymbolic -DTAIL' '-Wl,-Bsymbolic -DTABLE' '-DPROTECTED -finline' -DALIAS; do
    # shellcheck disable=SC2086
    build_library net net.c $options
    same "$(warnings ./app)" "$direct"
    same "$(grep -c func=outer log)" 2
done
paramlog stats -m 1 log >table 2>errors
contains "$(<errors)" 'some calls are not logged: a library was linked'
contains "$(<errors)" 'functions=inner'
same "$(paramlog stats log log 2>errors | awk 'NR > 1 { print $(NF - 1) }')" outer
same "$(grep -c 'not logged' errors)" 1

# A function that was not asked for is not missed.
"$tool" run -H net.h -f outer -o log -- ./app
same "$(grep -c level=warn log || true)" 0
"$tool" run -H net.h -f '[n-p]ut[aeiou]r' -o set.log -- ./app
same "$(grep -o ' func=[a-z_]*' set.log | xargs)" 'func=outer func=outer'

copy='a file has its own copy of functions"'
build_program whole app.c net.c
contains "$(warnings ./whole)" "$copy in=\"the program\" count=3"
build_program exported app.c net.c -rdynamic -s
contains "$(warnings ./exported)" "$copy in=\"the program\" count=3"

# A plug-in hides its copy, beside the library whose calls are seen. It is loaded twice.
build_library net net.c
echo 'int outer(int); __attribute__((visibility("default"))) int plug(void) { return outer(0); }' >plug.c
build_library plug plug.c net.c -fvisibility=hidden
cat >host.c <<'END'
#include "net.h"
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    dlclose(dlopen("./libplug.so", RTLD_NOW));
    int (*plug)(void) = (int (*)(void))dlsym(dlopen("./libplug.so", RTLD_NOW), "plug");
    printf("%d\n", plug() + outer(19));
}
END
build_program host host.c -lnet
contains "$(warnings ./host)" "$copy in=./libplug.so count=3"
same "$(grep -c func=outer log)" 2

# One library takes the place of another, with its functions at the same addresses.
build_library one net.c -Wl,-Bsymbolic
cp libone.so libtwo.so
cat >swap.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    dlclose(dlopen("./libone.so", RTLD_NOW));
    printf("%d\n", ((int (*)(int))dlsym(dlopen("./libtwo.so", RTLD_NOW), "outer"))(20));
}
END
build_program swap swap.c
contains "$(warnings ./swap)" 'in=./libtwo.so count=1 functions=inner'

# A library in another namespace is out of reach, even if it has gone again by the end.
cat >apart.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    void *library = dlmopen(LM_ID_NEWLM, "./libnet.so", RTLD_NOW);
    printf("%d\n", ((int (*)(int))dlsym(library, "outer"))(20));
    return dlclose(library);
}
END
build_program apart apart.c
if grep -q r_debug_extended <($CC -E - <<<'#include <link.h>'); then
    same "$(warnings ./apart)" 'libraries were loaded into another namespace, as by dlmopen"'
else
    skip_part dlmopen 'glibc 2.35'
fi
