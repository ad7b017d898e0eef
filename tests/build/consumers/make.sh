#!/usr/bin/env bash
# A plain Makefile, and the compiler alone, need only the flags from pkg-config.
# shellcheck source=tests/build/consumers/common.sh
source "${top_srcdir:?}/tests/build/consumers/common.sh"
take_project make
CFLAGS+=' -std=c11 -Wall -Wextra -Wpedantic -Werror'

make
expect_off ./app
libs=$(pkg-config --libs paramlog-off)
same "${libs// /}" ""

make --always-make LOGGING=on
expect_on ./app
[[ ! -e $libdir/libparamlog.so ]] || contains "$(readelf --dynamic app)" '[libparamlog.so.'

same "$(pkg-config --cflags --libs paramlog)" "$(pkg-config --cflags --libs "paramlog-${gate:?}")"
