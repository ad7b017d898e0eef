/* Is both C and C++. languages.sh expects the same lines from each. */
#include <paramlog/nn.h>
#include <stdio.h>

enum pool { POOL_MAX, POOL_AVG = -2 };
struct window {
    uint8_t size[2];
};
struct handle {
    int id;
};
struct version {
    int major_part, minor_part;
};
struct __attribute__((packed)) header {
    char magic[3];
    int32_t length;
};
struct layer {
    const char *name;
    enum pool kind;
    struct window window;
    struct {
        float scale;
    } quant;
    int shift : 5;
    unsigned fused : 1;
    const int64_t *dims;
    short rank;
    int tag;
    union {
        int whole;
        double real;
    };
    const char *raw;
    int rare;
    const struct layer *next;
};

static struct window window_of(const struct handle *handle)
{
    const struct window window = {{(uint8_t)handle->id, 1}};
    return window;
}

static int print_version(char *buffer, size_t size, const struct version *version)
{
    return snprintf(buffer, size, "v%d.%d", version->major_part, version->minor_part);
}

#ifdef __cplusplus
extern "C" {
#endif
#define PARAMLOG_STRUCT                                                                            \
    struct layer, name, kind, window, quant.scale, shift, fused, PARAMLOG_SHAPE(dims, rank),       \
        PARAMLOG_WHEN(tag, 0, whole), PARAMLOG_WHEN(tag, 1, PARAMLOG_NAMED("r", real)),            \
        PARAMLOG_ADDRESS(raw), PARAMLOG_OPTIONAL(rare), next
#include <paramlog/describe.h>
#define PARAMLOG_ENUM enum pool, POOL_MAX, PARAMLOG_NAMED("mean", POOL_AVG)
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct window, size
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct header, magic, length
#include <paramlog/describe.h>
#define PARAMLOG_VIEW struct handle, struct window, window_of
#include <paramlog/describe.h>
#define PARAMLOG_PRINTER struct version, print_version
#include <paramlog/describe.h>
#ifdef __cplusplus
}
#endif

static void log_plain_values(void)
{
    typedef float lanes __attribute__((vector_size(16)));
    __extension__ typedef float _Complex complex_float;
    const bool yes = true;
    const char letter = 'A', word[4] = "abc", names[2][3] = {"ab", "c"}, *none = NULL;
    const char *const texts[] = {"a b", NULL};
    volatile int8_t small = -1;
    const uint64_t large = UINT64_MAX;
    const float tenth = 0.1F, grid[2][2] = {{1, 2}, {3, 4}};
    const long double wide = 2.5L;
    const complex_float z = 1;
    const lanes vector = {1, 2, 3, 4};
    const short cube[1][2][3] = {{{0}}};
    const struct {
        char bytes[5];
    } unknown = {{0}};
    const float *data = (const float *)0x10;
    void (*hook)(void) = NULL;
    PARAMLOG(yes, letter, word, names, none, texts, small, large, tenth, grid, wide, z, vector,
             cube, unknown, data, hook, "literal");
    PARAMLOG(PARAMLOG_ARRAY(grid, 1), PARAMLOG_ARRAY(word, 2), PARAMLOG_SHAPE(cube[0][0], 9),
             PARAMLOG_NAMED("key", PARAMLOG_ADDRESS(data)), PARAMLOG_ARRAY(data, small));
}

static void log_described_values(void)
{
    static struct layer first, second;
    static const int64_t dims[] = {1, 3};
    const struct handle handle = {7}, handles[] = {{1}, {2}};
    const struct version version = {1, 2};
    struct header header = {{'a', 'b', 'c'}, 9};
    first.name = "pool";
    first.kind = POOL_AVG;
    first.quant.scale = 0.5F;
    first.shift = -9;
    first.fused = 1;
    first.dims = dims;
    first.rank = 2;
    first.tag = 1;
    first.real = 1.5;
    first.raw = (const char *)0x20;
    first.next = &second;
    second.rare = 3;
    PARAMLOG(first, &second, first.kind, first.shift, handle, &handle, handles, version, header,
             header.length);
}

static void log_built_in_types(void)
{
    static paramlog_tensor tensor;
    static paramlog_pixel_value pixel;
    const paramlog_lstm_params lstm = PARAMLOG_LSTM_PARAMS_DEFAULT;
    const paramlog_tensor *const inputs[] = {&tensor, NULL};
    const paramlog_tensor_list list = {inputs, 2};
    tensor.name = "input";
    tensor.info.rank = 2;
    tensor.info.shape[0] = 4;
    tensor.info.shape[1] = 5;
    tensor.info.dtype = PARAMLOG_F32;
    pixel.type = PARAMLOG_PIXEL_F16;
    pixel.f16 = 0x3e00;
    PARAMLOG(tensor, list, pixel, lstm);
}

struct label {
    const wchar_t *wide;
    uint_least16_t fixed[3];
};
#define PARAMLOG_STRUCT struct label, PARAMLOG_TEXT(wide), PARAMLOG_OPTIONAL(PARAMLOG_TEXT(fixed))
#include <paramlog/describe.h>

static void log_wide_text(void)
{
    const struct label label = {L"caf\u00e9", {0xd83d, 0xde00, 'x'}};
    const uint_least32_t letters[] = {0x20ac, 0x110000, 0, 'x'};
    const unsigned char *bytes = (const unsigned char *)"u8";
    const wchar_t *none = NULL;
    PARAMLOG(label, PARAMLOG_TEXT(letters), PARAMLOG_TEXT(bytes), PARAMLOG_TEXT(none));
}

static int count_up(int n, const uint8_t *step, const char *unused)
{
    return n + *step + (unused != NULL);
}

static void log_through_each_macro(int n)
{
    PARAMLOG_SCOPE(n);
    const struct window window = {{3, 3}};
    char text[32];
    const int length = paramlog_to_string(text, sizeof text, window);
    PARAMLOG();
    PARAMLOG_AT(PARAMLOG_WARN, text, length);
    PARAMLOG_MSG(PARAMLOG_ERROR, "bad size", n);
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%d of 3", n);
    PARAMLOG_ONCE(PARAMLOG_INFO, n);
    PARAMLOG_EVERY(PARAMLOG_INFO, 2, n);
    PARAMLOG_EVERY_MS(PARAMLOG_INFO, 3600000, PARAMLOG_HEX(n));
    PARAMLOG_IF_NEW(PARAMLOG_INFO, n / 2);
    PARAMLOG_CALL(count_up, n, PARAMLOG_ARRAY(window.size, 1), NULL);
    PARAMLOG_CALL(count_up, PARAMLOG_HEX(n), PARAMLOG_HEX(PARAMLOG_ARRAY(window.size, 1)), NULL);
    paramlog_flush();
}

int main(void)
{
    paramlog_set("output", "stdout");
    log_plain_values();
    log_described_values();
    log_built_in_types();
    log_wide_text();
    for (int n = 0; n < 3; n++) {
        log_through_each_macro(n);
    }
    return 0;
}
