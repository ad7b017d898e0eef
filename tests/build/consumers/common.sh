# shellcheck shell=bash
# For a test that builds app.c against the install that `make check` has staged.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
need make pkg-config readelf
unset "${!PARAMLOG_@}" MAKEFLAGS MAKELEVEL PKG_CONFIG_PATH

stage=$top_builddir/tests/build/stage
libdir=$(dirname "$(find "$stage" -name libparamlog.la)")
PKG_CONFIG_LIBDIR=$(dirname "$(find "$stage" -name paramlog.pc)")
export PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR=$stage
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
export CFLAGS="$CFLAGS -O0"

# take_project NAME
take_project() {
    cp -R --no-preserve=mode "$top_srcdir/tests/build/consumers/"{"$1"/.,app.c} .
}

# expect_on PROGRAM
expect_on() {
    local conv lstm
    LD_LIBRARY_PATH=$libdir "$1" 2>log
    same "$(grep -c '' log)" 2
    conv=$(grep ' func=conv_configure caller=app.c:' log)
    contains "$conv" " input.shape=1x224x224x3 input.dtype=f32 input.layout=nhwc biases=null "
    contains "$conv" " conv_info.stride_x=2 conv_info.stride_y=3 "
    contains "$conv" " conv_info.round=floor num_groups=1"
    lstm=$(grep ' func=lstm_configure ' log)
    contains "$lstm" " lstm_params.projection_weights.shape=16x64 "
    contains "$lstm" " lstm_params.projection_weights.dtype=f16 "
    contains "$lstm" " lstm_params.has_projection=true "
    contains "$lstm" " cell_threshold=0.1"
}

# expect_self_contained PROGRAM
expect_self_contained() {
    local dynamic
    dynamic=$(readelf --dynamic "$1")
    [[ $dynamic != *'[libparamlog'* ]] || fail "$1 needs libparamlog.so"
}

# expect_off PROGRAM
expect_off() {
    "$1" 2>log
    same "$(<log)" ""
    expect_self_contained "$1"
}
