#!/usr/bin/env bash
# Compiles and links for a system whose programs cannot run here. Zig brings its headers and the
# lists of its symbols; ZIG names one that is already installed.
#     link_only.sh quick|full macos|freebsd|netbsd
set -euo pipefail
source tests/platforms/common.sh
depth=$1 system=$2
directory=$work/$system

case $system in
macos) target=aarch64-macos host=aarch64-apple-darwin23 suffix=dylib kind='Mach-O 64-bit arm64' ;;
freebsd) target=x86_64-freebsd host=x86_64-unknown-freebsd14 suffix=so kind=FreeBSD ;;
netbsd) target=x86_64-netbsd host=x86_64-unknown-netbsd10 suffix=so kind=NetBSD ;;
esac

zig=${ZIG:-$top/build-conda/zig/bin/zig}
if [[ ! -x $zig ]]; then
    has_program micromamba || skip "zig, or micromamba to install it"
    conda_install "$top/build-conda/zig" 'zig>=0.15'
fi
export ZIG_GLOBAL_CACHE_DIR=$work/zig-cache ZIG_LOCAL_CACHE_DIR=$work/zig-cache

# An application's own choice of a standard must not hide what the library calls.
link_single_header() {
    local program=$directory-single/same_lines
    make_single_header "$directory-single"
    "$zig" cc -target "$target" -std=c11 -O0 -g0 -fno-sanitize=undefined -D_POSIX_C_SOURCE=200112L \
        -DPARAMLOG_ENABLED=1 -pthread -I"$directory-single" "$directory-single/paramlog.c" \
        tests/platforms/same_lines.c -o "$program"
    expect_kind "$program"
    grep -q plg_tie_lock_to_mapping "$program" || die "$program has no posix back end"
}

# As a user would cross-compile, with warnings as errors. None of this machine's libraries fit.
build_everything() {
    export PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH=
    configure_for "$system" --host="$host" --enable-logging --enable-werror \
        CC="$zig cc -target $target" CXX=no AR="$zig ar" RANLIB="$zig ranlib" CFLAGS=-O1
    quietly make_in "$directory" --keep-going
    expect_kind "$directory/paramlog"
    # Only a program has its system's name in it.
    [[ $suffix != so ]] || kind='shared object, x86-64'
    expect_kind "$directory/.libs/libparamlog.$suffix"
}

# expect_kind FILE
expect_kind() {
    [[ $(file --brief --dereference "$1") == *"$kind"* ]] || die "$1 is not $kind"
}

link_single_header
[[ $depth == quick ]] || build_everything
