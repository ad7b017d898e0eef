#!/usr/bin/env bash
# The installed headers are exactly ours, and make uninstall leaves nothing.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need make
unset MAKEFLAGS

cp -a "$top_builddir/tests/build/stage" .
includedir=$(dirname "$(find stage -name paramlog.h)")
diff -r -x '*.am' "$top_srcdir/include" "$includedir" || fail "the installed headers are not ours"

make -s -C "$top_builddir" uninstall DESTDIR="$PWD/stage"
left=$(find stage ! -type d)
same "$left" ""
