/* Every public macro, to be run with logging off, in what C99 and C++11 have in common. It includes
 * no header of the C library, so it compiles for any target. It prints the lines of what is not as
 * expected.
 */
#include <paramlog.h>
#include <paramlog/acl.h>
#include <paramlog/check.h>
#include <paramlog/dlpack.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>

#ifdef __cplusplus
extern "C"
#endif
    int
    printf(const char *format, ...);

/* As <windows.h> has them. */
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

enum kind { MOST, SUM };
enum access { READ = 1, WRITE = 2 };
struct pool {
    enum kind kind;
    unsigned flags : 3;
    int count;
    const int *values;
};
struct handle {
    struct pool pool;
};
struct version {
    int major;
};

#define PARAMLOG_ENUM enum kind, MOST, SUM
#include <paramlog/describe.h>

#define PARAMLOG_FLAGS enum access, READ, WRITE
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    struct pool, PARAMLOG_OPTIONAL(kind), PARAMLOG_WHEN(kind, SUM, PARAMLOG_ARRAY(values, count))
#include <paramlog/describe.h>

static struct pool view_handle(const struct handle *handle)
{
    return handle->pool;
}
#define PARAMLOG_VIEW struct handle, (struct pool), view_handle
#include <paramlog/describe.h>

static int print_version(char *buffer, size_t size, const struct version *version)
{
    return buffer && size ? version->major : 0;
}
#define PARAMLOG_PRINTER struct version, print_version
#include <paramlog/describe.h>

#if PARAMLOG_VERSION_MAJOR + PARAMLOG_VERSION_MINOR + PARAMLOG_VERSION_PATCH < 1
#error "there is no version"
#endif

static int failures, evaluations;

static void expect(int line, bool holds)
{
    if (!holds) {
        printf("line %d\n", line);
        failures++;
    }
}

static int counted(int value)
{
    evaluations++;
    return value;
}

static int seven(void)
{
    return 7;
}

static int add(int a, int b)
{
    return a + b;
}

static int first(const int *items)
{
    return items[0];
}

static void receive(void *user, paramlog_level level, const char *line, size_t length)
{
    PARAMLOG_ENTRY(user, level, line, length);
}

static void lines_evaluate_nothing(struct pool pool, int max, const paramlog_tensor *t)
{
    PARAMLOG_ENTRY();
    PARAMLOG_ENTRY(pool, counted(1));
    PARAMLOG_SCOPE();
    PARAMLOG_SCOPE(pool.flags, counted(1));
    PARAMLOG_SCOPE(PARAMLOG_OUT(max), PARAMLOG_OUT(PARAMLOG_TENSOR(pool.values, counted(1), 2)));
    char text[4] = "abc";
    evaluations = 0;
    PARAMLOG();
    PARAMLOG(max);
    PARAMLOG(pool, pool.flags, &pool, "text", 1.5F, seven, counted(1));
    PARAMLOG(PARAMLOG_ARRAY(pool.values, counted(1)), PARAMLOG_SHAPE(pool.values, 2),
             PARAMLOG_ADDRESS(text), PARAMLOG_TEXT(text),
             PARAMLOG_NAMED("key", PARAMLOG_HEX(counted(1))));
    ARM_COMPUTE_LOG_PARAMS(pool, counted(1));
    PARAMLOG_AT(PARAMLOG_WARN);
    PARAMLOG_AT(PARAMLOG_WARN, counted(1), pool);
    PARAMLOG_MSG(PARAMLOG_WARN, "text");
    PARAMLOG_MSG(PARAMLOG_WARN, "text", counted(1));
    PARAMLOG_PRINTF(PARAMLOG_WARN, "text");
    PARAMLOG_PRINTF(PARAMLOG_WARN, "%d %s", counted(1), text);
    PARAMLOG_ONCE(PARAMLOG_WARN);
    PARAMLOG_ONCE(PARAMLOG_WARN, counted(1));
    PARAMLOG_EVERY(PARAMLOG_WARN, 2);
    PARAMLOG_EVERY(PARAMLOG_WARN, counted(2), pool);
    PARAMLOG_EVERY_MS(PARAMLOG_WARN, 2);
    PARAMLOG_EVERY_MS(PARAMLOG_WARN, counted(2), pool);
    PARAMLOG_IF_NEW(PARAMLOG_WARN);
    PARAMLOG_IF_NEW(PARAMLOG_WARN, counted(1));
    PARAMLOG_STATS(t);
    PARAMLOG_STATS_AT(PARAMLOG_WARN, *t, counted(1));
    PARAMLOG_GRID(t, counted(1));
    PARAMLOG_GRID_AT(PARAMLOG_WARN, t);
    PARAMLOG_DUMP(t);
    PARAMLOG_DUMP_AT(PARAMLOG_WARN, t, counted(1));
    t ? PARAMLOG(t) : PARAMLOG();
    paramlog_set("level", "info");
    paramlog_set_callback(receive, text);
    paramlog_flush();
    expect(__LINE__, paramlog_set_default("level", counted(1) ? "info" : "warn") == 0);
    expect(__LINE__, paramlog_to_string(text, sizeof text, counted(1)) == 0 && !text[0]);
    expect(__LINE__, evaluations == 0);
}

static void wrapped_calls_are_calls(int max)
{
    evaluations = 0;
    expect(__LINE__, PARAMLOG_CALL(seven) == 7);
    expect(__LINE__, PARAMLOG_CALL(counted, max) == max);
    expect(__LINE__,
           PARAMLOG_CALL(add, PARAMLOG_CALL(seven), PARAMLOG_NAMED("b", counted(2))) == 9);
#if !PARAMLOG_ENABLED || !defined(__cplusplus) /* there it cannot be a macro */
    expect(__LINE__, PARAMLOG_CALL(min, 3, 4) == 3);
#endif
    expect(__LINE__, PARAMLOG_CALL(first, PARAMLOG_OUT(PARAMLOG_TENSOR(&max, 1, 1))) == max);
    PARAMLOG_CALL(expect, __LINE__, evaluations == 2);
}

/* The results of == != < <= > >=, as the digits of a number that starts with 1. */
#define ALL_SIX(a, b)                                                                              \
    (1000000 + 100000 * PARAMLOG_CHECK_EQ(a, b) + 10000 * PARAMLOG_CHECK_NE(a, b) +                \
     1000 * PARAMLOG_CHECK_LT(a, b) + 100 * PARAMLOG_CHECK_LE(a, b) +                              \
     10 * PARAMLOG_CHECK_GT(a, b) + PARAMLOG_CHECK_GE(a, b))
enum { LESS = 1011100, EQUAL = 1100101, GREATER = 1010011, UNORDERED = 1010000 };

static void numbers_compare_by_value(struct pool pool, int minus_one, uint64_t most, double zero)
{
    const float rounded = 16777216.0F;
    expect(__LINE__, ALL_SIX(minus_one, most) == LESS);
    expect(__LINE__, ALL_SIX(UINT32_MAX, minus_one) == GREATER);
    expect(__LINE__, ALL_SIX(most - 1, most) == LESS);
    expect(__LINE__, ALL_SIX(INT64_MIN + 1, INT64_MIN) == GREATER);
    expect(__LINE__, ALL_SIX(minus_one, -1LL) == EQUAL);
    expect(__LINE__, ALL_SIX(pool.flags, minus_one) == GREATER);
    expect(__LINE__, ALL_SIX(pool.kind, true) == EQUAL);
    expect(__LINE__, ALL_SIX(rounded, 16777217) == LESS);
    expect(__LINE__, ALL_SIX(zero - 0.5, minus_one) == GREATER);
    expect(__LINE__, ALL_SIX(zero + 0.25, 0.5F) == LESS);
    expect(__LINE__, ALL_SIX(zero / zero, 1) == UNORDERED);
    expect(__LINE__, PARAMLOG_CHECK(zero + 0.5) && !PARAMLOG_CHECK(zero, pool));
    expect(__LINE__, PARAMLOG_CHECK_ONE_OF(minus_one, (2.5, -1)) &&
                         PARAMLOG_CHECK_ONE_OF(pool.kind, (SUM), pool));
    expect(__LINE__, !PARAMLOG_CHECK_ONE_OF(minus_one, (1, most, UINT32_MAX)));
    PARAMLOG_CHECK(zero);
    PARAMLOG_CHECK_EQ(PARAMLOG_CHECK_EQ(minus_one, 1), false, PARAMLOG_CHECK(most));
}

static void pointers_compare_by_address(void *raw)
{
    const char text[2] = {'a', 'b'}, *end = text + 2, *none = NULL;
    expect(__LINE__, ALL_SIX(text, end) == LESS);
    expect(__LINE__, PARAMLOG_CHECK_EQ(none, 0) && PARAMLOG_CHECK_ONE_OF(end, (none, text + 2)));
    expect(__LINE__, PARAMLOG_CHECK_NOT_NULL(raw) && !PARAMLOG_CHECK_NOT_NULL(none, end));
    PARAMLOG_CHECK_NOT_NULL(raw);
#ifndef ONLY_C99
    expect(__LINE__, PARAMLOG_CHECK_EQ(none, NULL) && PARAMLOG_CHECK_NE(raw, none) &&
                         PARAMLOG_CHECK_NE(seven, 0));
#endif
}

static paramlog_tensor_info matrix(int64_t rows, int64_t columns)
{
    static paramlog_tensor_info zero;
    paramlog_tensor_info info = zero;
    info.rank = 2;
    info.shape[0] = rows;
    info.shape[1] = columns;
    return info;
}

static void tensors_and_orders(paramlog_tensor *t, const int parameter[2])
{
    const paramlog_tensor *none = NULL;
    const uint16_t order[] = {2, 0, 1};
    const int64_t wide[] = {1, 256};
    paramlog_tensor_info other = matrix(2, 3);
    paramlog_tensor named;
    t->info = matrix(2, 4);
    expect(__LINE__,
           PARAMLOG_CHECK_SAME_SHAPE(t, matrix(2, 4)) && !PARAMLOG_CHECK_SAME_SHAPE(*t, &other));
    expect(__LINE__, PARAMLOG_CHECK_NO_LARGER(other, *t, t) && !PARAMLOG_CHECK_NO_LARGER(t, other));
    expect(__LINE__, PARAMLOG_CHECK_SAME_DTYPE(t, other) && PARAMLOG_CHECK_SAME_LAYOUT(t, other));
    expect(__LINE__, !PARAMLOG_CHECK_SAME_DTYPE(none, t) && !PARAMLOG_CHECK_SAME_SHAPE(t, NULL));
    named = *t;
    named.type_name = "q4_0";
    expect(__LINE__,
           PARAMLOG_CHECK_SAME_DTYPE(named, named) && !PARAMLOG_CHECK_SAME_DTYPE(named, other));
    t->type_name = "q8_0";
    expect(__LINE__, !PARAMLOG_CHECK_SAME_DTYPE(named, *t));
#ifndef ONLY_C99
    expect(__LINE__, !PARAMLOG_CHECK_SAME_DTYPE(&named, t) && PARAMLOG_CHECK_SAME_DTYPE(t, *t));
#endif
    other.dtype = PARAMLOG_F16;
    other.blocking = "aB8b";
    t->info.blocking = "aB8";
    expect(__LINE__, !PARAMLOG_CHECK_SAME_DTYPE(t, other) && !PARAMLOG_CHECK_SAME_LAYOUT(t, other));
    expect(__LINE__, PARAMLOG_CHECK_SAME_LAYOUT(other, other));
    expect(__LINE__,
           PARAMLOG_CHECK_PERMUTATION(order, 3) && PARAMLOG_CHECK_PERMUTATION(order + 1, 2, t));
    expect(__LINE__,
           !PARAMLOG_CHECK_PERMUTATION(order, 2) && !PARAMLOG_CHECK_PERMUTATION(order, 4));
    expect(__LINE__,
           PARAMLOG_CHECK_PERMUTATION(parameter, 2) && !PARAMLOG_CHECK_PERMUTATION(wide, 2));
}

static void operands_are_evaluated_once(int i)
{
    const int orders[2][2] = {{1, 0}, {1, 1}};
    const int *const pointers[] = {orders[0], NULL};
    int passed = 0, further = 0;
    evaluations = 0;
    passed += PARAMLOG_CHECK(!counted(i), further++);
    passed += PARAMLOG_CHECK_EQ(counted(i), counted(0) * 0.5, further++);
    passed += PARAMLOG_CHECK_NOT_NULL(pointers[counted(i)], further++);
    passed += PARAMLOG_CHECK_ONE_OF(counted(i), (counted(0), counted(2), counted(3)), further++);
    passed += PARAMLOG_CHECK_SAME_SHAPE(matrix(1, counted(i)), matrix(1, counted(0)), further++);
    passed += PARAMLOG_CHECK_PERMUTATION(orders[counted(i)], counted(2), further++);
    expect(__LINE__, passed == (i ? 0 : 6) && evaluations == 12 && further == 0);
}

/* Code that is compiled off may pass a tensor to code that logs. */
static void types_keep_their_members(void)
{
    static DLTensor from;
    static paramlog_pixel_value pixel;
    int64_t shape[] = {2, 3}, strides[] = {3, 1};
    paramlog_tensor t;
    from.ndim = 2;
    from.shape = shape;
    from.strides = strides;
    from.device.device_type = kDLCPU;
    t = paramlog_from_dlpack(&from);
    expect(__LINE__, t.info.shape[1] == 3 && !t.info.strides && !t.device && !t.read &&
                         !t.type_name && !t.stream);
    strides[0] = 4;
    t = paramlog_from_dlpack(&from);
    expect(__LINE__, t.info.strides == strides);
    pixel.f32 = 1.5F;
    expect(__LINE__, pixel.f32 > 1);
    printf("%d %d %d\n", (int)sizeof t, (int)offsetof(paramlog_tensor, stream),
           (int)offsetof(paramlog_tensor_info, details));
}

#ifdef __cplusplus
enum class mode { fast, exact };
struct name {
    static const int most = 4;
    int id;
    bool operator==(const name &other) const
    {
        return id == other.id;
    }
};
#if !PARAMLOG_ENABLED /* a check that logs has to be in a function */
static_assert(PARAMLOG_CHECK_LT(-1, 1U, name::most) && PARAMLOG_CHECK_ONE_OF(4, (1, name::most)),
              "");
#endif

template <class T, int N> struct grid {
    T items[N];
};
#define PARAMLOG_TEMPLATE class T, int N
#define PARAMLOG_STRUCT (grid<T, N>), items
#include <paramlog/describe.h>

static void objects_use_their_operators()
{
    const name a = {1}, b = {2};
    PARAMLOG(a, mode::fast, name::most, nullptr, grid<int, 2>());
    expect(__LINE__, PARAMLOG_CHECK_EQ(a, a) && PARAMLOG_CHECK_ONE_OF(b, (a, b)) &&
                         !PARAMLOG_CHECK_EQ(a, b, a));
    expect(__LINE__,
           PARAMLOG_CHECK_LT(mode::fast, mode::exact) && PARAMLOG_CHECK_LE(4U, name::most));
}
#endif

int main(void)
{
    static paramlog_tensor t;
    const int order[] = {1, 0};
    const struct pool pool = {SUM, 5, 0, NULL};
    lines_evaluate_nothing(pool, 1, &t);
    wrapped_calls_are_calls(5);
    numbers_compare_by_value(pool, -1, UINT64_MAX, 0);
    pointers_compare_by_address(&t);
    tensors_and_orders(&t, order);
    operands_are_evaluated_once(0);
    operands_are_evaluated_once(1);
    types_keep_their_members();
#ifdef __cplusplus
    objects_use_their_operators();
#endif
    return failures;
}
