/* For kinds.sh, as C and as C++: each kind of argument stands for the same two numbers. */
#include <paramlog/values.h>
#ifdef WITH_DLPACK
#include <paramlog/dlpack.h>
#endif
#include <string.h>
#ifdef __cplusplus
#include <memory>
#endif

static float numbers[] = {9, 1, 3};
static int views;

struct blob {
    const float *values;
};
struct handle {
    struct blob *blob;
};

static paramlog_tensor view_blob(const struct blob *blob)
{
    paramlog_tensor t;
    memset(&t, 0, sizeof t);
    t.info.rank = 1;
    t.info.shape[0] = 2;
    t.info.dtype = PARAMLOG_F32;
    t.data = blob->values;
    views++;
    return t;
}

static struct blob *view_handle(const struct handle *handle)
{
    return handle->blob;
}

/* The first view leads to a type that is described only afterwards. */
#define PARAMLOG_VIEW struct handle, struct blob *, view_handle
#include <paramlog/describe.h>
#define PARAMLOG_VIEW struct blob, paramlog_tensor, view_blob
#include <paramlog/describe.h>

static void log_dlpack(void)
{
#ifdef WITH_DLPACK
    int64_t shape = 2;
    DLManagedTensor managed;
    DLTensor *dl = &managed.dl_tensor;
    memset(&managed, 0, sizeof managed);
    dl->data = numbers;
    dl->byte_offset = sizeof(float);
    dl->ndim = 1;
    dl->shape = &shape;
    dl->device.device_type = kDLCPU;
    dl->dtype.code = kDLFloat;
    dl->dtype.bits = 32;
    dl->dtype.lanes = 1;
    PARAMLOG_STATS(dl);
    PARAMLOG_STATS(managed);
    dl->device.device_type = kDLCUDA;
    PARAMLOG_STATS(PARAMLOG_NAMED("cuda", dl));
    dl->dtype.bits = 24;
    PARAMLOG_STATS(PARAMLOG_NAMED("odd", dl));
#endif
}

#ifdef __cplusplus
template <int, int> static paramlog_tensor same(const paramlog_tensor &t)
{
    return t;
}
#endif

static void log_in_cxx(const paramlog_tensor *t)
{
#ifdef __cplusplus
    const auto owner = std::make_unique<paramlog_tensor>(*t);
    PARAMLOG_STATS(owner);
    PARAMLOG_STATS(same<1, 2>(*t), views);
#endif
    (void)t;
}

int main(void)
{
    struct blob blob = {numbers + 1};
    const struct handle handle = {&blob}, empty = {NULL};
    const paramlog_tensor t = view_blob(&blob), *pointer = &t;
    PARAMLOG_STATS(t);
    PARAMLOG_DUMP(pointer);
    PARAMLOG_STATS(view_blob(&blob));
    PARAMLOG_STATS_AT(PARAMLOG_WARN, blob);
    PARAMLOG_DUMP_AT(PARAMLOG_WARN, &handle);
    PARAMLOG_GRID(handle);
    PARAMLOG_GRID_AT(PARAMLOG_WARN, empty, views);
    log_dlpack();
    log_in_cxx(&t);
    return views != (PARAMLOG_ENABLED ? 5 : 1);
}
