/* A stand-in for CUDA's driver, with the rules that matter to paramlog. A broken rule fails the
 * test. Its device memory has addresses that the host cannot read. */
#ifndef TESTS_FAKE_DRIVER_H
#define TESTS_FAKE_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

struct fake_driver {
    /* What a test sets. */
    bool absent;
    bool from_pool; /* its memory belongs to no context */
    void *captured; /* a stream that is being captured; it blocks the default stream */
    int capture_at; /* if not 0, `captured` becomes the default stream at this call */
    int fail_at;    /* if not 0, this call fails */
    void *busy;     /* the stream that `work` is queued on */
    void (*work)(void);
    bool on_other_gpu; /* the thread has another context, and `work` is queued there */
    bool has_kernel;   /* as in a file that nvcc has compiled */
    bool is_managed, kernels_lock_managed;
    size_t hole_at; /* if not 0, nothing is mapped from this byte of the allocation on */
    /* What it sees. */
    int calls, copies, launches, pinned_buffers;
    size_t copied, largest_copy;
    int capture_mode, contexts_pushed, contexts_retained;
};
extern struct fake_driver fake;

/* The device's address for `size` bytes that lie at `contents`. There is one allocation at a time.
 */
const void *fake_allocate(const void *contents, size_t size);
/* As the end of the context does, it drops queued work and frees the pinned buffers. */
void fake_reset(void);
void *fake_find(const char *name, void **remembered);

#endif
