#!/usr/bin/env bash
# A call reaches the function that it would have reached without the shim: across symbol versions,
# dlopen, dlsym and dlclose, and libraries that define the same name.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
need_plain_build

echo 'int scale(int n);' >scale.h
# traced EXPECTED_OUTPUT COMMAND...
traced() {
    same "$("${@:2}" | xargs)" "$1"
    same "$("$tool" run -H scale.h -o log -- "${@:2}" | xargs)" "$1"
}
results() {
    sed -n 's/.* result=\([0-9]*\) .*/\1/p' log | xargs
}

# The old version has other parameters, some of them on the stack.
cat >versions.c <<'END'
int old(long a, long b, long c, long d, long e, long f, long g, long h, long i, double x)
{
    return (int)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + x);
}
int new(int n) { return 1000 * n; }
__asm__(".symver old, scale@V1\n.symver new, scale@@V2");
END
echo 'V1 { global: scale; local: *; }; V2 { global: scale; } V1;' >versions.map
cat >old_user.c <<'END'
int scale(long, long, long, long, long, long, long, long, long, double);
__asm__(".symver scale, scale@V1");
int use_old(void) { return scale(1, 2, 3, 4, 5, 6, 7, 8, 9, 15); }
END
cat >both.c <<'END'
#include <stdio.h>
int scale(int), use_old(void);
int main(void) { printf("%d\n", scale(2)); printf("%d\n", use_old()); printf("%d\n", scale(3)); }
END
build_library versions versions.c -Wl,--version-script=versions.map
for binding in lazy now; do
    build_library old_user old_user.c -lversions -Wl,-z,$binding
    build_program both both.c -lold_user -lversions -Wl,-z,$binding
    traced '2000 300 3000' ./both
    same "$(results)" '2000 3000'
    contains "$(<log)" "another version than the header's\" function=scale from=$PWD/libold_user.so:use_old+0x"
done

# Each argument is a step: +LIBRARY or *LIBRARY opens it, locally or globally; - closes the last; and
# N:NAME calls a function of the Nth, all from one place.
cat >host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    void *handles[9] = {RTLD_DEFAULT};
    for (int i = 1, count = 0; i < argc; i++) {
        const char *step = argv[i];
        if (*step == '+' || *step == '*') {
            handles[++count] = dlopen(step + 1, RTLD_LAZY | (*step == '*' ? RTLD_GLOBAL : 0));
        } else if (*step == '-') {
            dlclose(handles[count--]);
        } else {
            int (*function)(int) = (int (*)(int))dlsym(handles[*step - '0'], step + 2);
            printf("%d\n", function ? function(1) : -(dlerror() != NULL));
        }
    }
}
END
build_program host host.c
echo 'int scale(int n) { return 10 * n; }' >ten.c
echo 'static int twenty(int n) { return 20 * n; } static void *pick(void) { return twenty; }
      int scale(int n) __attribute__((ifunc("pick")));' >twenty.c
echo 'int scale(int); int tail(int n) { return scale(n); }' >plugin.c
build_library ten ten.c
build_library twenty twenty.c -Wl,--hash-style=sysv

# The libraries are found through the host's own search path.
traced '-1 10 -1 20 10' ./host 0:scale +libten.so 1:scale 0:scale +libtwenty.so 2:scale 1:scale
same "$(results)" '10 20 10'
traced '20 10' ./host +libten.so '*libtwenty.so' 0:scale 1:scale
same "$(results)" '20 10'
for flags in -Wl,-z,lazy '-Wl,-z,now -fno-plt'; do
    read -ra flags <<<"$flags"
    build_library a plugin.c -lten "${flags[@]}"
    build_library b plugin.c -ltwenty "${flags[@]}"
    traced '10 20 10 20' ./host +liba.so 1:tail +libb.so 2:tail 1:tail 2:tail
    same "$(results)" '10 20 10 20'
    traced '20 10' ./host +liba.so +libb.so 2:tail 1:tail
    traced '10 20 10' ./host +liba.so 1:tail - +libb.so 1:tail - +liba.so 1:tail
    same "$(results)" '10 20 10'
    traced '20' ./host '*libtwenty.so' +liba.so 2:tail
done

# What the user preloads keeps its place, and RTLD_NEXT leads on from there.
cat >spy.c <<'END'
#include <dlfcn.h>
int scale(int n) { return 1 + ((int (*)(int))dlsym(RTLD_NEXT, "scale"))(n); }
END
build_library spy -D_GNU_SOURCE spy.c -ldl
traced 11 env "LD_PRELOAD=$PWD/libspy.so" ./host '*libten.so' 0:scale 2>/dev/null
same "$(LD_PRELOAD=$PWD/libspy.so "$tool" run -H scale.h -o log -- ./host '*libten.so' 0:scale)" 11
same "$(results)" 10

build_library lacking plugin.c
exits_with 127 "$tool" run -H scale.h -- ./host +liblacking.so 1:tail 2>errors
contains "$(<errors)" 'undefined symbol: scale'
