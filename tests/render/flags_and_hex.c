/* Is both C and C++. flags_and_hex.sh has the lines. The one argument seeds the last line. */
#include <paramlog.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum access { NONE, READ = 1, WRITE = 2, RUN = 4, BOTH = READ | WRITE, TOP = INT32_MIN };
#define PARAMLOG_FLAGS enum access, READ, WRITE, PARAMLOG_NAMED("exec", RUN), BOTH, NONE, TOP
#include <paramlog/describe.h>

/* It has no name for 0, and lists a combination first. */
enum usage { SOURCE = 1, TARGET = 2, COPY = 3, SHARED = 8, LAST = 0x8000 };
#define PARAMLOG_FLAGS enum usage, COPY, SOURCE, TARGET, SHARED
#include <paramlog/describe.h>

struct buffer {
    enum usage usage;
    uint32_t mask;
    unsigned nibble : 4;
    uint8_t uuid[4];
    const unsigned char *key;
    int length;
    uint16_t spare;
};
#define PARAMLOG_STRUCT                                                                            \
    struct buffer, usage, PARAMLOG_HEX(mask), PARAMLOG_HEX(nibble), PARAMLOG_HEX(uuid),            \
        PARAMLOG_NAMED("secret", PARAMLOG_HEX(PARAMLOG_ARRAY(key, length))),                       \
        PARAMLOG_OPTIONAL(PARAMLOG_HEX(spare))
#include <paramlog/describe.h>

static void log_flags(void)
{
    const enum access named = BOTH, joined = (enum access)(READ | RUN), none = NONE;
    const enum access rest = (enum access)(READ | WRITE | 0x100), top = (enum access)(TOP | READ);
    const enum usage zero = (enum usage)0, first = (enum usage)(COPY | SHARED), unlisted = LAST;
    const enum access list[] = {READ, joined, (enum access)0x10};
    PARAMLOG(named, joined, none, rest, top, zero, first, unlisted, list);
}

static void log_integers(void)
{
    const int small = 31, zero = 0;
    const int8_t negative = -2;
    const volatile uint32_t word = 0xdeadbeef;
    const uint64_t all = UINT64_MAX;
    const enum access mode = RUN;
    const uint16_t halves[] = {1, 0xabcd};
    PARAMLOG(PARAMLOG_HEX(small), PARAMLOG_HEX(zero), PARAMLOG_HEX(negative), PARAMLOG_HEX(word),
             PARAMLOG_HEX(all), PARAMLOG_HEX(mode), PARAMLOG_HEX(halves),
             PARAMLOG_NAMED("sum", PARAMLOG_HEX(small + 1)));
}

static void log_bytes(void)
{
    static const uint8_t block[70] = {0, 0xff, 0x1f};
    const uint8_t *data = block, *none = NULL, digits[] = {0x12, 0x34};
    const char text[] = {'a', 0, 'z'};
    const unsigned char rows[2][2] = {{1, 0xa}, {0xb, 2}};
    PARAMLOG(PARAMLOG_HEX(PARAMLOG_ARRAY(data, 3)), PARAMLOG_HEX(digits), PARAMLOG_HEX(text),
             PARAMLOG_HEX(PARAMLOG_ARRAY(none, 3)), PARAMLOG_HEX(PARAMLOG_ARRAY(block, 0)),
             PARAMLOG_HEX(rows));
    PARAMLOG(PARAMLOG_HEX(block));
}

static void log_fields(void)
{
    static const unsigned char key[] = {0xca, 0xfe, 0xba};
    const struct buffer buffer = {
        (enum usage)(SOURCE | SHARED), 0xff, 9, {0xa, 2, 3, 4}, key, 2, 0};
    char text[16];
    paramlog_to_string(text, sizeof text, PARAMLOG_HEX(buffer.mask));
    PARAMLOG(buffer, text);
}

int main(int argc, char **argv)
{
    for (int again = 0; again < 2; again++) {
        log_flags();
        log_integers();
        log_bytes();
        log_fields();
    }
    const uint64_t seed = strtoull(argv[argc - 1], NULL, 16), seeds[] = {seed, 1};
    PARAMLOG(PARAMLOG_HEX(seed), PARAMLOG_HEX(seeds), PARAMLOG_ADDRESS(argv));
    return 0;
}
