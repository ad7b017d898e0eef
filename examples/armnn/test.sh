#!/usr/bin/env bash
# The example builds its layers, and if logging is on its lines show every value.
: "${top_srcdir:?run this through make check}" "${top_builddir:?}"
# shellcheck source=tests/support/common.sh
source "$top_srcdir/tests/support/common.sh"

program=$top_builddir/examples/armnn/layers
if [[ ! -x $program ]]; then
    echo "SKIP: needs Arm NN and libdw"
    exit 77
fi
same "$("$program" 2>log)" $'added conv\nadded lstm'
(($(grep -c '' "$top_srcdir/examples/armnn/log.hpp") <= 15)) || fail "log.hpp has over 15 lines"

if ! grep -q PARAMLOG_ENABLED=1 "$top_builddir/paramlog.pc"; then
    same "$(<log)" ''
    exit
fi
! grep -E '<[0-9]+ bytes?>' log || fail "a value printed as its size"
for part in 'func=convolution class=example::Builder' \
    'input.shape="[1,8,8,3]" input.type=QAsymmS8 input.scales=[0.5] input.offset=-3' \
    'weights.scales=[0.25,0.125]' 'descriptor.m_StrideX=2' 'descriptor.m_DataLayout=NHWC' \
    'descriptor.m_ClippingThresCell=10' 'params.m_InputToInputWeights=null' \
    'params.m_CellBias.shape="[4]" params.m_CellBias.type=Float32'; do
    contains "$(tr '\n' ' ' <log)" " $part "
done
