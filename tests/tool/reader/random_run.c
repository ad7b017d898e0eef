/* Logs a seeded run with every type of value, above all those that one format could mistake for
 * another. Usage: random_run SEED FAULT. A FAULT other than 0 changes the values of some calls. */
#include <paramlog.h>
#include <paramlog/tensor.h>
#include <stdlib.h>

enum colour { RED, GREEN };
#define PARAMLOG_ENUM enum colour, RED, GREEN
#include <paramlog/describe.h>

struct item {
    enum colour colours[2];
    const char *names[2];
    const void *address;
    float reals[2];
    int32_t dims[3];
    int rank, count;
};
#define PARAMLOG_STRUCT                                                                            \
    struct item, colours, names, address, PARAMLOG_ARRAY(reals, count), PARAMLOG_SHAPE(dims, rank)
#include <paramlog/describe.h>

static uint64_t seed;
static int fault;

/* The sequence of nrand48, which not every system has. */
static int below(int limit)
{
    seed = (seed * 0x5deece66d + 11) & 0xffffffffffff;
    return (int)(seed >> 17) % limit;
}

static const char *any_text(void)
{
    static const char *const texts[] = {
        NULL,     NULL,  "nan",  "-inf",   "NaN",  "0x10",     "0x7ffc0010", "2x3",
        "[1]",    "12",  "null", "scalar", "1+2i", "nan-infi", "...+3",      "it's",
        "café 😀", "a\\", "\n",   "\1",     "",     "{}",       "conv"};
    return texts[below((int)(sizeof texts / sizeof *texts))];
}

static int twice(int n)
{
    return 2 * n;
}

static void layer(int depth)
{
    static const float reals[] = {0, -0.0F, 1, 0.1F, 1e-5F, __builtin_inff(), __builtin_nanf("")};
    static const void *const addresses[] = {NULL, &fault, &seed};
    struct item item = {.address = addresses[below(3)], .rank = below(5) - 1, .count = below(3)};
    const int shift = below(8) ? 0 : fault;
    for (int i = 0; i < 2; i++) {
        item.colours[i] = (enum colour)below(3);
        item.names[i] = any_text();
        item.reals[i] = reals[below(7)];
        item.dims[i] = below(3) + i * shift;
    }
    const paramlog_tensor_info input = {
        .rank = below(3), .shape = {below(2), below(3) + shift}, .dtype = PARAMLOG_F32};
    const char *text = any_text();
    PARAMLOG_SCOPE(depth, text);
    PARAMLOG(item, input);
    PARAMLOG(PARAMLOG_NAMED("dims", PARAMLOG_SHAPE(item.dims, 2)));
    (void)PARAMLOG_CALL(twice, shift);
    for (int inner = depth < 3 ? below(3) : 0; inner > 0; inner--) {
        layer(depth + 1);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return EXIT_FAILURE;
    }
    seed = (uint64_t)strtol(argv[1], NULL, 10) << 16;
    fault = (int)strtol(argv[2], NULL, 10);
    for (int frame = 0; frame < 40; frame++) {
        layer(0);
    }
    return 0;
}
