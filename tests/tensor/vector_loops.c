/* The vector loops give what the portable ones do. It needs no Check, so that it can be
 * cross-built. */
#include "tensor/stats.h"

#include <math.h>
#include <stdio.h>

enum { MOST = 2 * PLG_CHUNK_BYTES, SKIPPED = 77 };

static struct plg_reader reader;
static unsigned char bytes[4 * MOST + 4];

static uint32_t random_bits(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

/* Without bit 6 in any byte, no float is infinite or NaN. */
static void fill(bool finite)
{
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (unsigned char)(i / 8 % 5 ? random_bits() & (finite ? 0xbf : 0xff) : 0);
    }
}

static bool paths_agree(const paramlog_tensor *t)
{
    struct plg_stats a, b;
    if (plg_open_tensor(&reader, t) || plg_attach_data(&reader, t->data)) {
        return false;
    }
    plg_take_stats(&a, &reader);
    reader.vector = NULL;
    plg_take_stats(&b, &reader);
    const double tolerance = 1e-11 * (b.deviation + fabs(b.mean));
    return a.hash == b.hash && a.nan == b.nan && a.inf == b.inf && a.zero == b.zero &&
           a.first_nan == b.first_nan && a.min.f32 == b.min.f32 && a.max.f32 == b.max.f32 &&
           fabs(a.mean - b.mean) <= tolerance && fabs(a.deviation - b.deviation) <= tolerance;
}

int main(void)
{
    static const paramlog_data_type types[] = {
        PARAMLOG_F32, PARAMLOG_F16,     PARAMLOG_BF16,    PARAMLOG_U8,
        PARAMLOG_S8,  PARAMLOG_QASYMM8, PARAMLOG_F8_E5M2, PARAMLOG_F8_E4M3FN};
    const paramlog_quantization_info quantization = {&(float){0.1F}, 1, &(int32_t){100}, 1, 0};
    if (!plg_vector_loops()) {
        puts("SKIP: needs AVX2 or NEON");
        return SKIPPED;
    }
    for (int round = 0; round < 140; round++) {
        fill(round % 3);
        for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
            const int count = round < 70 ? round : (int)(random_bits() % MOST);
            paramlog_tensor t = {.info = {.rank = 1, .shape = {count}, .dtype = types[i]},
                                 .data = bytes + round % 4};
            if (types[i] == PARAMLOG_QASYMM8) {
                t.info.quantization = quantization;
            }
            if (!paths_agree(&t)) {
                printf("FAIL: round %d, type %d, %d elements\n", round, (int)types[i], count);
                return 1;
            }
        }
    }
    return 0;
}
