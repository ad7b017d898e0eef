/* For values.py: the best times, in nanoseconds, of PARAMLOG_STATS with the default settings and
 * with pointers=trust, and of memcpy on the same bytes.
 * Usage: values FILE DTYPE COUNT REPEATS */
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    paramlog_data_type dtype;
    size_t size;
} types[] = {{"f32", PARAMLOG_F32, 4},
             {"f16", PARAMLOG_F16, 2},
             {"bf16", PARAMLOG_BF16, 2},
             {"s8", PARAMLOG_S8, 1},
             {"f8_e4m3fn", PARAMLOG_F8_E4M3FN, 1}};

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int64_t best_time(const paramlog_tensor *t, void *copy, long repeats)
{
    int64_t best = INT64_MAX;
    for (long i = 0; i < repeats; i++) {
        const int64_t start = now();
        if (copy) {
            memcpy(copy, t->data, t->size);
            __asm__ volatile("" ::"r"(copy) : "memory");
        } else {
            PARAMLOG_STATS(t);
        }
        const int64_t taken = now() - start;
        best = taken < best ? taken : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    paramlog_tensor t = {.info = {.rank = 1}};
    for (size_t i = 0; argc == 5 && i < sizeof types / sizeof *types; i++) {
        if (strcmp(argv[2], types[i].name) == 0) {
            t.info.dtype = types[i].dtype;
            t.info.shape[0] = strtol(argv[3], NULL, 10);
            t.size = (size_t)t.info.shape[0] * types[i].size;
        }
    }
    FILE *file = t.size ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("Usage: values FILE DTYPE COUNT REPEATS\n", stderr);
        return 2;
    }
    void *data = malloc(t.size), *copy = malloc(t.size);
    const bool loaded = data && copy && fread(data, 1, t.size, file) == t.size;
    fclose(file);
    if (loaded) {
        const long repeats = strtol(argv[4], NULL, 10);
        t.data = data;
        printf("%lld ", (long long)best_time(&t, NULL, repeats));
        paramlog_set("pointers", "trust");
        printf("%lld ", (long long)best_time(&t, NULL, repeats));
        printf("%lld\n", (long long)best_time(&t, copy, repeats));
    } else {
        fprintf(stderr, "values: cannot load %s\n", argv[1]);
    }
    free(data);
    free(copy);
    return !loaded;
}
