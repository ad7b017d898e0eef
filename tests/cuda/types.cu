/* Logs CUDA's own types, which takes no GPU. It is C, C++ and CUDA. */
#include <paramlog/cuda.h>

#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <memory>
#include <vector>
#endif

struct launch {
    dim3 block;
    const float4 *input;
};
#define PARAMLOG_STRUCT struct launch, block, input
#include <paramlog/describe.h>

int main(void)
{
    const dim3 grid = {4, 2, 1};
    const char2 pair = {-1, 2};
    const double3 point = {0.5, 1, 2};
    const cudaError_t error = cudaErrorInvalidValue, unknown = (cudaError_t)987;
    PARAMLOG(grid, pair, point, error, unknown);

    /* As a pointer to device memory would be, this cannot be read. */
    const struct launch launch = {{8, 1, 1}, (const float4 *)0x1000};
    const cudaError_t *status = (const cudaError_t *)0x2000;
    PARAMLOG(&launch, status);
    for (int i = 0; i < 3; i++) { /* the first call of a site takes another path */
        PARAMLOG(&launch, grid);
    }

    static const float values[] = {1, 3};
    static paramlog_tensor t;
    t.info.rank = 1;
    t.info.shape[0] = 2;
    t.info.dtype = PARAMLOG_F32;
    t.data = values;
    PARAMLOG_STATS(t);
    t.device = true;
    PARAMLOG_STATS(t);

#ifdef __cplusplus
    const __half h = __float2half(-1.5F);
    const __nv_bfloat16 b = __float2bfloat16(3e9F);
    const __half2 hh(h, __float2half(65504));
    const __nv_bfloat162 bb(__float2bfloat16(0.25F), b);
    const std::vector<half> list(2, h);
    const __half *weights = (const __half *)0x3000;
    const std::shared_ptr<__nv_bfloat16> owned((__nv_bfloat16 *)0x4000, [](__nv_bfloat16 *) {});
    PARAMLOG(h, b, hh, bb, list, weights, owned);
    PARAMLOG_STATS(PARAMLOG_TENSOR(list.data(), list.size()), PARAMLOG_TENSOR(&b, 1));
#endif

#if PARAMLOG_LOGS_
    /* The search for the driver leaves the program's own error for dlerror. */
    dlopen("./absent.so", RTLD_NOW);
    PARAMLOG_STATS(PARAMLOG_TENSOR(values, 2));
    return dlerror() == NULL;
#else
    return 0;
#endif
}
