/* PARAMLOG_OUT and PARAMLOG_TENSOR. outputs_in_cxx.cpp runs these in C++ too. */
#ifdef __cplusplus /* before Check's macro `fail` */
#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>
#endif

#include "support/support.h"

#include <glob.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <string.h>

enum status { STATUS_FINE, STATUS_FAILED };
#define PARAMLOG_ENUM enum status, STATUS_FINE, STATUS_FAILED
#include <paramlog/describe.h>

struct plan {
    int steps;
};
#define PARAMLOG_STRUCT struct plan, steps
#include <paramlog/describe.h>

/* A runtime's own tensor, which gets its shape inside the call. */
struct blob {
    int length;
    float values[4];
};

static int views_taken;

static paramlog_tensor view_blob(const struct blob *blob)
{
    paramlog_tensor t;
    memset(&t, 0, sizeof t);
    t.info.rank = 1;
    t.info.shape[0] = blob->length;
    t.info.dtype = PARAMLOG_F32;
    t.data = blob->values;
    views_taken++;
    return t;
}
#define PARAMLOG_VIEW struct blob, paramlog_tensor, view_blob
#include <paramlog/describe.h>

static void assert_has(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text);
}

/* The new lines are one entry and its exit. Gives what follows the entry's span_depth, a bar, and
 * what follows the exit's duration. */
static const char *inputs_and_outputs(void)
{
    static char both[4096];
    const char *lines = new_lines();
    const char *inputs = strstr(lines, " span_depth=0"), *outputs = strstr(lines, " duration_ns=");
    ck_assert_msg(inputs && outputs, "no entry and exit in: %s", lines);
    inputs += strlen(" span_depth=0");
    outputs += 1 + strcspn(outputs + 1, " \n");
    snprintf(both, sizeof both, "%.*s |%.*s", (int)strcspn(inputs, "\n"), inputs,
             (int)strcspn(outputs, "\n"), outputs);
    return both;
}
#define assert_pair(expected) ck_assert_str_eq(inputs_and_outputs(), expected)

static void objects(int way, int *info, enum status *status, struct plan **made, double *absent)
{
    static struct plan plan = {7};
    float local = 0;
    PARAMLOG_SCOPE(PARAMLOG_OUT(info), way, PARAMLOG_OUT(status), PARAMLOG_OUT(made),
                   PARAMLOG_OUT(absent), PARAMLOG_NAMED("result", PARAMLOG_OUT(local)));
    *info++ = -3;
    *made = NULL;
    *status = STATUS_FAILED;
    if (way == 1) {
        return;
    }
    *status = STATUS_FINE;
    *made = &plan;
    local = 0.5f;
}

START_TEST(an_object_is_read_on_each_way_out)
{
    int info[2] = {0, 99};
    enum status status;
    struct plan *made;
    objects(1, info, &status, &made, NULL);
    assert_pair(" way=1 | info=-3 status=STATUS_FAILED made=null absent=null arg.result=0");
    objects(2, info, &status, &made, NULL);
    assert_pair(" way=2 | info=-3 status=STATUS_FINE made.steps=7 absent=null arg.result=0.5");
}
END_TEST

START_TEST(lists_and_text_are_outputs_too)
{
    int ids[4] = {0}, dims[2] = {0};
    unsigned char digest[2] = {0};
    char name[8] = "", *title = name;
    short found = -1;
    struct plan plan = {0};
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(PARAMLOG_ARRAY(ids, &found)), PARAMLOG_OUT(dims),
                       PARAMLOG_OUT(PARAMLOG_NAMED("shape", PARAMLOG_SHAPE(dims, 2))),
                       PARAMLOG_OUT(PARAMLOG_HEX(PARAMLOG_ARRAY(digest, 2))), PARAMLOG_OUT(name),
                       PARAMLOG_OUT(title), PARAMLOG_OUT(&plan));
        ids[0] = dims[0] = plan.steps = 5;
        ids[1] = dims[1] = 6;
        digest[1] = 0xab;
        found = 2;
        name[0] = 'x';
    }
    assert_pair(" | ids=[5,6] dims=[5,6] shape=5x6 digest=\"00ab\" name=x title=x plan.steps=5");
}
END_TEST

static int evaluations;

static float *counted(float *pointer)
{
    evaluations++;
    return pointer;
}

static int fill(float *y, int n, const float *x, int *info)
{
    for (int i = 0; i < n; i++) {
        y[i] = 2 * x[i];
    }
    *info = n;
    return -1;
}

static void clear(int *info)
{
    *info = 0;
}

START_TEST(a_call_passes_the_pointers_on)
{
    const float x[2] = {1, 2};
    float y[2];
    int info;
    const int result =
        PARAMLOG_CALL(fill, PARAMLOG_NAMED("y", PARAMLOG_OUT(PARAMLOG_TENSOR(counted(y), 2))), 2,
                      PARAMLOG_TENSOR(x, 1, 2), PARAMLOG_OUT(&info));
    ck_assert(result == -1 && evaluations == 1);
    const char *lines = new_lines();
    assert_has(lines, " span_depth=0 2=2 x.shape=1x2 x.dtype=f32 x.layout=unknown x.name=x\n");
    assert_has(lines, " call=fill span_id=1 span_depth=0 result=-1 duration_ns=");
    assert_has(lines, " y.name=y y.min=2 y.max=4 y.mean=3 y.std=1 y.nan=0 ");
    assert_has(lines, " info=2\n");
    PARAMLOG_CALL(clear, PARAMLOG_OUT(&info));
    assert_pair(" | info=0");

    paramlog_set("level", "warn");
    PARAMLOG_CALL(fill, PARAMLOG_OUT(PARAMLOG_TENSOR(counted(y), evaluations += 10)), 1, x,
                  PARAMLOG_OUT(&info));
    ck_assert_int_eq(info, 1);
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(counted(y)));
    }
    assert_nothing_logged();
#ifndef __cplusplus /* there a wrapper's count is one more argument of the call */
    ck_assert_int_eq(evaluations, 2);
#endif
}
END_TEST

static void split(struct blob *low, int *status, struct blob *high, float *y)
{
    PARAMLOG_SCOPE(PARAMLOG_OUT(low), PARAMLOG_OUT(status), PARAMLOG_OUT(high),
                   PARAMLOG_OUT(PARAMLOG_TENSOR(y, 1, 2)));
    ck_assert_int_eq(views_taken, 0);
    low->length = 2;
    low->values[0] = 1;
    low->values[1] = 3;
    y[0] = y[1] = 8;
    *status = 1;
}

static const char *run_split(void)
{
    struct blob low = {-1, {0}};
    float y[2];
    int status;
    views_taken = 0;
    split(&low, &status, NULL, y);
    ck_assert_int_eq(views_taken, 1);
    return new_lines();
}

START_TEST(several_tensors_share_the_exit)
{
    paramlog_set("mode", _i ? "async" : "sync");
    paramlog_set("dump_dir", "dumps");
    const char *lines = run_split();
    assert_has(lines, " event=enter span_id=1 span_depth=0\n");
    assert_has(lines, " low.shape=2 low.dtype=f32 low.layout=unknown low.min=1 low.max=3 ");
    assert_has(lines, ".npy status=1 high.error=\"the tensor is null\" y.shape=1x2 ");
    assert_has(lines, " y.name=y y.min=8 y.max=8 ");
    assert_has(lines, "y-0.");
    glob_t files;
    ck_assert(glob("dumps/*.npy", 0, NULL, &files) == 0 && files.gl_pathc == 2);
    globfree(&files);

    paramlog_set("format", "json");
    paramlog_set("filter", "tensor:y=off");
    lines = run_split();
    assert_has(lines, ",\"args\":{\"low\":{\"shape\":[2],");
    assert_has(lines,
               "\"status\":1,\"high\":{\"error\":\"the tensor is null\"},\"y\":{\"shape\":[1,2],"
               "\"dtype\":\"f32\",\"layout\":\"unknown\",\"name\":\"y\"}}}\n");
}
END_TEST

START_TEST(bad_pointers_are_not_read)
{
    int *const bad = (int *)(uintptr_t)16;
    const int ids[1] = {1};
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(bad), PARAMLOG_OUT(PARAMLOG_ARRAY(ids, bad)),
                       PARAMLOG_NAMED("t", PARAMLOG_OUT(PARAMLOG_TENSOR(bad, 4))));
    }
    const char *pair = inputs_and_outputs();
    assert_has(pair, " | bad=\"<unreadable");
    assert_has(pair, " ids=\"<count -1>\"");
    assert_has(pair, " t.error=\"the data is unreadable");
}
END_TEST

#define assert_dtype(T, name)                                                                      \
    do {                                                                                           \
        const T p[2] = {(T)1, (T)0};                                                               \
        PARAMLOG_STATS(PARAMLOG_TENSOR(p, 2));                                                     \
        assert_has(new_fields(), " p.dtype=" name " p.layout=unknown p.name=p p.min=0 p.max=1 ");  \
    } while (0)

START_TEST(the_dtype_is_that_of_the_elements)
{
    assert_dtype(bool, "bool");
    assert_dtype(int8_t, "s8");
    assert_dtype(uint8_t, "u8");
    assert_dtype(short, "s16");
    assert_dtype(uint16_t, "u16");
    assert_dtype(int, "s32");
    assert_dtype(enum status, "u32");
    assert_dtype(long long, "s64");
    assert_dtype(uint64_t, "u64");
    assert_dtype(float, "f32");
    assert_dtype(double, "f64");
#if defined(__FLT16_MANT_DIG__) && !defined(__cplusplus)
    __extension__ typedef _Float16 half;
    assert_dtype(half, "f16");
#endif
#ifdef __cplusplus
    const std::complex<float> waves[1] = {};
#else
    const float _Complex waves[1] = {0};
#endif
    PARAMLOG(PARAMLOG_TENSOR(waves, 1));
    assert_has(new_fields(), " waves.dtype=complex64 ");
}
END_TEST

START_TEST(a_buffer_stands_wherever_a_tensor_does)
{
    const struct {
        short cube[2][1][2];
    } state = {{{{1, 2}}, {{3, 4}}}}, *s = &state;
    PARAMLOG(PARAMLOG_TENSOR(s->cube, 2, (size_t)2));
    assert_logged("s.cube.shape=2x2 s.cube.dtype=s16 s.cube.layout=unknown s.cube.name=s->cube");
    PARAMLOG_GRID(PARAMLOG_NAMED("g", PARAMLOG_TENSOR(s->cube, 2, 2)));
    assert_has(new_lines(), " g.y=1 g.row=\"  3  4\"");
    char text[80];
    paramlog_to_string(text, sizeof text, PARAMLOG_NAMED("one", PARAMLOG_TENSOR(s->cube, 1)));
    ck_assert_str_eq(text, "{shape=1 dtype=s16 layout=unknown name=one}");
}
END_TEST

START_TEST(an_entry_is_a_line_in_both_languages)
{
    const short x[1] = {0};
    PARAMLOG_ENTRY(PARAMLOG_TENSOR(x, 1));
    assert_logged("x.shape=1 x.dtype=s16 x.layout=unknown x.name=x");
}
END_TEST

START_TEST(a_bad_extent_is_an_error)
{
    const float x[1] = {0};
    PARAMLOG_STATS(PARAMLOG_TENSOR(x, 2, -1));
    assert_has(new_fields(), " x.error=");
    PARAMLOG_DUMP(PARAMLOG_TENSOR(x, UINT64_MAX));
    assert_has(new_fields(), " x.error=");
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(PARAMLOG_TENSOR(x, INT64_C(1) << 32, INT64_C(1) << 32)));
    }
    assert_has(inputs_and_outputs(), " x.error=");
}
END_TEST

#ifdef __cplusplus
/* Its view points into the view's own result, which is gone once the view returns. */
struct matrix {
    std::vector<float> values;
};
struct matrix_copy {
    std::vector<float> values;
};

static matrix_copy copy_matrix(const matrix *m)
{
    return {m->values};
}
#define PARAMLOG_VIEW matrix, matrix_copy, copy_matrix
#include <paramlog/describe.h>

static paramlog_tensor view_copy(const matrix_copy *m)
{
    paramlog_tensor t = {};
    t.info.rank = 1;
    t.info.shape[0] = static_cast<int64_t>(m->values.size());
    t.info.dtype = PARAMLOG_F32;
    t.data = m->values.data();
    return t;
}
#define PARAMLOG_VIEW matrix_copy, paramlog_tensor, view_copy
#include <paramlog/describe.h>

template <class... T>
static void produce(matrix &a, std::unique_ptr<matrix> &b, std::string &why, const T &...rest)
{
    PARAMLOG_SCOPE(PARAMLOG_OUT(a), rest..., PARAMLOG_OUT(b), PARAMLOG_OUT(why));
    a.values = {1, 2, 3};
    b = std::make_unique<matrix>(matrix{{9}});
    why = "late";
    throw std::runtime_error(why);
}

static void grow(std::vector<int> &ids, int by)
{
    ids.push_back(by);
    if (by < 0) {
        throw std::runtime_error("negative");
    }
}

START_TEST(classes_are_viewed_at_the_exit_even_of_an_exception)
{
    matrix a;
    std::unique_ptr<matrix> b;
    std::string why;
    try {
        produce(a, b, why, 4, 5);
    } catch (const std::runtime_error &) {
        const char *pair = inputs_and_outputs();
        assert_has(pair,
                   " rest=4 rest_2=5 | a.shape=3 a.dtype=f32 a.layout=unknown a.min=1 a.max=3 ");
        assert_has(pair, " b.shape=1 b.dtype=f32 b.layout=unknown b.min=9 ");
        assert_has(pair, " why=late");
    }
    std::vector<int> ids;
    const int by = 2, back = -1;
    PARAMLOG_CALL(grow, PARAMLOG_OUT(ids), by);
    assert_pair(" by=2 | ids=[2]");
    try {
        PARAMLOG_CALL(grow, PARAMLOG_OUT(ids), back);
    } catch (const std::runtime_error &) {
        assert_pair(" back=-1 | ids=[2,-1]");
    }
    ck_assert_uint_eq(ids.size(), 2);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("outputs");
    TCase *tests = case_of("outputs");
    tcase_add_test(tests, an_object_is_read_on_each_way_out);
    tcase_add_test(tests, lists_and_text_are_outputs_too);
    tcase_add_test(tests, a_call_passes_the_pointers_on);
    tcase_add_loop_test(tests, several_tensors_share_the_exit, 0, 2);
    tcase_add_test(tests, bad_pointers_are_not_read);
    tcase_add_test(tests, the_dtype_is_that_of_the_elements);
    tcase_add_test(tests, a_buffer_stands_wherever_a_tensor_does);
    tcase_add_test(tests, an_entry_is_a_line_in_both_languages);
    tcase_add_test(tests, a_bad_extent_is_an_error);
#ifdef __cplusplus
    tcase_add_test(tests, classes_are_viewed_at_the_exit_even_of_an_exception);
#endif
    suite_add_tcase(suite, tests);
    return suite;
}
