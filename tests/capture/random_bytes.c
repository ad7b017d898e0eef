/* For random_bytes.sh: logs each type of types.h, filled with random bytes. Usage: PROGRAM SEED */
#if __has_include(<dlpack/dlpack.h>)
#include <paramlog/dlpack.h>
#endif
#include <paramlog/check.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ROUNDS = 60, TENSORS_A_ROUND = 30, ARENA = 1 << 16 };

/* Random bytes, followed by memory that cannot be read. */
static char *arena;

static uint64_t random_bits(void)
{
    return (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
}

static uint64_t below(uint64_t limit)
{
    return random_bits() % limit;
}

static void *near_the_end(void)
{
    return arena + ARENA + 64 - 8 * below(below(2) ? 64 : ARENA / 8);
}

/* Wholly random words would make every pointer unreadable at once, and every count too large. */
static void fill(void *object, size_t size)
{
    const uint64_t kinds = 1 + below(6);
    for (size_t at = 0; at < size; at += sizeof(uintptr_t)) {
        const uint64_t words[] = {
            random_bits(), (uintptr_t)near_the_end(), below(10), 0, below(4) << 32 | below(10), 0};
        memcpy((char *)object + at, &words[below(kinds)],
               size - at < sizeof(uintptr_t) ? size - at : sizeof(uintptr_t));
    }
}

#define LOG_TYPE(T)                                                                                \
    {                                                                                              \
        T value;                                                                                   \
        const T *const pointer = (const T *)near_the_end();                                        \
        fill(&value, sizeof value);                                                                \
        PARAMLOG_MSG(PARAMLOG_INFO, #T, value, pointer);                                           \
    }

/* Just sound enough to get as far as its elements, with no hooks, which would be called. */
static void log_random_tensor(void)
{
    static int64_t strides[4];
    paramlog_tensor t;
    memset(&t, 0, sizeof t);
    if (below(2)) {
        fill(&t.info, sizeof t.info);
    }
    t.info.rank = (int32_t)below(5);
    t.info.dtype = (paramlog_data_type)below(32);
    for (int d = 0; d < t.info.rank; d++) {
        t.info.shape[d] = (int64_t)below(12);
        strides[d] = (int64_t)below(below(2) ? 20 : 4000) - 10;
    }
    t.info.strides = below(2) ? strides : t.info.strides;
    t.data = near_the_end();
    t.name = below(4) ? NULL : (const char *)near_the_end();
    PARAMLOG_STATS(t);
    PARAMLOG_GRID(t);
    const paramlog_tensor_info *other = (const paramlog_tensor_info *)near_the_end();
    (void)(PARAMLOG_CHECK_SAME_SHAPE(t, other) + PARAMLOG_CHECK_SAME_LAYOUT(other, other));
}

int main(int argc, char **argv)
{
    arena = (char *)mmap(NULL, (size_t)2 * ARENA, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (argc != 2 || mprotect(arena + ARENA, ARENA, PROT_NONE) != 0) {
        return 2;
    }
    srand48(strtol(argv[1], NULL, 10));
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t at = 0; at < ARENA; at += 256) {
            fill(arena + at, 256);
        }
#ifdef ALL_TYPES /* the script lists them, from what this file includes */
        ALL_TYPES
#endif
        for (int i = 0; i < TENSORS_A_ROUND; i++) {
            log_random_tensor();
        }
    }
    return 0;
}
