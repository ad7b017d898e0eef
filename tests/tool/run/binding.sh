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
for flags in -Wl,-z,lazy -Wl,-z,now '-Wl,-z,now -fno-plt'; do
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

# Two releases of a library in one program, with other parameters.
echo 'int scale(long n, long by, double add) { return (int)(n * by + (long)add); }' >one.c
echo 'int scale(long, long, double); int use_old(void) { return scale(7, 6, 100); }' >one_user.c
echo 'ONE { scale; };' >one.map && echo 'TWO { scale; };' >two.map
build_library one one.c -Wl,--version-script=one.map
build_library two ten.c -Wl,--version-script=two.map
build_library one_user one_user.c -lone
build_program majors both.c -ltwo -lone_user
traced '20 142 30' ./majors
same "$(results)" '20 30'
contains "$(<log)" "another version than the header's"
# Without versions nothing tells them apart, but the arguments that the header lacks still arrive.
build_library plain one.c
cat >old_main.c <<'END'
#include <stdio.h>
int use_old(void);
int main(void) { printf("%d\n", use_old()); }
END
build_program plain old_main.c one_user.c -lplain
traced 142 ./plain

# A header may choose the old version itself.
(cat scale.h && echo '__asm__(".symver scale, scale@V1");') >pinned.h
same "$("$tool" run -H pinned.h -o log ./both | xargs)" '2000 300 3000'

# A library stays loaded while a plug-in is bound to it. A variable may have a function's name.
cat >closing.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    void *library = dlopen("libten.so", RTLD_NOW | RTLD_GLOBAL);
    int (*tail)(int) = (int (*)(int))dlsym(dlopen("liblacking.so", RTLD_NOW), "tail");
    dlclose(library);
    printf("%d\n", tail(1));
}
END
build_program closing closing.c
traced 10 ./closing
echo 'int scale = 5; int bump(int n) { return scale += n; }' >variable.c
build_library variable variable.c
traced '10 6' ./host +libten.so 1:scale +libvariable.so 2:bump

# A table of pointers, a call from a constructor, dlvsym and RTLD_DEEPBIND.
cat >early.c <<'END'
int scale(int), (*table[])(int) = {scale}, first;
__attribute__((constructor)) static void start(void) { first = table[0](3); }
int tail(int n) { return first + scale(n); }
END
cat >deep.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    void *early = dlopen("libearly.so", RTLD_LAZY | RTLD_DEEPBIND);
    printf("%d\n", ((int (*)(int))dlsym(early, "tail"))(1));
    printf("%d\n", ((int (*)(int))dlvsym(dlopen("libtwo.so", RTLD_LAZY), "scale", "TWO"))(5));
}
END
build_library early early.c -lten
build_program deep deep.c
traced '40 50' ./deep
same "$(results)" '30 10 50'

# A dispatcher passes the call on, and it is logged once.
cat >dispatcher.c <<'END'
#include <dlfcn.h>
int scale(int n) { return 1 + ((int (*)(int))dlsym(dlopen("libten.so", RTLD_LAZY), "scale"))(n); }
END
build_library dispatcher dispatcher.c -ldl
traced 11 ./host +libdispatcher.so 1:scale
same "$(results)" 11

# A library finds its own folder, and a pending dlerror outlasts the first call of a function.
cat >home.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int scale(int n)
{
    Dl_info info;
    dladdr((void *)scale, &info);
    printf("%s %s %d\n", info.dli_fname, info.dli_sname, info.dli_saddr == (void *)scale);
    return n;
}
END
cat >pending.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int scale(int);
int main(void) { dlopen("./absent.so", RTLD_NOW); scale(1); printf("%d\n", dlerror() != NULL); }
END
build_library home -D_GNU_SOURCE home.c -ldl
build_program pending pending.c -lhome
traced "$PWD/libhome.so scale 1 1" ./pending
build_program pending pending.c -lversions
traced 1 ./pending

# One thread is inside the loader while another forks, and the child calls from a new place.
cat >forks.c <<'END'
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int scale(int);
static pthread_barrier_t inside;
static int stay(struct dl_phdr_info *info, size_t size, void *data)
{
    pthread_barrier_wait(&inside);
    return pause();
}
static void *look(void *unused) { dl_iterate_phdr(stay, NULL); return unused; }
int main(void)
{
    pthread_t thread;
    int status;
    pthread_barrier_init(&inside, NULL, 2);
    pthread_create(&thread, NULL, look, NULL);
    pthread_barrier_wait(&inside);
    if (fork() == 0) {
        alarm(10);
        _exit(scale(1));
    }
    wait(&status);
    printf("%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1);
    fflush(stdout);
    _exit(0);
}
END
build_program forks forks.c -lten
traced 10 ./forks
same "$(results)" 10

# A library that the shim hears of too late is named.
build_library bare -nostartfiles ten.c
traced 10 ./host +libbare.so 1:scale 2>/dev/null
contains "$(<log)" "calls were not logged: the library has no _init function"

# One run inside another.
echo 'int tail(int n);' >tail.h
"$tool" run -H scale.h -o log -- "$tool" run -H tail.h -- ./host +liba.so 1:tail >/dev/null
same "$(results)" '10 10'

echo 'int main(void) { return 7; }' >seven.c
if musl-gcc seven.c -o musl; then
    # A shell may end by _exit, and the message then comes just after it. A pipe waits for that.
    errors=$(exits_with 7 "$tool" run -H scale.h -- sh -c './musl; exit' 2>&1)
    contains "$errors" 'no call was seen'
    refuses 'Shims need glibc' run -H scale.h ./musl
else
    skip_part 'a child with another C library' musl-gcc
fi
