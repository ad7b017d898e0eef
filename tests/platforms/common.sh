# shellcheck shell=bash
# Sourced by the scripts in this folder, from the top of the tree. Each works under $work.
source .ci/common.sh
top=$PWD
work=$top/build-platforms

# skip WHAT: ends the script, which cannot run without that.
skip() {
    echo "SKIP: needs $*"
    exit 77
}

# configure_for NAME ARGUMENT...: configures in $work/NAME, afresh if the arguments have changed.
configure_for() {
    local directory=$work/$1 arguments=${*:2}
    [[ -x $top/configure && -f $top/Makefile.in ]] || quietly autoreconf --install "$top"
    if [[ ! -f $directory/arguments || $(<"$directory/arguments") != "$arguments" ]]; then
        rm -rf "$directory"
        mkdir -p "$directory"
        (cd "$directory" && quietly ../../configure "${@:2}")
        echo "$arguments" >"$directory/arguments"
    fi
}

# make_single_header DIRECTORY: puts paramlog.h there, which is the same for every platform, and
# paramlog.c, which makes the library of it. With -IDIRECTORY, the usual headers lead to it.
make_single_header() {
    configure_for single --enable-single-header CFLAGS=-O0 CXX=no
    quietly make_in "$work/single" single/paramlog.c
    mkdir -p "$1"
    cp -R "$work"/single/single/{paramlog.[ch],forward/paramlog} "$1"
}

# expect_same_lines LOG: it has the lines of same_lines.c, as logfmt or as JSON. Every byte counts
# but the digits of times and ids.
expect_same_lines() {
    local format=logfmt
    [[ $(head -c 1 "$1") != '{' ]] || format=json
    LC_ALL=C sed -E -e 's/^(ts=|\{"ts":")[0-9]{4}(-[0-9]{2}){2}T([0-9]{2}:){2}[0-9]{2}\.[0-9]{9}Z/\1T/' \
        -e 's/([ "](pid|tid|duration_ns)(=|":))[0-9]+/\1N/g' "$1" |
        diff "$top/tests/platforms/same_lines.$format" - ||
        die "$1 differs from tests/platforms/same_lines.$format"
}
