#!/usr/bin/env bash
# Real libraries, with the rules that come with paramlog.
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
    # With every function, the call that does the work knows what it was made from.
    "$tool" run -H dnnl.h -o all.log ./relu 0.25 >/dev/null
    row=$(paramlog stats --full all.log | grep ' dnnl_primitive_execute ')
    contains "$row" '.op_desc.data_desc.dims=[1,2] '
    contains "$row" '.op_desc.alpha=0.25 '
    contains "$row" ' args.1.arg=DNNL_ARG_DST'
    contains "$(<all.log)" ' dims=1x2 data_type=dnnl_f32 tag=dnnl_ab'
else
    skip_part oneDNN 'oneDNN 2'
fi

cat >solve.c <<'END'
#include <cblas.h>
#include <complex.h>
#include <lapacke.h>
int main(void)
{
    double a[] = {1, 2, 2, 1};
    double complex x = 1, alpha = 2 + 3 * I;
    cblas_zscal(1, &alpha, &x, 1);
    return LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', 2, a, 2);
}
END
if build_program solve solve.c -llapacke -lblas; then
    exits_with 2 "$tool" run -H cblas.h -H lapacke.h -o log \
        -f cblas_zscal -f 'LAPACKE_dpotrf' -f dpotrf_ ./solve
    contains "$(calls log)" ' alpha=2+3i '
    contains "$(calls log)" ' matrix_layout=LAPACK_COL_MAJOR uplo=L n=2 a=ADDRESS lda=2'
    contains "$(calls log)" $' uplo=L n=2 A=ADDRESS lda=2\n'
    paramlog grep --calls func=dpotrf_ uplo=L info=2 log
else
    skip_part LAPACK 'LAPACKE and CBLAS'
fi

# A query of the workspace's size leaves the rank as it was, which must not make two runs differ.
cat >fit.c <<'END'
#include <lapack.h>
int main(int argc, char **argv)
{
    double a = 2, b = 4, s, rcond = -1, work[1000];
    lapack_int one = 1, query = -1, size = 1000, rank = 70 + argc, iwork[100], info;
    (void)argv;
    LAPACK_dgelsd(&one, &one, &one, &a, &one, &b, &one, &s, &rcond, &rank, work, &query, iwork, &info);
    LAPACK_dgelsd(&one, &one, &one, &a, &one, &b, &one, &s, &rcond, &rank, work, &size, iwork, &info);
    return info;
}
END
if build_program fit fit.c -llapack; then
    "$tool" run -H lapack.h -f dgelsd_ -o one.log ./fit
    "$tool" run -H lapack.h -f dgelsd_ -o two.log ./fit again
    paramlog diff one.log two.log
    same "$(paramlog grep -k rank event=exit one.log | xargs)" 'rank=[] rank=1'
else
    skip_part "LAPACK's queries" LAPACK
fi

cat >multiply.c <<'END'
#include <cblas.h>
int main(void)
{
    double a[6] = {0}, b[12] = {0}, c[8] = {0};
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, 2, 4, 3, 0.5, a, 2, b, 4, 1, c, 2);
}
END
if $CC -E - <<<'#include <cblas_f77.h>' &>/dev/null && build_program multiply multiply.c -lblas; then
    "$tool" run -H cblas.h -H cblas_f77.h -f 'd*_' -o log ./multiply
    contains "$(calls log)" \
        $' transa=N transb=T m=2 n=4 k=3 alpha=0.5 a=ADDRESS lda=2 b=ADDRESS ldb=4 beta=1 c=ADDRESS ldc=2\n'
    "$tool" run -H cblas.h -H cblas_f77.h -f dgemm_ --names dgemm_:p,q,rows --follow dgemm_.rows -o log ./multiply
    contains "$(calls log)" ' rows=2 arg4=ADDRESS '
    refuses 'different names' run -H cblas.h --names dgemm_:m,n,m ./multiply
    refuses 'no function with unnamed parameters' run -H cblas.h --names cblas_dgemm:order ./multiply
else
    skip_part "Fortran's BLAS" cblas_f77.h
fi

cat >add.c <<'END'
#include <xnnpack.h>
int main(void)
{
    float a[6] = {0}, b[3] = {0}, sum[6];
    xnn_operator_t add;
    return xnn_initialize(NULL) || xnn_create_add_nd_f32(-9, 9, 0, &add) ||
           xnn_setup_add_nd_f32(add, 2, (size_t[]){2, 3}, 1, (size_t[]){3}, a, b, sum, NULL) ||
           xnn_run_operator(add, NULL);
}
END
if build_program add add.c -lXNNPACK; then
    "$tool" run -H xnnpack.h -o log ./add
    row=$(paramlog stats --full log | grep ' xnn_run_operator ')
    contains "$row" ' op.made_by=xnn_create_add_nd_f32 op.output_min=-9 '
    contains "$row" ' op.1.input1_shape=[2,3] '
else
    skip_part XNNPACK 'XNNPACK of 2022'
fi

cat >product.c <<'END'
#include <ggml.h>
int main(void)
{
    struct ggml_context *context = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor *a = ggml_new_tensor(context, GGML_TYPE_F16, 2, (int64_t[]){8, 4});
    return !ggml_mul_mat(context, a, ggml_new_tensor_2d(context, GGML_TYPE_F32, 8, 3));
}
END
ggml=${GGML_PREFIX:-/usr}
if build_program product product.c -I"$ggml/include" -L"$ggml/lib" -Wl,-rpath,"$ggml/lib" -lggml-base; then
    "$tool" run -H ggml.h -I "$ggml/include" -o log ./product 2>/dev/null
    paramlog grep --calls func=ggml_mul_mat 'a.ne=[8,4,1,1]' a.type=GGML_TYPE_F16 'result.ne=[4,3,1,1]' log
    paramlog grep func=ggml_new_tensor 'ne=[8,4]' log
else
    skip_part ggml 'ggml (GGML_PREFIX)'
fi

# Without a GPU, a library that does nothing stands in for cuDNN.
cuda=$(dirname "$(command -v nvcc || echo /usr/bin/nvcc)")/../include
cat >describe.c <<'END'
#include <cudnn.h>
int main(void)
{
    const int64_t dims[] = {8, 3, 64, 64};
    const cudnnDataType_t type = CUDNN_DATA_HALF;
    return cudnnBackendSetAttribute(0, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, 4, dims) ||
           cudnnBackendSetAttribute(0, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1, &type);
}
END
echo 'int cudnnBackendSetAttribute(void) { return 0; }' >stand_in.c
build_library stand_in stand_in.c
if build_program describe describe.c -I"$cuda" -lstand_in; then
    "$tool" run -H cudnn.h -I "$cuda" -f 'cudnnBackend*' -o log ./describe
    contains "$(<log)" ' arrayOfElements=[8,3,64,64]'
    contains "$(<log)" ' arrayOfElements=[CUDNN_DATA_HALF]'
else
    skip_part cuDNN "cuDNN's headers beside nvcc"
fi
