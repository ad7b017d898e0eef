#!/usr/bin/env bash
# The example computes the right convolution, and logs its calls only if logging is on.
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"
# shellcheck source=tests/support/common.sh
source "$top_srcdir/tests/support/common.sh"

program=$top_builddir/examples/xnnpack/convolution
if [[ ! -x $program ]]; then
    echo "SKIP: needs XNNPACK and libdw"
    exit 77
fi
same "$("$program" 2>log)" $'operator: 64 of 64 outputs match\ngraph: 64 of 64 outputs match'

if ! grep -q PARAMLOG_ENABLED=1 "$top_builddir/paramlog.pc"; then
    same "$(<log)" ''
    exit
fi
arguments() {
    sed -En "s/0x[0-9a-f]+/ADDRESS/g; s/.* event=enter call=$1 .*span_depth=[0-9]+ //p" log
}
expected=(pad_{top,right,bottom,left}'=1' kernel_{h,w}'=3' stride_{h,w}'=2' dilation_{h,w}'=1'
    'groups=1 CHANNELS=3 FILTERS=4 input_stride=3 output_stride=4 INPUT_ZERO=128 input_scale=0.5'
    'KERNEL_ZERO=127 kernel_scale=0.25 kernel=ADDRESS bias=[4000,-3000,0,9000] OUTPUT_ZERO=120'
    'output_scale=128 output_min=0 output_max=255 flags=0 op=ADDRESS')
same "$(arguments xnn_create_convolution2d_nhwc_qu8)" "${expected[*]}"
contains "$(arguments xnn_define_quantized_tensor_value)" \
    'type=xnn_datatype_quint8 zero=128 scale=0.5 rank=4 dims=1x8x8x3 data=null'
contains "$(arguments xnn_setup_runtime)" \
    'values.0.id=0 values.0.data=ADDRESS values.1.id=1 values.1.data=ADDRESS'
same "$(grep -c 'event=enter' log) $(grep -c 'event=exit .* result=xnn_status_success ' log)" '17 17'
