#include "tensor/cuda.h"

#include "os/memory.h"
#include "text/digits.h"
#include "text/slice.h"

#define DRIVER_AT(member) offsetof(struct plg_cuda_driver, member)

static const struct {
    const char *name;
    size_t offset;
} driver_functions[] = {
    {"cuPointerGetAttributes", DRIVER_AT(ask_about_pointer)},
    {"cuGetErrorName", DRIVER_AT(get_error_name)},
    {"cuThreadExchangeStreamCaptureMode", DRIVER_AT(exchange_capture_mode)},
    {"cuDeviceGet", DRIVER_AT(get_device)},
    {"cuDevicePrimaryCtxRetain", DRIVER_AT(retain_primary_context)},
    {"cuDevicePrimaryCtxRelease_v2", DRIVER_AT(release_primary_context)},
    {"cuCtxGetCurrent", DRIVER_AT(get_context)},
    {"cuCtxPushCurrent_v2", DRIVER_AT(push_context)},
    {"cuCtxPopCurrent_v2", DRIVER_AT(pop_context)},
    {"cuStreamIsCapturing", DRIVER_AT(is_capturing)},
    {"cuStreamSynchronize", DRIVER_AT(synchronize)},
    {"cuMemcpy2DAsync_v2", DRIVER_AT(copy)},
    {"cuDeviceGetAttribute", DRIVER_AT(ask_about_device)},
    {"cuMemHostAlloc", DRIVER_AT(allocate_pinned)},
    {"cuLaunchKernel", DRIVER_AT(launch)},
};

/* Finds the first `count` of them. */
static bool find_in_driver(struct plg_cuda *c, paramlog_cuda_finder_ *find, size_t count)
{
    static void *found[sizeof driver_functions / sizeof *driver_functions];
    for (size_t i = 0; i < count; i++) {
        void *function = find(driver_functions[i].name, found + i);
        if (!function) {
            return false;
        }
        memcpy((char *)&c->driver + driver_functions[i].offset, &function, sizeof function);
    }
    return true;
}

/* DLPack numbers CUDA's own memory 2, pinned memory 3 and managed memory 13. */
static bool is_on_another_device(const paramlog_tensor *t)
{
    const int32_t type = t->from_dlpack_.device_type;
    return t->device && t->from_dlpack_.has_device && type != 2 && type != 3 && type != 13;
}

bool plg_needs_cuda(struct plg_cuda *c, paramlog_cuda_finder_ *find, const struct plg_reader *r)
{
    static const int questions[] = {PLG_CUDA_POINTER_CONTEXT, PLG_CUDA_POINTER_MEMORY_TYPE,
                                    PLG_CUDA_POINTER_DEVICE_ORDINAL, PLG_CUDA_POINTER_RANGE_START,
                                    PLG_CUDA_POINTER_RANGE_SIZE};
    struct plg_cuda_memory *m = &c->memory;
    void *answers[] = {&m->context, &m->type, &m->ordinal, &m->start, &m->size};
    const paramlog_tensor *t = r->tensor;
    if (!t->data || is_on_another_device(t)) {
        return false;
    }
    *m = (struct plg_cuda_memory){0};
    if (find_in_driver(c, find, 1) &&
        c->driver.ask_about_pointer(sizeof questions / sizeof *questions, questions, answers,
                                    (uintptr_t)t->data) != 0) {
        *m = (struct plg_cuda_memory){0};
    }
    return m->type == PLG_CUDA_MEMORY_DEVICE || t->device || t->stream;
}

/* NULL if `result` is no error. */
static const char *cuda_error(struct plg_cuda *c, int result)
{
    const char *name = NULL;
    if (!result) {
        return NULL;
    }
    char *out = plg_put(c->error, "CUDA failed: ");
    if (c->driver.get_error_name(result, &name) == 0 && name) {
        out = plg_put_slice(out, (struct plg_slice){name, strnlen(name, sizeof c->error / 2)});
    } else {
        out = plg_put_i64(out, result);
    }
    *out = '\0';
    return c->error;
}

/* To wait for a stream, or to copy on it, would spoil its capture. The default stream waits for
 * every blocking stream, and answers with an error while one of those is being captured. */
static const char *check_capture(struct plg_cuda *c)
{
    int status = 0;
    const int result = c->driver.is_capturing(c->stream, &status);
    return result == PLG_CUDA_ERROR_CAPTURE_IMPLICIT || (!result && status)
               ? "the stream is being captured into a graph"
               : cuda_error(c, result);
}

static const char *wait_for_stream(struct plg_cuda *c)
{
    const char *error = check_capture(c);
    return error ? error : cuda_error(c, c->driver.synchronize(c->stream));
}

static const char *copy_from_cuda(void *device, const struct plg_rows *rows)
{
    struct plg_cuda *c = device;
    const struct plg_cuda_copy copy = {
        .from = {.memory_type = PLG_CUDA_MEMORY_UNIFIED,
                 .device = rows->from,
                 .pitch = rows->from_pitch},
        .to = {.memory_type = PLG_CUDA_MEMORY_HOST, .host = rows->to, .pitch = rows->to_pitch},
        .width = rows->width,
        .height = rows->count};
    const char *error = check_capture(c);
    error = error ? error : cuda_error(c, c->driver.copy(&copy, c->stream));
    if (error) {
        return error;
    }
    error = wait_for_stream(c);
    c->may_be_copying = error != NULL;
    return error;
}

/* Memory from a pool belongs to no context, but to a GPU. */
static int find_context(struct plg_cuda *c, void **context)
{
    *context = c->memory.context;
    if (*context || c->memory.type != PLG_CUDA_MEMORY_DEVICE) {
        return 0;
    }
    int result = c->driver.get_device(&c->device, c->memory.ordinal);
    result = result ? result : c->driver.retain_primary_context(context, c->device);
    c->retained = !result;
    return result;
}

/* The thread may have no context, or that of another GPU. That GPU may be writing the memory, if it
 * is managed or a peer's, and each context has a default stream of its own. So both are waited for.
 */
static const char *enter_context(struct plg_cuda *c)
{
    void *context, *callers = NULL;
    int result = find_context(c, &context);
    result = result || !context || c->stream ? result : c->driver.get_context(&callers);
    const char *error = cuda_error(c, result);
    error = error || !callers || callers == context ? error : wait_for_stream(c);
    if (context && !error) {
        error = cuda_error(c, c->driver.push_context(context));
        c->pushed = !error;
        c->kernel.context = context;
    }
    return error;
}

static const char *open_window(struct plg_cuda *c, struct plg_reader *r, size_t capacity)
{
    c->window = (struct plg_window){.copy = copy_from_cuda,
                                    .device = c,
                                    .address = (uintptr_t)r->tensor->data,
                                    .buffer = plg_map(capacity),
                                    .capacity = capacity};
    r->window = &c->window;
    plg_offer_kernel(&c->kernel, r);
    return c->window.buffer ? NULL : "memory has run out";
}

const char *plg_begin_cuda(struct plg_cuda *c, paramlog_cuda_finder_ *find, struct plg_reader *r,
                           size_t capacity)
{
    const struct plg_cuda_memory *m = &c->memory;
    const uintptr_t skipped = (uintptr_t)r->tensor->data - m->start;
    c->may_be_copying = c->relaxed = c->retained = c->pushed = false;
    c->window.buffer = NULL;
    c->stream = r->tensor->stream;
    c->kernel = (struct plg_cuda_kernel){
        .driver = &c->driver, .find = find, .stream = c->stream, .ordinal = m->ordinal};
    if (!find_in_driver(c, find, sizeof driver_functions / sizeof *driver_functions)) {
        return "the program has not loaded a CUDA driver of version 11 or later";
    }
    if (!m->type && r->tensor->device) {
        return "the data is on a device, but CUDA does not know its address";
    }
    if (m->type && (plg_bytes_behind(r) > skipped || plg_bytes_ahead(r) > m->size - skipped)) {
        return "the description overruns CUDA's allocation";
    }
    /* In the usual mode, a wait would spoil the capture of any other stream. */
    c->capture_mode = PLG_CUDA_CAPTURE_RELAXED;
    const int result = c->driver.exchange_capture_mode(&c->capture_mode);
    c->relaxed = !result;
    const char *error = result ? cuda_error(c, result) : enter_context(c);
    error = error ? error : wait_for_stream(c);
    return error || !m->type ? error : open_window(c, r, capacity);
}

void plg_end_cuda(struct plg_cuda *c)
{
    void *context;
    plg_end_kernel(&c->kernel);
    if (c->window.buffer && !c->may_be_copying) {
        plg_unmap(c->window.buffer, c->window.capacity);
    }
    if (c->pushed) {
        c->driver.pop_context(&context);
    }
    if (c->retained) {
        c->driver.release_primary_context(c->device);
    }
    if (c->relaxed) {
        c->driver.exchange_capture_mode(&c->capture_mode);
    }
}
