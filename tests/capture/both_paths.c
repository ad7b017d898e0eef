/* The inline path and the general path give the same line. Each call is made three times at one
 * site, with random values. With pointers=check, the library uses the plan's steps alone. With the
 * first call after that, it uses packers where it can. The third takes the inline path. This file
 * is also compiled as C++. */
#if defined(__x86_64__) || defined(__aarch64__)
#define PARAMLOG_INLINE_ 1
#endif

/* The library too writes at the cursor, for a site whose own code gives up. */
#define paramlog_write_and_renew_ count_and_renew

#include "support/support.h"

#include <paramlog.h>
#include <paramlog/detail/inline/cursor.h>
#include <paramlog/lstm.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __cplusplus
#include <string>
#include <string_view>
#include <vector>
#endif

#undef paramlog_write_and_renew_
#ifdef __cplusplus
extern "C"
#endif
    __typeof__(count_and_renew) paramlog_write_and_renew_;

static uint64_t fallbacks;

void count_and_renew(struct paramlog_site_ *site, int level, uint64_t *ticket,
                     const struct paramlog_ref_ *refs, const void *const *values)
{
    fallbacks++;
    paramlog_write_and_renew_(site, level, ticket, refs, values);
}

enum { ROUNDS = 600, POOL = 400 };

enum tone { TONE_LOW = -1, TONE_MID, TONE_HIGH };
#define PARAMLOG_ENUM enum tone, TONE_LOW, TONE_MID, TONE_HIGH
#include <paramlog/describe.h>

struct opaque;
struct undescribed {
    int hidden;
};

struct flat {
    int8_t small;
    uint16_t half;
    int64_t wide;
    float single;
    double twice;
    bool flag;
    char letter;
    enum tone tone;
    struct undescribed unknown;
    struct opaque *handle;
    const enum tone *tone_pointer;
};
#define PARAMLOG_STRUCT                                                                            \
    struct flat, wide, small, half, single, twice, flag, letter, tone, unknown, handle, tone_pointer
#include <paramlog/describe.h>

struct bits {
    int three : 3;
    unsigned byte : 8, many : 19;
    long long forty : 40;
    bool one : 1;
};
#define PARAMLOG_STRUCT struct bits, three, byte, many, forty, one
#include <paramlog/describe.h>

struct __attribute__((packed)) crooked {
    char tag;
    struct flat flat;
    int32_t after;
};
#define PARAMLOG_STRUCT struct crooked, tag, flat, after
#include <paramlog/describe.h>

struct texts {
    const char *string;
    char field[6];
    const char *counted;
    int8_t length;
    const char *pair[2];
};
#define PARAMLOG_STRUCT                                                                            \
    struct texts, string, field, PARAMLOG_ARRAY(counted, length), pair,                            \
        PARAMLOG_NAMED("three", PARAMLOG_ARRAY(counted, 3)),                                       \
        PARAMLOG_NAMED("start", PARAMLOG_ARRAY(field, length)),                                    \
        PARAMLOG_NAMED("at", PARAMLOG_ADDRESS(string))
#include <paramlog/describe.h>

struct lists {
    int count;
    uint16_t inside[5];
    const uint8_t *bytes;
    const double *reals;
    const struct flat *structs;
    const struct flat *const *pointers;
    float fixed[3];
    short kind;
    union {
        int number;
        const struct flat *pointee;
    } as;
    uint8_t maybe[11];
};
#define PARAMLOG_STRUCT                                                                            \
    struct lists, PARAMLOG_ARRAY(inside, count), PARAMLOG_ARRAY(bytes, count),                     \
        PARAMLOG_OPTIONAL(PARAMLOG_SHAPE(reals, count)), PARAMLOG_ARRAY(structs, count),           \
        PARAMLOG_ARRAY(pointers, count), fixed, PARAMLOG_WHEN(kind, -1, as.number),                \
        PARAMLOG_WHEN(kind, 1, as.pointee), PARAMLOG_OPTIONAL(maybe)
#include <paramlog/describe.h>

/* A rank limits every list that it counts, even while the shape itself is left out. */
struct ranked {
    int rank;
    int shape[2];
    const uint8_t *steps;
};
#define PARAMLOG_STRUCT                                                                            \
    struct ranked, PARAMLOG_OPTIONAL(PARAMLOG_SHAPE(shape, rank)), PARAMLOG_ARRAY(steps, rank)
#include <paramlog/describe.h>

enum access { READ = 1, WRITE = 2, EVERY_BIT = 0xffff };
#define PARAMLOG_FLAGS enum access, READ, WRITE
#include <paramlog/describe.h>

struct masked {
    enum access access;
    int64_t mask;
    const uint8_t *key;
    int length;
};
#define PARAMLOG_STRUCT                                                                            \
    struct masked, access, PARAMLOG_HEX(mask), PARAMLOG_HEX(PARAMLOG_ARRAY(key, length))
#include <paramlog/describe.h>

/* Each link of a chain has a type of its own, so that no field waits for its description. */
#define LINK(name, to)                                                                             \
    struct name {                                                                                  \
        const struct to *next;                                                                     \
    }
LINK(link1, flat);
LINK(link2, link1);
LINK(link3, link2);
LINK(link4, link3);
#define PARAMLOG_STRUCT struct link1, next
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct link2, next
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct link3, next
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct link4, next
#include <paramlog/describe.h>

struct node {
    int value;
    const struct node *next;
};
#define PARAMLOG_STRUCT struct node, value, next
#include <paramlog/describe.h>

/* As the types of <paramlog/cuda.h> are, whose pointers may lead to a device. */
struct remote {
    int value;
};
#undef PARAMLOG_TYPE_FLAGS_
#define PARAMLOG_TYPE_FLAGS_ PARAMLOG_NOT_FOLLOWED_
#define PARAMLOG_STRUCT struct remote, value
#include <paramlog/describe.h>
#undef PARAMLOG_TYPE_FLAGS_
#define PARAMLOG_TYPE_FLAGS_ 0

struct viewed {
    int value;
};
static int view_value(const struct viewed *viewed)
{
    return viewed->value;
}
#define PARAMLOG_VIEW struct viewed, int, view_value
#include <paramlog/describe.h>

static uint64_t seed = 13;

static int below(int limit)
{
    return (int)(next_random(&seed) % (uint64_t)limit);
}

/* Mostly what is usual, and now and then something odd. */
static bool seldom(void)
{
    return below(12) == 0;
}

static int some_count(int usual)
{
    return seldom() ? below(80) - 3 : below(usual + 1);
}

static char letters[POOL];
static uint8_t bytes[POOL];
static double reals[POOL];
static float scales[POOL];
static int32_t offsets[POOL];
static int64_t extents[POOL];
static struct flat flats[POOL];
static const struct flat *flat_pointers[POOL];

static const char *some_string(void)
{
    return seldom() ? NULL : letters + POOL - 1 - (seldom() ? below(POOL) : below(20));
}

static void fill_pools(void)
{
    for (int i = 0; i < POOL; i++) {
        letters[i] = (char)(i == POOL - 1 ? 0 : ' ' + below(95));
        bytes[i] = (uint8_t)below(256);
        reals[i] = below(100000) / 7.0;
        scales[i] = (float)reals[i];
        offsets[i] = below(256) - 128;
        extents[i] = below(500);
        struct flat *flat = flats + i;
        flat->small = (int8_t)(below(256) - 128);
        flat->half = (uint16_t)below(65536);
        flat->wide = (int64_t)next_random(&seed);
        flat->single = scales[i];
        flat->twice = -reals[i];
        flat->flag = below(2);
        flat->letter = letters[i];
        flat->tone = (enum tone)(below(3) - 1);
        flat->handle = below(2) ? NULL : (struct opaque *)(void *)bytes;
        flat->tone_pointer = &flat->tone;
        flat_pointers[i] = seldom() ? NULL : flat;
    }
}

static void make_texts(struct texts *texts)
{
    texts->string = some_string();
    memcpy(texts->field, letters + POOL - 6 - below(3), 6);
    texts->field[below(6)] = below(2) ? 'x' : '\0';
    texts->counted = seldom() ? NULL : letters + below(100);
    texts->length = (int8_t)some_count(6);
    texts->pair[0] = some_string();
    texts->pair[1] = some_string();
}

static void make_lists(struct lists *lists)
{
    memset(lists, 0, sizeof *lists);
    lists->count = some_count(5);
    memcpy(lists->inside, bytes + below(100), sizeof lists->inside);
    lists->bytes = seldom() ? NULL : bytes + below(100);
    lists->reals = below(2) ? NULL : reals + below(100);
    lists->structs = seldom() ? NULL : flats + below(100);
    lists->pointers = flat_pointers + below(100);
    memcpy(lists->fixed, scales + below(100), sizeof lists->fixed);
    lists->kind = (short)(below(3) - 1);
    lists->as.pointee = flat_pointers[below(POOL)];
    lists->maybe[below(11)] = (uint8_t)below(2);
}

static void make_tensor(paramlog_tensor *tensor)
{
    static paramlog_padding_info padding[80];
    memset(tensor, 0, sizeof *tensor);
    paramlog_tensor_info *info = &tensor->info;
    info->rank = seldom() ? below(12) - 1 : below(6);
    memcpy(info->shape, extents + below(100), sizeof info->shape);
    info->dtype = below(2) ? PARAMLOG_F32 : PARAMLOG_QASYMM8;
    info->strides = below(3) ? NULL : extents + below(100);
    if (below(2)) {
        info->quantization.scale = seldom() ? NULL : scales + below(100);
        info->quantization.scale_count = (size_t)some_count(3);
        info->quantization.offset = offsets + below(100);
        info->quantization.offset_count = (size_t)below(2);
        info->quantization.axis = below(4);
    }
    info->offset = seldom() ? below(9) : 0;
    info->padding = seldom() ? padding : NULL;
    info->blocking = seldom() ? "aBcd8b" : NULL;
    tensor->name = below(2) ? NULL : some_string();
}

/* They may differ only in the time, which is their first word. */
static void expect_triplets(void)
{
    char *text = strdup(new_lines());
    const char *first = strtok(text, "\n");
    for (int i = 0; i < 2; i++) {
        const char *next = strtok(NULL, "\n");
        ck_assert_ptr_nonnull(next);
        ck_assert_str_eq(strchr(first, ' '), strchr(next, ' '));
    }
    free(text);
}

/* Counts in `inlined` how often the site itself wrote the last call. */
#define ON_BOTH_PATHS(inlined, ...)                                                                \
    for (int pass = 0; pass < 3; pass++) {                                                         \
        const uint64_t before = paramlog_cursor_.records, fallbacks_before = fallbacks;            \
        ck_assert(pass == 2 || paramlog_set("pointers", pass ? "trust" : "check") == 0);           \
        PARAMLOG(__VA_ARGS__);                                                                     \
        ck_assert(pass == 2 || paramlog_cursor_.records == before);                                \
        (inlined) += paramlog_cursor_.records != before && fallbacks == fallbacks_before;          \
    }                                                                                              \
    expect_triplets()

/* The library trusts the counter only once it has measured it. */
static bool start_inline_path(void)
{
    ck_assert_int_eq(paramlog_set("mode", "async"), 0);
    fill_pools();
    for (const time_t start = time(NULL); !paramlog_cursor_.records && time(NULL) < start + 3;) {
        PARAMLOG();
    }
    new_lines();
    if (!paramlog_cursor_.records) {
        count_as_skipped("the processor's counter");
    }
    return paramlog_cursor_.records > 0;
}

static int either_way; /* counts for the sites that need not take the inline path */
#define assert_often(inlined) ck_assert_int_gt(inlined, ROUNDS / 8)

START_TEST(scalars_and_flat_structs)
{
    int few = 0, many = 0, mixed = 0, bit_fields = 0;
    for (int round = start_inline_path() ? 0 : ROUNDS + 1; round <= ROUNDS; round++) {
        const struct flat flat = flats[below(POOL)], *pointer = flat_pointers[below(POOL)];
        struct bits bits;
        memcpy(&bits, bytes + below(100), sizeof bits);
        const struct crooked crooked = {'c', flat, below(1000)};
        const long double extended = (long double)flat.twice;
        ON_BOTH_PATHS(few, flat, pointer, flat.handle, flat.unknown);
        ON_BOTH_PATHS(many, flat.small, flat.half, flat.wide, flat.single, flat.twice, flat.flag,
                      flat.letter, flat.tone, bits.three, bits.forty);
        ON_BOTH_PATHS(mixed, flat.small, pointer, flat.half, flat, flat.tone_pointer, flat.twice,
                      PARAMLOG_ADDRESS(pointer), flat.unknown, flat.single);
        ON_BOTH_PATHS(bit_fields, bits);
        ON_BOTH_PATHS(either_way, crooked);
        ON_BOTH_PATHS(either_way, flat.flag, extended);
        if (round == ROUNDS) {
            assert_often(few);
            assert_often(many);
            assert_often(mixed);
#ifdef __cplusplus
            ck_assert_int_eq(bit_fields, 0); /* there they are views */
#else
            assert_often(bit_fields);
#endif
        }
    }
}
END_TEST

START_TEST(strings_and_lists)
{
    int in_texts = 0, in_lists = 0, few = 0, many = 0, long_lists = 0, by_library = 0;
    for (int round = start_inline_path() ? 0 : ROUNDS + 1; round <= ROUNDS; round++) {
        struct texts texts;
        struct lists lists;
        make_texts(&texts);
        make_lists(&lists);
        const int table[2][2] = {{below(9), 1}, {2, below(9)}};
        const int lengths[] = {below(POOL), below(70)};
        const struct ranked ranked = {below(5), {below(2), 0}, bytes};
        ON_BOTH_PATHS(in_texts, texts);
        ON_BOTH_PATHS(in_lists, &lists);
        ON_BOTH_PATHS(few, texts.string, texts.field, PARAMLOG_ARRAY(texts.counted, texts.length),
                      PARAMLOG_SHAPE(extents, lists.count));
        ON_BOTH_PATHS(many, lists.fixed, texts.pair, PARAMLOG_ARRAY(lists.inside, lists.count),
                      PARAMLOG_ARRAY(lists.pointers, lists.count), texts.string, lists.kind);
        const uint64_t records = paramlog_cursor_.records;
        ON_BOTH_PATHS(either_way, table);
        by_library += paramlog_cursor_.records != records;
        ON_BOTH_PATHS(either_way, table, &lists, texts, texts.string, lists.fixed, ranked,
                      PARAMLOG_ARRAY(texts.counted, texts.length));
        ON_BOTH_PATHS(long_lists, PARAMLOG_ARRAY(letters, lengths[0]),
                      PARAMLOG_ARRAY(reals, lengths[1]));
        ON_BOTH_PATHS(either_way, ranked);
        if (round == ROUNDS) {
            assert_often(in_texts);
            assert_often(in_lists);
            assert_often(long_lists);
            assert_often(by_library);
            assert_often(few);
            assert_often(many);
        }
    }
}
END_TEST

START_TEST(flags_and_hexadecimal)
{
    int scalars = 0, lists = 0, fields = 0;
    for (int round = start_inline_path() ? 0 : ROUNDS + 1; round <= ROUNDS; round++) {
        const struct flat flat = flats[below(POOL)];
        const struct masked masked = {(enum access)below(16), flat.wide,
                                      seldom() ? NULL : bytes + below(100), some_count(9)};
        ON_BOTH_PATHS(scalars, masked.access, PARAMLOG_HEX(flat.small), PARAMLOG_HEX(flat.wide),
                      PARAMLOG_HEX(flat.tone));
        ON_BOTH_PATHS(lists, PARAMLOG_HEX(PARAMLOG_ARRAY(masked.key, masked.length)),
                      PARAMLOG_HEX(PARAMLOG_ARRAY(offsets, masked.length)),
                      PARAMLOG_HEX(PARAMLOG_ARRAY(letters, masked.length)));
        ON_BOTH_PATHS(fields, masked);
        if (round == ROUNDS) {
            assert_often(scalars);
            assert_often(lists);
            assert_often(fields);
        }
    }
}
END_TEST

START_TEST(tensors)
{
    int single = 0, nested = 0, by_library = 0;
    for (int round = start_inline_path() ? 0 : ROUNDS + 1; round <= ROUNDS; round++) {
        paramlog_tensor first, second;
        make_tensor(&first);
        make_tensor(&second);
        paramlog_lstm_params params = PARAMLOG_LSTM_PARAMS_DEFAULT;
        params.projection_bias = &first;
        params.cell_clip = scales[below(POOL)];
        const paramlog_tensor *both[] = {&second, NULL};
        const paramlog_tensor_list list = {both, (size_t)below(3)};
        ON_BOTH_PATHS(single, first, &second.info);
        ON_BOTH_PATHS(nested, &params, list, round, params.cell_clip, first.info.dtype);
        ON_BOTH_PATHS(either_way, &params, list, first, &second, &second.info, first.info.dtype);
        /* With so many structs a site leaves the line to the library, which has shortcuts. */
        ON_BOTH_PATHS(by_library, round, first.info, params.cell_clip, both[1], &params, list,
                      flats[round % POOL], both[0], first.info.quantization, first.name);
        if (round == ROUNDS) {
            assert_often(by_library);
            assert_often(single);
            assert_often(nested);
        }
    }
}
END_TEST

START_TEST(chains_and_views)
{
    int shallow = 0, views = 0;
    for (int round = start_inline_path() ? 0 : ROUNDS + 1; round <= ROUNDS; round++) {
        const struct link1 one = {flat_pointers[below(POOL)]};
        const struct link2 two = {seldom() ? NULL : &one};
        const struct link3 three = {seldom() ? NULL : &two};
        const struct link4 four = {&three}, *const five[] = {&four};
        struct node nodes[6];
        for (int i = 0; i < 6; i++) {
            nodes[i].value = below(100);
            nodes[i].next = below(3) ? nodes + below(6) : NULL;
        }
        const struct viewed viewed = {below(100)};
        const struct remote remote = {below(100)};
        ON_BOTH_PATHS(either_way, &remote, remote);
        ON_BOTH_PATHS(either_way, &remote, remote, &remote, round, &one, two);
        ON_BOTH_PATHS(either_way, &one, two, &three, four, &four, five);
        ON_BOTH_PATHS(shallow, two);
        ON_BOTH_PATHS(either_way, &three);
        ON_BOTH_PATHS(either_way, four);
        ON_BOTH_PATHS(either_way, &four);
        ON_BOTH_PATHS(either_way, five);
        ON_BOTH_PATHS(either_way, nodes[0]);
        ON_BOTH_PATHS(views, round, viewed);
        if (round == ROUNDS) {
            assert_often(shallow);
            ck_assert_int_eq(views, 0);
        }
    }
}
END_TEST

#ifdef __cplusplus
struct layer {
    std::string name;
    std::vector<int64_t> shape;
};
#define PARAMLOG_STRUCT layer, name, shape
#include <paramlog/describe.h>

START_TEST(standard_lists)
{
    int few = 0, many = 0, members = 0;
    for (int round = start_inline_path() ? 0 : ROUNDS + 1; round <= ROUNDS; round++) {
        std::string name(letters + below(100), static_cast<size_t>(below(200)));
        name += seldom() ? std::string(static_cast<size_t>(16300 + below(100)), 'x')
                         : std::string(1, '\0');
        const std::string_view part(letters, static_cast<size_t>(below(3)));
        const std::vector<int64_t> shape(extents, extents + below(70));
        const layer held = {name, shape}, *pointer = seldom() ? nullptr : &held;
        const std::vector<std::string> names(static_cast<size_t>(below(3)), "name");
        const std::u16string wide(static_cast<size_t>(below(3)), u'\u00e9');
        ON_BOTH_PATHS(few, name, part, shape, round);
        ON_BOTH_PATHS(many, round, &name, part, shape, std::string_view(), std::vector<float>());
        ON_BOTH_PATHS(members, held, pointer);
        ON_BOTH_PATHS(either_way, names, name);
        ON_BOTH_PATHS(either_way, wide, name);
        if (round == ROUNDS) {
            assert_often(few);
            assert_often(many);
            assert_often(members);
        }
    }
}
END_TEST

SUITE("both paths", scalars_and_flat_structs, strings_and_lists, flags_and_hexadecimal, tensors,
      chains_and_views, standard_lists)
#else
SUITE("both paths", scalars_and_flat_structs, strings_and_lists, flags_and_hexadecimal, tensors,
      chains_and_views)
#endif
