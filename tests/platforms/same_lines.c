/* Logs values that every platform has, so its lines must be the same bytes on all of them: those in
 * same_lines.logfmt and same_lines.json. It is ISO C, and needs no files or threads. Where there is
 * no environment, -DFORMAT='"json"' chooses the format. */
#include <float.h>
#include <math.h>
#include <paramlog.h>
#include <paramlog/check.h>
#include <paramlog/values.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An enum's size, the packing of bit-fields and the width of wchar_t differ between platforms. */
enum pool { POOL_MAX, POOL_AVERAGE, POOL_NONE = -1 };
#define PARAMLOG_ENUM enum pool, POOL_MAX, POOL_AVERAGE, POOL_NONE
#include <paramlog/describe.h>

struct layer {
    const char *name;
    enum pool pool;
    bool fused : 1;
    signed int shift : 5;
    double scale;
    int64_t dims[4];
    size_t rank;
    const wchar_t *title;
    const struct layer *input;
};
#define PARAMLOG_STRUCT                                                                            \
    struct layer, name, pool, fused, shift, scale, PARAMLOG_SHAPE(dims, rank),                     \
        PARAMLOG_TEXT(title), input
#include <paramlog/describe.h>

static void numbers(void)
{
    const int8_t i8 = INT8_MIN;
    const uint32_t u32 = UINT32_MAX;
    const int64_t i64 = INT64_MIN;
    const uint64_t u64 = UINT64_MAX;
    const long negative = -2147483647L;
    const float floats[] = {0.1F, -0.0F, 1e-5F, FLT_MAX, 1e-45F, INFINITY, NAN, -NAN};
    const double doubles[] = {0.1, 6, 1e21, 1e23, DBL_MAX, 5e-324};
    const long double wide = -2.5L;
    PARAMLOG(i8, u32, i64, u64, negative);
    PARAMLOG(floats, doubles, wide);
}

static void text_and_addresses(void)
{
    const char *plain = "relu", *spaced = "fc 1", *number = "12", *none = NULL;
    const char *escaped = "\"a\\b\"\r\n\t\x1a", *unicode = "\xc3\xa9\xf0\x9f\x98\x80",
               *bad = "\xff";
    const void *address = (const void *)0xabc0;
    PARAMLOG(plain, spaced, number, none, escaped, unicode, bad, address);
    PARAMLOG_MSG(PARAMLOG_WARN, "no kernel", plain);
    PARAMLOG_PRINTF(PARAMLOG_ERROR, "%s %d %04x", plain, -7, 255U);
}

static void structs(void)
{
    const struct layer first = {"in", POOL_NONE, false, 15, 1, {0}, 0, NULL, NULL};
    const struct layer layer = {"pool1", POOL_AVERAGE,        true,  -16, 0.25, {1, 224, 224, 3},
                                4,       L"\u00e9\U0001F600", &first};
    PARAMLOG(layer);
}

static int32_t area(int32_t width, int32_t height)
{
    PARAMLOG_SCOPE(width, height);
    return width * height;
}

static bool scopes_and_checks(void)
{
    const int32_t size = PARAMLOG_CALL(area, 3, 4);
    return PARAMLOG_CHECK_EQ(size, 12) && !PARAMLOG_CHECK_LT(size, 10U);
}

/* The sums of these values are exact, in whatever order a processor adds them. */
static void tensors(void)
{
    const float data[] = {1, 3, NAN, 3, 1, -INFINITY};
    const int8_t codes[] = {-4, 0, 0, -4};
    const paramlog_tensor t = {.info = {.rank = 2, .shape = {2, 3}, .dtype = PARAMLOG_F32},
                               .data = data};
    const paramlog_tensor q = {.info = {.rank = 1, .shape = {4}, .dtype = PARAMLOG_S8},
                               .data = codes};
    PARAMLOG_STATS(t);
    PARAMLOG_STATS(q);
    PARAMLOG_GRID(t);
}

int main(void)
{
#ifdef FORMAT
    paramlog_set("format", FORMAT);
#endif
    numbers();
    text_and_addresses();
    structs();
    tensors();
    return scopes_and_checks() ? 0 : 1;
}
