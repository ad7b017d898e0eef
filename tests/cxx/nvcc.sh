#!/usr/bin/env bash
# nvcc compiles the macros without a warning, on and off, for the host and for a GPU.
# shellcheck source=tests/cxx/common.sh
source "${top_srcdir:?}/tests/cxx/common.sh"
need nvcc
need_plain_library
unset "${!PARAMLOG_@}"
if [[ $(nvcc -E -x cu /dev/null 2>&1) == *'unsupported GNU version'* ]]; then
    echo "SKIP: needs a GCC that nvcc supports"
    exit 77
fi

nvcc=(nvcc -Werror all-warnings '-Xcompiler=-Wall,-Wextra,-Werror' -I"$top_srcdir/include")
"${nvcc[@]}" -std=c++17 -c "$top_srcdir/tests/cxx/nvcc.cu"
"${nvcc[@]}" -std=c++14 -DPARAMLOG_ENABLED=1 "$top_srcdir/tests/cxx/nvcc.cu" -o program \
    -L"$top_builddir/.libs" -lparamlog

LD_LIBRARY_PATH=$top_builddir/.libs ./program 2>log
contains "$(<log)" ' func=configure class=nn::conv '
contains "$(<log)" ' input.shape=2 input.dtype=f32 input.layout=unknown names.0=a'
contains "$(<log)" ' input.mean=2 '
contains "$(<log)" ' dims=2x3 t.rows=8 t.stages=5 t.how=down t.area=64'
contains "$(<log)" ' this.value.0.key=1 this.value.0.value.0=FAST'
contains "$(<log)" ' result=4 '
contains "$(<log)" ' dims.name=dims dims.min=2 dims.max=3 '
