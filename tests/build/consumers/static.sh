#!/usr/bin/env bash
# The archive goes into a wholly static program, and into a shared library.
# shellcheck source=tests/build/consumers/common.sh
source "${top_srcdir:?}/tests/build/consumers/common.sh"
if [[ ! -e $libdir/libparamlog.a || $CFLAGS == *-fsanitize* ]]; then
    echo "SKIP: needs a build with an archive and no sanitizer"
    exit 77
fi
take_project make
read -ra compiler <<<"$CC $CFLAGS $LDFLAGS $(pkg-config --cflags paramlog-on)"
read -ra libraries <<<"$(pkg-config --static --libs paramlog-on)"
"${compiler[@]}" -fPIC -c app.c

"${compiler[@]}" -static app.o "${libraries[@]}" -Wl,--fatal-warnings -o app
expect_on ./app
contains "$(readelf --dynamic app)" "no dynamic section"

"${compiler[@]}" -shared app.o -Wl,-Bstatic "${libraries[@]}" -Wl,-Bdynamic,-z,defs,-z,text -o app.so
expect_self_contained app.so
"${compiler[@]}" ./app.so -o app
expect_on ./app
