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
contains "$("$tool" run --include include -H outer.h ./app shapes 2>&1)" ' second=6'
contains "$("${run[@]}" ./app shapes 2>&1)" ' second=6'

# A damaged shim is built again.
for part in shim load; do
    truncate -s 3000 cache/paramlog/$part-*.so
    contains "$("${run[@]}" ./app shapes 2>&1)" ' second=6'
done

# Functions that look alike share their code, and each keeps its own keys.
for i in {1..2000}; do
    echo "int first_$i(int n_$i, const float *x_$i); double second_$i(long m_$i, char *y_$i);"
done >large.h
echo 'int first_1234(int n, const float *x) { return n + !x; }' >large.c
echo 'int first_1234(int, const float *); int main(void) { return first_1234(-1, 0); }' >user.c
build_library large large.c
build_program user user.c -llarge
contains "$("$tool" run -H large.h ./user 2>&1)" ' n_1234=-1 x_1234=null'

# The message comes before the program's end, or else just after it.
"${run[@]}" ./app idle 2>errors
contains "$(<errors)" 'no call was seen, to any of 1 function.'
contains "$("${run[@]}" env -i ./app shapes 2>&1)" 'no call was seen'
contains "$("${run[@]}" ./app raise 9 2>&1 || (($? == 137)))" 'no call was seen'
"${run[@]}" -o 'log.%p' ./app shapes >/dev/null 2>errors
same "$(<errors)" ''
same "$(cat log.* | wc -l)" 2
same "$(find cache/paramlog -type f ! -name '*.so' -o -type p)" ''
refuses 'cannot write missing/log' "${run[@]:1}" -o missing/log ./app shapes

"$tool" run -H "$here/shapes.h" -f pool_sum -f pool_area --emit shim.c
sed -i 's/PARAMLOG_ADDRESS(items)/PARAMLOG_ARRAY(items, n)/' shim.c
read -ra flags <<<"$(PKG_CONFIG_PATH=$libdir/pkgconfig PKG_CONFIG_SYSROOT_DIR=$stage \
    PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs paramlog-on)"
$CC -shared -fPIC -O2 -Wall -Wextra -Werror shim.c -o shim.so -lparamlog-shim "${flags[@]}"
LD_LIBRARY_PATH=$libdir LD_PRELOAD=$PWD/shim.so ./app shapes >/dev/null 2>log
contains "$(<log)" ' n=2 items=[1,2] '
contains "$(<log)" ' pool.kind=POOL_AVG '
