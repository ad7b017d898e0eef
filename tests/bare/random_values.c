/* Logs random floats, and statistics of every type, for comparison with the host. A microcontroller
 * writes floats without the table of powers, and reads tensors in smaller pieces. */
#include <paramlog/values.h>
#include <string.h>

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static void log_floats(void)
{
    for (uint64_t exponent = 0; exponent < 2048; exponent++) {
        /* A power of two, the number below it, and any with that exponent. */
        const uint64_t bits[] = {exponent << 52, (exponent << 52) - 1,
                                 exponent << 52 | next_random() >> 12, next_random()};
        double doubles[4];
        float floats[8];
        memcpy(doubles, bits, sizeof bits);
        memcpy(floats, bits, sizeof bits);
        PARAMLOG(doubles, floats);
    }
}

static void log_tensors(void)
{
    static uint64_t data[1500];
    for (size_t i = 0; i < sizeof data / sizeof *data; i++) {
        data[i] = next_random() & 0xbfffffffbfffbfff; /* so that sums stay finite */
    }
    for (int dtype = PARAMLOG_U8; dtype <= PARAMLOG_F4_E2M1FN; dtype++) {
        paramlog_tensor t = {.info = {.rank = 2, .shape = {30, 50}, .dtype = dtype}, .data = data};
        if (dtype != PARAMLOG_SIZET) {
            PARAMLOG_STATS(t);
            t.info.strides = (const int64_t[]){1, 30};
            PARAMLOG_STATS(t);
            PARAMLOG_GRID(t);
        }
    }
}

int main(void)
{
    paramlog_set("grid_size", "4");
    log_floats();
    log_tensors();
    return 0;
}
