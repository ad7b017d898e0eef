#!/usr/bin/env bash
# Builds for Windows with MinGW-w64, and runs the programs under Wine.
#     windows.sh quick    compiles every file, and links the single header; with Wine, runs that too
#     windows.sh full     configures, installs and uses the DLL and the archive; the portable tests
# Debian has no Check, yajl or libzip for MinGW. WINDOWS_PACKAGES names a prefix that has them;
# without it, the tests that need them are skipped.
set -euo pipefail
source tests/platforms/common.sh
host=x86_64-w64-mingw32
here=$top/tests/platforms/windows
packages=${WINDOWS_PACKAGES:-$work/windows-packages}
build=$work/windows
python=$(PATH=/usr/bin:$PATH command -v "${PYTHON:-python3}")
has_program $host-gcc || skip "$host-gcc"

# A crash opens no debugger, and a program finds the compiler's own DLLs. Wine is silent unless it
# cannot lay out a process's memory, so that this does not look like the program's failure.
start_wine() {
    export WINEPREFIX=$work/wine WINEDEBUG=-all,err+virtual
    export WINEDLLOVERRIDES='winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d'
    export DISPLAY='' LC_ALL=C.UTF-8 WINEPATH
    WINEPATH=$(dirname "$($host-gcc -print-libgcc-file-name)")\;/usr/$host/lib
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill' EXIT
    wineserver --persistent=600 || true # it may be running
    wine wineboot >"$work/wine.out" 2>&1 # not a pipe, which Wine's services would hold open
}

# build_programs DIRECTORY FLAG...: builds a user's programs, with the flags that bring the library.
build_programs() {
    mkdir -p "$1"
    $host-gcc -O1 -Wall -Wextra -Werror "$here/host.c" "${@:2}" -o "$1/host.exe"
    $host-gcc -O1 -Wall -Wextra -Werror -shared "$here/plug_in.c" "${@:2}" -o "$1/plug_in.dll"
    $host-gcc -O1 tests/platforms/same_lines.c "${@:2}" -o "$1/same_lines.exe"
}

# expect_same_lines_from DIRECTORY
expect_same_lines_from() {
    local format mode
    for format in logfmt json; do
        for mode in sync async; do
            PARAMLOG_FORMAT=$format PARAMLOG_MODE=$mode wine "$1/same_lines.exe" 2>"$1/same_lines.log"
            expect_same_lines "$1/same_lines.log"
        done
    done
}

# build_from_single_header DIRECTORY
build_from_single_header() {
    make_single_header "$1"
    $host-gcc -std=c11 -DPARAMLOG_ENABLED=1 -pthread -c "$1/paramlog.c" -o "$1/paramlog.o"
    single_flags=(-DPARAMLOG_ENABLED=1 -pthread -I"$1" "$1/paramlog.o" -lsynchronization -lntdll)
    build_programs "$1" "${single_flags[@]}"
}

quick() {
    local out=$work/windows-quick
    configure_for windows-quick --host=$host --enable-logging --enable-werror --disable-shared \
        CFLAGS=-O0 CXX=no
    quietly make_in "$out" paramlog.exe
    build_from_single_header "$out/programs"
    if ! has_program wine; then
        echo "SKIP: running the programs for Windows needs wine"
        return
    fi
    start_wine
    expect_same_lines_from "$out/programs"
    "$python" "$here/behaviour.py" "$out/programs" "$out/paramlog.exe" Tool \
        Files.test_paths_are_utf8 Endings.test_an_access_violation
}

build_and_install() {
    say "Building for Windows"
    # With the last setting, libtool does not start Wine to spell each path.
    configure_for windows --host=$host --prefix="$build/prefix" --enable-logging --enable-werror \
        CFLAGS=-O2 CXXFLAGS=-O0 \
        PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$packages/lib/pkgconfig:/usr/$host/lib/pkgconfig" \
        CPPFLAGS="-isystem $packages/include" lt_cv_to_host_file_cmd=func_convert_file_noop
    quietly make_in "$build" install
}

# The inline path and the shims of paramlog run are only for Linux.
expect_exports() {
    diff <(sed -n 's/^ *\(paramlog_\w*\);$/\1/p' src/libparamlog.map |
        grep -vxE 'paramlog_(cursor|keep_files_private)_' | sort) \
        <($host-objdump -p "$build"/prefix/bin/libparamlog-*.dll | sed -n 's/^\t\[ *[0-9]*\] \([^ ]*\)$/\1/p' | sort) ||
        die "the DLL does not export what src/libparamlog.map lists"
}

# use_library DIRECTORY FLAG...
use_library() {
    say "Programs in ${1#"$top"/}"
    build_programs "$@"
    $host-g++ -O1 -Wall -Wextra -Werror "$here/throws.cpp" -include windows.h "${@:2}" -o "$1/throws.exe"
    expect_same_lines_from "$1"
    "$python" "$here/behaviour.py" "$1" "$build/prefix/bin/paramlog.exe"
}

use_each_library() {
    local flags
    export PKG_CONFIG_PATH=$build/prefix/lib/pkgconfig
    read -ra flags < <(pkg-config --cflags --libs paramlog)
    use_library "$build/with-dll" "${flags[@]}"
    read -ra flags < <(pkg-config --static --cflags --libs paramlog)
    use_library "$build/with-archive" -static "${flags[@]}"
    build_from_single_header "$build/with-single-header"
    use_library "$build/with-single-header" "${single_flags[@]}"
}

use_from_cmake() {
    local source static out
    for source in OFF ON; do
        for static in OFF ON; do
            out=$build/with-cmake-$source-$static
            quietly cmake -S "$here" -B "$out" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$host-gcc \
                -DCMAKE_PREFIX_PATH="$build/prefix" -DFROM_SOURCE=$source -Dparamlog_USE_STATIC_LIBS=$static
            quietly make_in "$out"
            expect_same_lines_from "$out"
        done
    done
}

# stand_in_for PROGRAM STARTER: scripts know a program by its name on Linux. libtool keeps the real
# one in .libs.
stand_in_for() {
    local path=$build/$1
    rm -f "$path"
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$2" "${path%/*}/.libs/${path##*/}.exe" >"$path"
    chmod +x "$path"
}

run_portable_tests() {
    local name words tests=() suites=() programs=() kind
    while read -r kind words; do
        read -ra words <<<"$words"
        case $kind in
        suite) suites+=("${words[@]}") ;;
        program) programs+=("${words[@]}") ;;
        script) tests+=("${words[@]}") ;;
        esac
    done <"$here/portable.txt"
    if [[ ! -f $packages/lib/pkgconfig/check.pc ]]; then
        echo "SKIP: the test programs need Check for MinGW, in WINDOWS_PACKAGES"
        suites=()
    fi
    say "The portable tests"
    # Check declares its messages with Microsoft's formats, and may bring a clock_gettime that does
    # nothing. For --wrap, see tests/support/windows/main.c.
    quietly make_in "$build" --keep-going "${suites[@]/%/.exe}" "${programs[@]/%/.exe}" \
        CFLAGS='-O1 -Wno-format' LDFLAGS=-Wl,--wrap=_tcase_add_test,-u,clock_gettime,-lwinpthread
    for name in "${programs[@]}"; do
        stand_in_for "$name" wine
    done
    for name in "${suites[@]}"; do
        stand_in_for "$name" "$here/suite.sh"
    done
    # shellcheck disable=SC2016 # for make and its shell
    make_in "$build" check-TESTS VERBOSE=1 TESTS="${suites[*]} ${tests[*]}" \
        check_{PROGRAMS,LTLIBRARIES,DATA}= LOG_COMPILER='sh -c '\''exec "$${0%.exe}"'\'
}

full() {
    has_program wine || skip wine
    build_and_install
    expect_exports
    start_wine
    WINEPATH+=";$build/prefix/bin;$packages/bin"
    use_each_library
    use_from_cmake
    run_portable_tests
}

"$@"
