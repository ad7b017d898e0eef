#!/usr/bin/env bash
# A program outside the tree builds against `make install`, with only the flags from pkg-config.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need make pkg-config readelf
unset "${!PARAMLOG_@}" MAKEFLAGS PKG_CONFIG_PATH

stage=$PWD/stage
make -s -C "$top_builddir" install DESTDIR="$stage"
PKG_CONFIG_LIBDIR=$(dirname "$(find "$stage" -name paramlog.pc)")
export PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR=$stage
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
libdir=$(dirname "$(find "$stage" -name libparamlog.la)")
includedir=$(dirname "$(find "$stage" -name paramlog.h -print -quit)")

diff -r -x '*.am' "$top_srcdir/include" "$includedir" || fail "the installed headers are not ours"

cp "$top_srcdir/tests/build/consumer.c" .

# build PKG_CONFIG_ARGUMENT...: with --static, the linker takes only archives for these flags.
build() {
    local flags
    flags=$(pkg-config --cflags --libs "$@")
    [[ $1 != --static ]] || flags="-Wl,-Bstatic $flags -Wl,-Bdynamic"
    # shellcheck disable=SC2086 # lists of words
    $CC $CFLAGS $LDFLAGS -std=c11 -Wall -Wextra -Wpedantic -Werror consumer.c $flags -o consumer
    needed=$(readelf --dynamic consumer)
    LD_LIBRARY_PATH=$libdir ./consumer 2>log
}

expect_on() {
    local conv lstm
    same "$(grep -c '' log)" 2
    conv=$(grep ' func=conv_configure caller=consumer.c:' log)
    contains "$conv" " input.shape=1x224x224x3 input.dtype=f32 input.layout=nhwc biases=null "
    contains "$conv" " conv_info.stride_x=2 conv_info.stride_y=3 "
    contains "$conv" " conv_info.round=floor num_groups=1"
    lstm=$(grep ' func=lstm_configure ' log)
    contains "$lstm" " lstm_params.projection_weights.shape=16x64 "
    contains "$lstm" " lstm_params.projection_weights.dtype=f16 "
    contains "$lstm" " lstm_params.has_projection=true "
    contains "$lstm" " cell_threshold=0.1"
}

expect_no_shared_library() {
    [[ $needed != *libparamlog* ]] || fail "line ${BASH_LINENO[0]}: the program needs libparamlog"
}

expect_off() {
    same "$(<log)" ""
    expect_no_shared_library
}

build paramlog
"expect_${gate:?}"

build paramlog-on
expect_on
[[ ! -e $libdir/libparamlog.so ]] || contains "$needed" libparamlog.so

same "$(pkg-config --libs paramlog-off | tr -d ' ')" ""
build paramlog-off
expect_off

if grep -q "^old_library=''" "$libdir/libparamlog.la"; then
    echo "configured with --disable-static, so there is no archive to try"
else
    build --static paramlog-on
    expect_on
    expect_no_shared_library
fi

make -s -C "$top_builddir" uninstall DESTDIR="$stage"
same "$(find "$stage" ! -type d)" ""
