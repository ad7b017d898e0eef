#!/usr/bin/env bash
# The installed macro gives a package --enable-logging, and off it links no library.
# shellcheck source=tests/build/consumers/common.sh
source "${top_srcdir:?}/tests/build/consumers/common.sh"
need autoreconf automake
take_project autotools
ACLOCAL_PATH=$(dirname "$(find "$stage" -name paramlog.m4)") autoreconf --install

./configure
contains "$(grep '^PARAMLOG_LIBS' Makefile | tr -d ' ');" 'PARAMLOG_LIBS=;'
make
expect_off ./app

make distclean
./configure --enable-logging
make
expect_on ./app

! ./configure --enable-logging=maybe 2>errors || fail "configure takes --enable-logging=maybe"
contains "$(<errors)" "--enable-logging takes yes or no, not maybe"
