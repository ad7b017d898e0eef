# shellcheck shell=bash
# A real OpenCL buffer is read through its hooks, and never without them.
# shellcheck source=tests/support/common.sh
source "${top_srcdir:?}/tests/support/common.sh"
unset "${!PARAMLOG_@}"

need "$top_builddir/tests/tensor/opencl"
status=0
POCL_CACHE_DIR=$PWD PARAMLOG_OUTPUT=log PARAMLOG_DUMP_DIR=. "$top_builddir/tests/tensor/opencl" || status=$?
if ((status == 77)); then
    echo "SKIP: needs an OpenCL device that is the CPU, such as PoCL's"
    exit 77
fi
same "$status" 0
contains "$(sed -n 1p log)" 't.error="the data is on a device, and there is no map hook"'
contains "$(sed -n 2p log)" "t.min=1 t.max=3 t.mean=2 t.std=1 "
contains "$(sed -n 5p log)" 't.y=1 t.row="  3.0000  1.0000  3.0000"'
same "$(od -An -v -j 128 -t f4 main-0.npy | xargs)" "1 3 1 3 1 3"
