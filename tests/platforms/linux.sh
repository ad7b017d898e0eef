#!/usr/bin/env bash
# Builds and runs the tests on Linux with another compiler, C library or processor.
#     linux.sh PLATFORM
set -euo pipefail
source tests/platforms/common.sh

# Each sets `arguments` for configure. With `own_libraries`, Debian's do not fit, so Check is built
# from source and the other optional packages are left out. `compilers` has pairs of a name and the
# program that stands in for it, in the scripts that compile users' code.
platform_aarch64() { cross aarch64-linux-gnu qemu-aarch64; }
platform_arm() { cross arm-linux-gnueabihf qemu-arm; }
platform_musl() { musl; }
platform_gcc-10() { conda_gcc 10; }
platform_gcc-16() { conda_gcc 16; }
platform_clang-13() { debian_clang 13; }
platform_clang-19() { debian_clang 19; }

# QEMU looks for each absolute path under its prefix first. That gives programs their C library, and
# a kernel that vouches for the counter.
cross() {
    local root=$work/$1-root clock=sys/devices/system/clocksource/clocksource0
    mkdir -p "$root/$clock"
    echo 'arch_sys_counter ' >"$root/$clock/available_clocksource"
    ln -sfn "/usr/$1/lib" "$root/lib"
    arguments=(--host="$1") own_libraries=yes emulator="$2 -L $root" flags=-DEMULATED=1
}

# Debian's musl has no C++ library, and lacks the kernel's headers, which one test needs.
musl() {
    mkdir -p "$work/kernel"
    ln -sf /usr/include/{linux,asm-generic,x86_64-linux-gnu/asm} "$work/kernel"
    arguments=(CC=musl-gcc pl_cv_cxx17=no) own_libraries=yes flags="-isystem $work/kernel"
}

# These come with an old glibc to link against.
conda_gcc() {
    local prefix=$top/build-conda/gcc-$1
    local tools=$prefix/bin/x86_64-conda-linux-gnu
    [[ -x $tools-g++ ]] || conda_install "$prefix" "gxx_impl_linux-64=$1"
    arguments=(CC="$tools-gcc" CXX="$tools-g++") own_libraries=yes
    link_flags=-Wl,-rpath,$prefix/lib
    compilers=(gcc "$tools-gcc" g++ "$tools-g++")
}

debian_clang() {
    arguments=(CC="clang-$1" CXX="clang++-$1")
    compilers=(clang "clang-$1" clang++ "clang++-$1")
}

# stand_in NAME PROGRAM...: makes bin/NAME for each pair.
stand_in() {
    mkdir -p bin
    while (($# > 0)); do
        printf '#!/bin/sh\nexec %s "$@"\n' "$2" >"bin/$1"
        chmod +x "bin/$1"
        shift 2
    done
}

# From Debian's source package, with package lists of our own.
fetch_check() {
    local state=$work/apt
    local options=(-qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state"
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-)
    mkdir -p "$state/lists/partial" "$work/check-source"
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' |
        sort -u >"$state/sources.list"
    cd "$state"
    quietly apt-get "${options[@]}" update
    quietly apt-get "${options[@]}" source --download-only check
    tar -xf check_*.orig.tar.* -C "$work/check-source" --strip-components=1
    cd "$work/check-source"
    quietly autoreconf --install
}

# build_check PREFIX
build_check() {
    [[ -x $work/check-source/configure ]] || (fetch_check)
    say "Building Check"
    mkdir -p "$1/objects"
    cd "$1/objects"
    quietly "$work/check-source/configure" --prefix="$1" --disable-shared --with-pic \
        --disable-subunit --disable-build-docs "${arguments[@]}" CFLAGS=-O1
    quietly make_in . install SUBDIRS='lib src'
}

# Tests start programs too, so each becomes a script that starts the emulator.
wrap_programs() {
    local program
    while read -r program; do
        if [[ $(head -c 4 "$program") == $'\x7fELF' ]]; then
            mv "$program" "$program.elf"
            printf '#!/bin/sh\nexec %s %s "$@"\n' "$emulator" "$program.elf" >"$program"
            chmod +x "$program"
        fi
    done < <(find "$1" -type f -executable ! -name '*.*')
}

run_platform() {
    local arguments compilers=() own_libraries='' emulator='' flags='' link_flags='' directory=$work/$1
    "platform_$1"
    if [[ $own_libraries ]]; then
        flags+=" -isystem $directory-check/include"
        export PKG_CONFIG_LIBDIR=$directory-check/lib/pkgconfig
        [[ -f $PKG_CONFIG_LIBDIR/check.pc ]] || (build_check "$directory-check")
    fi
    [[ -z $own_libraries ]] || arguments+=(--without-libclang)
    say "Building for $1"
    configure_for "$1" --enable-logging --enable-werror --with-check "${arguments[@]}" \
        CPPFLAGS="$flags" CFLAGS=-O2 CXXFLAGS=-O0 LDFLAGS="$link_flags"
    cd "$directory"
    # With -no-install, libtool makes real programs, not scripts that start them.
    quietly make_in . --keep-going check TESTS= check_DATA= LDFLAGS="$link_flags -no-install"
    [[ -z $emulator ]] || wrap_programs "$directory"
    EMULATOR=$emulator CK_TIMEOUT_MULTIPLIER=0.5 make_in . check-portable check_DATA=
    if ((${#compilers[@]} > 0)); then
        stand_in "${compilers[@]}"
        PATH=$PWD/bin:$PATH make_in . check-headers check_DATA=
    fi
}

run_platform "$1"
