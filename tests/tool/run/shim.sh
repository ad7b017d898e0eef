#!/usr/bin/env bash
# The shim is compiled once, by the installed tool too, and its source can be edited and built.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
need_plain_build
need pkg-config

stage=$top_builddir/tests/build/stage
tool=$(find "$stage" -name paramlog -type f)
libdir=$(dirname "$(find "$stage" -name libparamlog.la)")
build_library shapes "$here/shapes.c"
build_program app "$here/app.c" -lshapes
mkdir include
echo '#include <inner.h>' >include/outer.h
echo 'int pool_tail(int NAME);' >include/inner.h
run=("$tool" run -I include -D NAME=first -H outer.h)

contains "$("${run[@]}" ./app shapes 2>&1)" ' first=6'
contains "$("${run[@]}" grep libparamlog /proc/self/maps 2>/dev/null)" "$(realpath "$libdir")/"
contains "$(PATH=/nowhere "${run[@]}" ./app shapes 2>&1)" ' first=6'
echo 'int pool_tail(int second);' >include/inner.h
contains "$("${run[@]}" ./app shapes 2>&1)" ' second=6'

# The message comes before the program's end, or else just after it.
"${run[@]}" ./app idle 2>errors
contains "$(<errors)" 'no call was seen, to any of 1 function.'
contains "$("${run[@]}" env -i ./app shapes 2>&1)" 'no call was seen'
contains "$("${run[@]}" ./app raise 9 2>&1 || (($? == 137)))" 'no call was seen'
"${run[@]}" -o 'log.%p' ./app shapes >/dev/null 2>errors
same "$(<errors)" ''
same "$(cat log.* | wc -l)" 2
same "$(find cache -type f ! -name '*.so' -o -type p)" ''
refuses 'cannot write missing/log' "${run[@]:1}" -o missing/log ./app shapes

"$tool" run -H "$here/shapes.h" -f pool_sum -f pool_area --emit shim.c
sed -i 's/PARAMLOG_ADDRESS(items)/PARAMLOG_ARRAY(items, n)/' shim.c
read -ra flags <<<"$(PKG_CONFIG_PATH=$libdir/pkgconfig PKG_CONFIG_SYSROOT_DIR=$stage \
    PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs paramlog-on)"
$CC -shared -fPIC -O2 -Wall -Wextra -Werror shim.c -o shim.so -lparamlog-shim "${flags[@]}"
LD_LIBRARY_PATH=$libdir LD_PRELOAD=$PWD/shim.so ./app shapes >/dev/null 2>log
contains "$(<log)" ' n=2 items=[1,2] '
contains "$(<log)" ' pool.kind=POOL_AVG '
