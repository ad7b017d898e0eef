/* The least that a logger with a ring can do: read the cycle counter, copy the values and publish
 * them. Nothing reads the ring, so nothing is written to the file. */
#include "contender.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define RING_SIZE (128 * 1024)
#define LARGEST_RECORD 4096
#define TENSOR_SIZE (offsetof(struct flat_tensor, shape) + TENSOR_RANK * sizeof(int64_t))

/* Not static, or the compiler could drop the stores. */
_Thread_local struct {
    _Atomic size_t head;
    _Alignas(64) char bytes[RING_SIZE + LARGEST_RECORD];
} floor_ring;

static inline uint64_t cycles(void)
{
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#endif
}

static inline char *put(char *out, const void *value, size_t size)
{
    return (char *)memcpy(out, value, size) + size;
}

static inline char *begin_record(uint64_t site)
{
    const uint64_t header[2] = {site, cycles()};
    /* Relaxed: only this thread stores it. */
    const size_t head = atomic_load_explicit(&floor_ring.head, memory_order_relaxed);
    return put(floor_ring.bytes + head, header, sizeof header);
}

static inline void end_record(const char *end)
{
    const size_t head = (size_t)(end - floor_ring.bytes);
    /* Release: it would pair with a reader's acquire. */
    atomic_store_explicit(&floor_ring.head, head < RING_SIZE ? head : 0, memory_order_release);
}

static bool start(const char *path, char *const *settings)
{
    (void)path;
    return !*settings;
}

static void flush(void) {}

static void log_scalars(int first, int end)
{
    for (const struct scalars_call *c = scalars_calls + first; c < scalars_calls + end; c++) {
        end_record(put(begin_record(1), c, sizeof *c));
    }
}

static void log_conv(int first, int end)
{
    const size_t rest = offsetof(struct conv_call, conv_info);
    for (const struct conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        char *out = begin_record(2);
        for (int i = 0; i < 4; i++) {
            out = put(out, c->flat[i], TENSOR_SIZE);
        }
        end_record(put(out, (const char *)c + rest, sizeof *c - rest));
    }
}

static void log_lstm(int first, int end)
{
    const size_t rest = offsetof(struct lstm_call, flat_params.cell_clip);
    for (const struct lstm_call *c = lstm_calls + first; c < lstm_calls + end; c++) {
        char *out = begin_record(3);
        for (int i = 0; i < LSTM_TENSORS; i++) {
            out = put(out, c->flat[i], TENSOR_SIZE);
        }
        for (int i = 0; i < LSTM_PARAMS_TENSORS; i++) {
            out = put(out, &c->flat_params.tensors[i], TENSOR_SIZE);
        }
        end_record(put(out, (const char *)c + rest, sizeof *c - rest));
    }
}

const struct contender contender = {start, flush, log_scalars, log_conv, log_lstm, NULL};
