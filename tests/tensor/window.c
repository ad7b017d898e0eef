/* Through a window of any size, a tensor of any layout reads as it does in place. */
#include "support/support.h"
#include "tensor/reader.h"

#include <stdlib.h>
#include <string.h>

enum { HALF = 1 << 19 };

static unsigned char memory[2 * HALF];
static struct plg_reader in_place, windowed;
static struct plg_window window;
static uint64_t seed = 7;

static int64_t below(int64_t limit)
{
    return (int64_t)(next_random(&seed) % (uint64_t)limit);
}

/* Only whole blocks may reach beyond the tensor's first and last byte. */
static const char *copy_rows(void *device, const struct plg_rows *rows)
{
    const uintptr_t data = (uintptr_t)device + HALF, last = rows->count - 1;
    const uintptr_t slack = in_place.tensor->info.blocking ? 1024
                            : in_place.type->bits == 6     ? 2
                                                           : 0;
    if (rows->width > rows->from_pitch || rows->width > rows->to_pitch ||
        rows->to + last * rows->to_pitch + rows->width > window.buffer + window.capacity ||
        rows->from + slack < data - plg_bytes_behind(&in_place) ||
        rows->from + last * rows->from_pitch + rows->width >
            data + plg_bytes_ahead(&in_place) + slack) {
        return "a copy is out of bounds";
    }
    for (size_t i = 0; i <= last; i++) {
        memcpy(rows->to + i * rows->to_pitch, (const void *)(rows->from + i * rows->from_pitch),
               rows->width);
    }
    return NULL;
}

static paramlog_tensor random_tensor(void)
{
    static const paramlog_data_type types[] = {PARAMLOG_BIN,  PARAMLOG_S4, PARAMLOG_F6_E2M3FN,
                                               PARAMLOG_BOOL, PARAMLOG_U8, PARAMLOG_F16,
                                               PARAMLOG_F32,  PARAMLOG_F64};
    static const char *const blockings[] = {"nhwc", "nChw8c", "OIhw4i4o2i", "abcD4d", "cdba"};
    static int64_t strides[4];
    static paramlog_padding_info padding[4];
    paramlog_tensor t = {.info = {.rank = (int32_t)below(5), .dtype = types[below(8)]},
                         .data = memory + HALF};
    for (int d = 0; d < t.info.rank; d++) {
        t.info.shape[d] = 1 + below(below(3) ? 4 : 12);
        strides[d] = below(2) ? below(12) - 3 : below(1400) - 700;
        strides[d] -= below(2) ? strides[d] % 8 : 0;
        padding[d] = (paramlog_padding_info){(uint32_t)below(3), (uint32_t)below(3)};
    }
    t.info.strides = below(3) ? strides : NULL;
    t.info.padding = below(3) ? NULL : padding;
    t.info.blocking = t.info.rank == 4 && below(2) ? blockings[below(5)] : NULL;
    t.info.offset = below(40) - 20;
    return t;
}

static bool reads_the_same(int64_t first, size_t count)
{
    const void *codes = plg_read_codes(&windowed, first, count);
    return !windowed.error &&
           memcmp(codes, plg_read_codes(&in_place, first, count), count * in_place.code_size) == 0;
}

START_TEST(in_order_and_at_random)
{
    for (size_t i = 0; i < sizeof memory; i++) {
        memory[i] = (unsigned char)(below(4) ? below(256) : 0);
    }
    for (int trial = 0; trial < 10000; trial++) {
        const paramlog_tensor t = random_tensor();
        window = (struct plg_window){.copy = copy_rows,
                                     .device = memory,
                                     .address = (uintptr_t)t.data,
                                     .capacity = (size_t)(8 + below(8 << below(12)))};
        window.buffer = malloc(window.capacity);
        bool same = !plg_open_tensor(&in_place, &t) && !plg_attach_data(&in_place, t.data) &&
                    !plg_open_tensor(&windowed, &t);
        windowed.window = &window;
        const int64_t count = in_place.geometry.count, chunk = 1 + below(300);
        for (int64_t first = 0; same && first < count; first += chunk) {
            same = reads_the_same(first, plg_chunk_at(&in_place, first, chunk)) &&
                   reads_the_same(below(count), 1);
        }
        free(window.buffer);
        if (!same) {
            ck_abort_msg("trial %d: %s", trial, windowed.error ? windowed.error : "it differs");
        }
    }
}
END_TEST

SUITE("window", in_order_and_at_random)
