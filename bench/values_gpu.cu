/* For values_gpu.py, which builds it as a shared library. */
#include <paramlog/cuda.h>

extern "C" void stats(const void *data, int64_t count, int type)
{
    static const paramlog_data_type types[] = {PARAMLOG_F32, PARAMLOG_F16, PARAMLOG_BF16};
    paramlog_tensor t = {};
    t.info.rank = 1;
    t.info.shape[0] = count;
    t.info.dtype = types[type];
    t.data = data;
    PARAMLOG_STATS(t);
}
