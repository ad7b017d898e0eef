#include "cuda/fake_driver.h"

#include "support/support.h"
#include "tensor/cuda_driver.h"

#include <paramlog/detail/cuda_kernel.h>
#include <stdlib.h>
#include <string.h>

enum { ILLEGAL_ADDRESS = 700, ORDINAL = 3, DEVICE = 33, INVALID_VALUE = 1, MAPPING = 1 << 16 };
/* No system maps the page at 0, and few map this one. */
/* With 64 bits, it is also clear of the data of a program that is linked at a fixed address. */
#if UINTPTR_MAX > UINT32_MAX
#define DEVICE_START ((uintptr_t)1 << 62)
#else
#define DEVICE_START ((uintptr_t)4096)
#endif

struct fake_driver fake;
static const unsigned char *device_bytes;
static size_t device_size;
static int the_context;
static struct plg_cuda_copy queued;
static int the_kernel;
static struct paramlog_digest_job_ queued_job;
static unsigned queued_chunks;
static struct {
    void *memory;
    uint64_t id;
} pinned[4];
static size_t pinned_count;

const void *fake_allocate(const void *contents, size_t size)
{
    device_bytes = contents;
    device_size = size;
    return (const void *)DEVICE_START;
}

void fake_reset(void)
{
    queued_chunks = 0;
    queued.height = 0;
    while (pinned_count) {
        free(pinned[--pinned_count].memory);
    }
}

/* Check's own assertions take a system call each. */
static void require(bool holds, const char *rule)
{
    if (!holds) {
        ck_abort_msg("%s", rule);
    }
}

static int next_call(void)
{
    fake.calls++;
    return fake.calls == fake.fail_at ? ILLEGAL_ADDRESS : 0;
}

static bool is_captured(const void *stream)
{
    return (fake.captured && (!stream || stream == fake.captured)) ||
           (fake.capture_at && fake.calls >= fake.capture_at);
}

static void use_stream(const void *stream)
{
    require(!is_captured(stream), "a capture is spoiled");
    require(fake.capture_mode == PLG_CUDA_CAPTURE_RELAXED, "other captures are spoiled");
}

static int ask_about_pointer(unsigned count, const int *questions, void **answers,
                             uintptr_t address)
{
    for (size_t i = 0; i < pinned_count; i++) {
        if (address == (uintptr_t)pinned[i].memory && *questions == PLG_CUDA_POINTER_BUFFER_ID) {
            *(uint64_t *)*answers = pinned[i].id;
        }
    }
    const size_t at = address - DEVICE_START;
    for (unsigned i = 0; i < count && at < (fake.hole_at ? fake.hole_at : device_size); i++) {
        if (questions[i] == PLG_CUDA_POINTER_CONTEXT) {
            *(void **)answers[i] = fake.from_pool ? NULL : &the_context;
        } else if (questions[i] == PLG_CUDA_POINTER_MEMORY_TYPE) {
            *(int *)answers[i] = PLG_CUDA_MEMORY_DEVICE;
        } else if (questions[i] == PLG_CUDA_POINTER_DEVICE_ORDINAL) {
            *(int *)answers[i] = ORDINAL;
        } else if (questions[i] == PLG_CUDA_POINTER_RANGE_START) {
            *(uintptr_t *)answers[i] = DEVICE_START;
        } else if (questions[i] == PLG_CUDA_POINTER_IS_MANAGED) {
            *(int *)answers[i] = fake.is_managed;
        } else if (questions[i] == PLG_CUDA_POINTER_ACCESS) {
            *(int *)answers[i] = 1;
        } else if (questions[i] == PLG_CUDA_POINTER_MAPPING_START) {
            *(uintptr_t *)answers[i] = address - at % MAPPING;
        } else if (questions[i] == PLG_CUDA_POINTER_MAPPING_SIZE) {
            *(size_t *)answers[i] = MAPPING;
        } else {
            *(size_t *)answers[i] = device_size;
        }
    }
    return 0;
}

static int get_error_name(int error, const char **name)
{
    *name = error == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : NULL;
    return !*name;
}

static int exchange_capture_mode(int *mode)
{
    const int before = fake.capture_mode;
    fake.capture_mode = *mode;
    *mode = before;
    return 0;
}

static int get_device(int *device, int ordinal)
{
    require(ordinal == ORDINAL, "another GPU");
    *device = DEVICE;
    return next_call();
}

static int retain_primary_context(void **context, int device)
{
    require(device == DEVICE, "another GPU");
    *context = &the_context;
    const int result = next_call();
    fake.contexts_retained += !result;
    return result;
}

static int release_primary_context(int device)
{
    require(device == DEVICE && !fake.contexts_pushed, "a wrong release");
    fake.contexts_retained--;
    return 0;
}

static int get_context(void **context)
{
    static int other_context;
    *context = fake.on_other_gpu ? &other_context : NULL;
    return 0;
}

static int push_context(void *context)
{
    require(context == &the_context, "another context");
    const int result = next_call();
    fake.contexts_pushed += !result;
    return result;
}

static int pop_context(void **context)
{
    *context = &the_context;
    fake.contexts_pushed--;
    return 0;
}

static int is_capturing(void *stream, int *status)
{
    const int result = next_call();
    *status = stream && is_captured(stream);
    return !stream && is_captured(stream) ? PLG_CUDA_ERROR_CAPTURE_IMPLICIT : result;
}

/* The real kernel, one thread at a time. What it finds in shared memory is junk. */
static void run_queued_kernel(void)
{
    static struct paramlog_kernel_state_ state;
    for (unsigned chunk = 0; chunk < queued_chunks; chunk++) {
        memset(&state, 0x5a, sizeof state);
        for (int step = 0; step < PARAMLOG_KERNEL_STEPS_; step++) {
            for (unsigned thread = PARAMLOG_DIGEST_THREADS_; thread-- > 0;) {
                paramlog_kernel_step_(&queued_job, &state, step, chunk, thread);
            }
        }
    }
    queued_chunks = 0;
}

/* Nothing that is queued happens before this. */
static int synchronize(void *stream)
{
    use_stream(stream);
    if (fake.work && stream == fake.busy && !(fake.on_other_gpu && fake.contexts_pushed)) {
        fake.work();
        fake.work = NULL;
    }
    run_queued_kernel();
    for (size_t y = 0; y < queued.height; y++) {
        const size_t at = queued.from.device - DEVICE_START + y * queued.from.pitch;
        require(at < device_size && queued.width <= device_size - at, "a copy overruns");
        memcpy((char *)queued.to.host + y * queued.to.pitch, device_bytes + at, queued.width);
    }
    queued.height = 0;
    return next_call();
}

static int copy(const struct plg_cuda_copy *c, void *stream)
{
    use_stream(stream);
    require(fake.contexts_pushed == 1, "no context");
    require(c->width <= c->from.pitch && c->width <= c->to.pitch, "a pitch is too short");
    const size_t size = c->width * c->height;
    if (fake.hole_at && c->from.device - DEVICE_START + size > fake.hole_at) {
        return INVALID_VALUE;
    }
    const int result = next_call();
    queued = *c;
    queued.height = result ? 0 : c->height;
    fake.copies++;
    fake.copied += size;
    fake.largest_copy = size > fake.largest_copy ? size : fake.largest_copy;
    return result;
}

static int ask_about_device(int *answer, int question, int device)
{
    require(question == PLG_CUDA_DEVICE_SHARES_MANAGED && device == DEVICE, "another question");
    *answer = !fake.kernels_lock_managed;
    return next_call();
}

static int allocate_pinned(void **memory, size_t size, unsigned flags)
{
    static uint64_t last_id;
    require(fake.capture_mode == PLG_CUDA_CAPTURE_RELAXED, "captures are spoiled");
    require(flags == PLG_CUDA_PINNED_FOR_KERNELS, "kernels cannot write there");
    require(pinned_count < sizeof pinned / sizeof *pinned, "pinned buffers pile up");
    const int result = next_call();
    if (!result) {
        pinned[pinned_count].id = ++last_id;
        pinned[pinned_count++].memory = *memory = malloc(size);
        fake.pinned_buffers++;
    }
    return result;
}

static int launch(void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                  unsigned block_y, unsigned block_z, unsigned shared_size, void *stream,
                  void **arguments, void **extra)
{
    use_stream(stream);
    require(fake.contexts_pushed == 1 && kernel == &the_kernel, "no context, or no kernel");
    require(grid_x && block_x == PARAMLOG_DIGEST_THREADS_ &&
                grid_y * grid_z * block_y * block_z == 1 && !shared_size && !extra,
            "a wrong launch");
    queued_job = *(const struct paramlog_digest_job_ *)*arguments;
    const size_t at = (uintptr_t)queued_job.codes - DEVICE_START;
    require(at + (size_t)grid_x * PARAMLOG_DIGEST_ELEMENTS_ * queued_job.code_size <=
                (fake.hole_at ? fake.hole_at : device_size),
            "a kernel overruns");
    queued_job.codes = device_bytes + at;
    const int result = next_call();
    queued_chunks = result ? 0 : grid_x;
    fake.launches += !result;
    return result;
}

void *fake_find(const char *name, void **remembered)
{
    (void)remembered;
    if (!name) {
        return fake.has_kernel ? &the_kernel : NULL;
    }
    static const struct {
        const char *name;
        void (*function)(void);
    } functions[] = {
        {"cuPointerGetAttributes", (void (*)(void))ask_about_pointer},
        {"cuGetErrorName", (void (*)(void))get_error_name},
        {"cuThreadExchangeStreamCaptureMode", (void (*)(void))exchange_capture_mode},
        {"cuDeviceGet", (void (*)(void))get_device},
        {"cuDevicePrimaryCtxRetain", (void (*)(void))retain_primary_context},
        {"cuDevicePrimaryCtxRelease_v2", (void (*)(void))release_primary_context},
        {"cuCtxGetCurrent", (void (*)(void))get_context},
        {"cuCtxPushCurrent_v2", (void (*)(void))push_context},
        {"cuCtxPopCurrent_v2", (void (*)(void))pop_context},
        {"cuStreamIsCapturing", (void (*)(void))is_capturing},
        {"cuStreamSynchronize", (void (*)(void))synchronize},
        {"cuMemcpy2DAsync_v2", (void (*)(void))copy},
        {"cuDeviceGetAttribute", (void (*)(void))ask_about_device},
        {"cuMemHostAlloc", (void (*)(void))allocate_pinned},
        {"cuLaunchKernel", (void (*)(void))launch},
    };
    void *found = NULL;
    for (size_t i = 0; i < sizeof functions / sizeof *functions && !fake.absent; i++) {
        if (strcmp(name, functions[i].name) == 0) {
            memcpy(&found, &functions[i].function, sizeof found);
        }
    }
    return found;
}
