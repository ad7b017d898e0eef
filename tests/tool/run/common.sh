# shellcheck shell=bash
# shellcheck disable=SC2034
# Sourced by the tests of paramlog run.
# shellcheck source=tests/tool/common.sh
source "${top_srcdir:?}/tests/tool/common.sh"
unset "${!PARAMLOG_@}"
export XDG_CACHE_HOME=$scratch/cache
here=$top_srcdir/tests/tool/run
# Not through the function `paramlog`: the status is the program's, and may be any.
tool=$top_builddir/paramlog

if [[ ${with_libclang:?} != yes || ${with_libdw:?} != yes ]]; then
    echo 'SKIP: needs libclang and libdw'
    exit 77
fi
if [[ ! -e $top_builddir/libparamlog-shim.a || ! -e $top_builddir/.libs/libparamlog.so ]]; then
    echo 'SKIP: needs shared libraries, on a system that has shims'
    exit 77
fi

# A library that was built with a sanitizer cannot be loaded into a program that was not.
need_plain_build() {
    if [[ $CFLAGS == *-fsanitize* ]]; then
        echo 'SKIP: needs a build without sanitizers'
        exit 77
    fi
}

# build_library NAME ARGUMENT...: makes libNAME.so. Calls within it stay calls, with clang too.
build_library() {
    $CC -shared -fPIC -O2 -fno-inline -fsemantic-interposition -o "lib$1.so" "${@:2}" \
        -L. -Wl,-rpath,"$PWD"
}

# build_program NAME ARGUMENT...
build_program() {
    $CC -O1 -D_GNU_SOURCE -o "$1" "${@:2}" -L. -Wl,-rpath,"$PWD" -ldl -pthread
}

# calls LOG: its lines without what changes from run to run.
calls() {
    sed -E 's/^ts=.* tid=[0-9]+ //; s/ span_id=[0-9]+//; s/ duration_ns=[0-9]+$/ duration_ns=N/
        s/\+0x[0-9a-f]+//; s/0x[0-9a-f]{8,}/ADDRESS/g' "$1"
}
