# shellcheck shell=bash
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need nvcc
need_plain_library
unset "${!PARAMLOG_@}"

nvcc=(nvcc -Werror all-warnings '-Xcompiler=-Wall,-Wextra,-Werror' -I"$top_srcdir/include")
# shellcheck disable=SC2034 # the tests use it
nvcc_on=("${nvcc[@]}" -DPARAMLOG_ENABLED=1 -L"$top_builddir/.libs" -lparamlog
    "-Xlinker=-rpath,$top_builddir/.libs")

need_gpu() {
    if ! nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU'; then
        echo "SKIP: needs an NVIDIA GPU"
        exit 77
    fi
}
