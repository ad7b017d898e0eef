#!/usr/bin/env bash
# The version macros work in #if, with logging on or off, and are the release's version.
# shellcheck source=tests/support/common.sh
. "${top_srcdir:?}/tests/support/common.sh"
read -ra cc <<<"${CC:-cc}"

cat >version.c <<'END'
#include <paramlog.h>
#if PARAMLOG_VERSION_MAJOR * 10000 + PARAMLOG_VERSION_MINOR * 100 + PARAMLOG_VERSION_PATCH >= 200
PARAMLOG_VERSION_MAJOR PARAMLOG_VERSION_MINOR PARAMLOG_VERSION_PATCH
#endif
END
for enabled in 0 1; do
    read -r major minor patch < <("${cc[@]}" -E -P -Wundef -Werror -DPARAMLOG_ENABLED=$enabled \
        -I"$top_srcdir/include" version.c | grep . | tail -n 1)
    same "$("$top_builddir/paramlog" --version | sed -n 1p)" "paramlog $major.$minor.$patch"
done
