#include "tensor/cuda_kernel.h"

#include "tensor/xxh3.h"

#include <stdatomic.h>

/* The GPU fills one half of a buffer while the host works through the other. */
#define PINNED_HALF ((size_t)2 << 20)
#define PINNED_BUFFERS 16
/* In chunks. The host is idle until the first batch comes, so that is small, and each is twice the
 * one before. */
#define FIRST_BATCH 256

/* Host memory that the GPU writes. To allocate it takes milliseconds, and to free it waits for the
 * whole GPU, so it is kept. CUDA frees it with its context, and then no longer knows its id. */
struct plg_pinned {
    atomic_bool taken; /* acquire and release pass the rest on */
    void *context, *memory;
    uint64_t id;
};

/* 0 if CUDA does not know the address. */
static uint64_t id_of_allocation(const struct plg_cuda_driver *driver, const void *memory)
{
    static const int question = PLG_CUDA_POINTER_BUFFER_ID;
    uint64_t id = 0;
    void *answer = &id;
    return memory && driver->ask_about_pointer(1, &question, &answer, (uintptr_t)memory) == 0 ? id
                                                                                              : 0;
}

static struct plg_pinned *take_pinned(const struct plg_cuda_kernel *k)
{
    static struct plg_pinned buffers[PINNED_BUFFERS];
    bool has_failed = false;
    for (struct plg_pinned *p = buffers; p < buffers + PINNED_BUFFERS && !has_failed; p++) {
        if (atomic_exchange_explicit(&p->taken, true, memory_order_acquire)) {
            continue;
        }
        if (!p->id || id_of_allocation(k->driver, p->memory) != p->id) {
            has_failed = k->driver->allocate_pinned(&p->memory, 2 * PINNED_HALF,
                                                    PLG_CUDA_PINNED_FOR_KERNELS) != 0;
            p->id = has_failed ? 0 : id_of_allocation(k->driver, p->memory);
            p->context = k->context;
        }
        if (!has_failed && p->context == k->context) {
            return p;
        }
        atomic_store_explicit(&p->taken, false, memory_order_release);
    }
    return NULL;
}

/* The kernel rounds as the vector loops do, if the compiler has left their order alone. */
static bool kernel_sums_as_host(const struct plg_reader *r)
{
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
    (void)r;
    return false;
#else
    const paramlog_data_type dtype = r->tensor->info.dtype;
    return r->vector && !r->quantized &&
           (dtype == PARAMLOG_F32 || dtype == PARAMLOG_F16 || dtype == PARAMLOG_BF16);
#endif
}

/* NULL unless the elements lie side by side, in order. */
static const unsigned char *start_if_dense(const struct plg_reader *r)
{
    struct plg_cursor cursor;
    plg_seek(&cursor, &r->geometry, 0);
    const struct plg_run run = plg_next_run(&cursor, r->geometry.count);
    const uintptr_t start = (uintptr_t)r->tensor->data + (uintptr_t)run.offset * r->code_size;
    return run.stride == 1 && run.length == r->geometry.count ? (const unsigned char *)start : NULL;
}

/* A copy from a hole in a reserved range only fails, but a kernel would end the program's context.
 * Managed memory is left to the copy too, which does not move its pages. */
static bool is_all_on_gpu(const struct plg_cuda_driver *driver, uintptr_t start, uintptr_t size)
{
    static const int questions[] = {PLG_CUDA_POINTER_MEMORY_TYPE, PLG_CUDA_POINTER_IS_MANAGED,
                                    PLG_CUDA_POINTER_ACCESS, PLG_CUDA_POINTER_MAPPING_START,
                                    PLG_CUDA_POINTER_MAPPING_SIZE};
    for (uintptr_t at = start; at - start < size;) {
        int type = 0, is_managed = 0, access = 0;
        uintptr_t mapping = 0;
        size_t length = 0;
        void *answers[] = {&type, &is_managed, &access, &mapping, &length};
        if (driver->ask_about_pointer(sizeof questions / sizeof *questions, questions, answers,
                                      at) != 0 ||
            type != PLG_CUDA_MEMORY_DEVICE || is_managed || !access || at - mapping >= length) {
            return false;
        }
        at = mapping + length;
    }
    return true;
}

/* On some systems, a thread that touches any managed memory while a kernel runs is killed. */
static bool kernel_is_harmless(const struct plg_cuda_kernel *k)
{
    int device, shares = 0;
    return k->driver->get_device(&device, k->ordinal) == 0 &&
           k->driver->ask_about_device(&shares, PLG_CUDA_DEVICE_SHARES_MANAGED, device) == 0 &&
           shares;
}

/* The host keeps at least the last stripe, which the hash treats in its own way. */
static size_t chunks_left(const struct plg_cuda_kernel *k)
{
    const int64_t kept = PLG_XXH3_STRIPE / 2;
    return k->left > kept ? (size_t)((k->left - kept) / PARAMLOG_DIGEST_ELEMENTS_) : 0;
}

static bool prepare_kernel(struct plg_cuda_kernel *k)
{
    const struct plg_reader *r = k->reader;
    k->left = r->geometry.count;
    k->job.codes = chunks_left(k) && kernel_sums_as_host(r) ? start_if_dense(r) : NULL;
    if (!k->job.codes || !kernel_is_harmless(k) ||
        !is_all_on_gpu(k->driver, (uintptr_t)k->job.codes, (uintptr_t)k->left * r->code_size)) {
        return false;
    }
    k->job.dtype = (int)r->tensor->info.dtype;
    k->job.code_size = (unsigned)r->code_size;
    memcpy(k->job.key, plg_xxh3_key(), sizeof k->job.key);
    k->function = k->find(NULL, NULL);
    k->pinned = k->function ? take_pinned(k) : NULL;
    return k->pinned;
}

static bool may_use_stream(const struct plg_cuda_kernel *k)
{
    int is_captured = 0;
    return k->driver->is_capturing(k->stream, &is_captured) == 0 && !is_captured;
}

static int launch_batch(struct plg_cuda_kernel *k)
{
    void *arguments[] = {&k->job};
    const int result =
        k->driver->launch(k->function, (unsigned)k->batch, 1, 1, PARAMLOG_DIGEST_THREADS_, 1, 1, 0,
                          k->stream, arguments, NULL);
    const size_t count = k->batch * PARAMLOG_DIGEST_ELEMENTS_;
    k->job.codes += count * k->job.code_size;
    k->left -= (int64_t)count;
    return result;
}

static int copy_rest(const struct plg_cuda_kernel *k)
{
    const size_t size = (size_t)k->left * k->job.code_size;
    const struct plg_cuda_copy copy = {
        .from = {.memory_type = PLG_CUDA_MEMORY_UNIFIED,
                 .device = (uintptr_t)k->job.codes,
                 .pitch = size},
        .to = {.memory_type = PLG_CUDA_MEMORY_HOST, .host = k->job.digests, .pitch = size},
        .width = size,
        .height = 1};
    return k->driver->copy(&copy, k->stream);
}

/* Into the half that the host is not reading. */
static void queue_batch(struct plg_cuda_kernel *k)
{
    uint64_t *const buffer = k->pinned->memory;
    const size_t most = PINNED_HALF / plg_digest_size(k->job.code_size), left = chunks_left(k);
    k->job.digests = k->job.digests == buffer ? buffer + PINNED_HALF / sizeof *buffer : buffer;
    k->batch = k->batch ? 2 * k->batch : FIRST_BATCH;
    k->batch = k->batch < most ? k->batch : most;
    k->batch = k->batch < left ? k->batch : left;
    k->is_queued = may_use_stream(k) && (k->batch ? launch_batch(k) : copy_rest(k)) == 0;
}

static size_t next_from_kernel(struct plg_digester *digester, const unsigned char **digests)
{
    struct plg_cuda_kernel *k = (struct plg_cuda_kernel *)digester;
    if (!k->pinned) {
        if (!prepare_kernel(k)) {
            return 0;
        }
        queue_batch(k);
    }
    if (!k->is_queued || !may_use_stream(k) || k->driver->synchronize(k->stream) != 0) {
        return 0;
    }
    const size_t count = k->batch;
    k->is_queued = false;
    *digests = (const unsigned char *)k->job.digests;
    if (count) {
        queue_batch(k);
    } else {
        digester->rest = *digests;
    }
    return count;
}

void plg_offer_kernel(struct plg_cuda_kernel *kernel, struct plg_reader *reader)
{
    kernel->digester.next = next_from_kernel;
    kernel->reader = reader;
    reader->digester = &kernel->digester;
}

/* Work that could not be waited for may yet write to the buffer, so that is never used again. */
void plg_end_kernel(struct plg_cuda_kernel *kernel)
{
    if (kernel->pinned && !kernel->is_queued) {
        atomic_store_explicit(&kernel->pinned->taken, false, memory_order_release);
    }
}
