#!/usr/bin/env bash
# Real libraries: clinfo on OpenCL, and two runs of a oneDNN program that differ in one parameter.
# shellcheck source=tests/tool/run/common.sh
source "${top_srcdir:?}/tests/tool/run/common.sh"
need_plain_build

export POCL_CACHE_DIR=$PWD
if command -v clinfo >/dev/null && $CC -E - <<<'#include <CL/cl.h>' &>/dev/null && [[ $(clinfo -l) ]]; then
    same "$("$tool" run -H CL/cl.h -f 'clGetPlatform*' -f 'clGetDevice*' -o log -- clinfo -l)" "$(clinfo -l)"
    # 4139 is CL_DEVICE_NAME.
    paramlog grep func=clGetDeviceInfo 'caller=clinfo:*' param_name=4139 log
else
    skip_part clinfo 'clinfo, the OpenCL headers and a platform'
fi

if build_program relu "$here/relu.c" -ldnnl; then
    export OMP_NUM_THREADS=1
    run=("$tool" run -H dnnl.h -f 'dnnl_eltwise_forward*' -f 'dnnl_primitive_execute' -f 'dnnl_memory_create')
    same "$("${run[@]}" -o good.log -- ./relu 0.25)" '-1 4'
    same "$("${run[@]}" -o bad.log -- ./relu 0.5)" '-2 4'
    contains "$(<good.log)" ' prop_kind=dnnl_forward_inference alg_kind=dnnl_eltwise_relu data_desc.ndims=2 '
    contains "$(<good.log)" ' result=dnnl_success '
    exits_with 1 paramlog diff good.log bad.log >differences
    contains "$(<differences)" 'First difference: changed dnnl_eltwise_forward_desc_init'
    contains "$(<differences)" 'alpha  0.25 -> 0.5'
    contains "$(<differences)" ' 1 changed, 0 missing, 0 added'
else
    skip_part oneDNN 'oneDNN 2'
fi
