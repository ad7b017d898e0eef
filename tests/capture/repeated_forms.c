/* The capture of dense tensors and optional fields, and the renderer's templates, against text made
 * with snprintf. The forms are few, so they repeat, and many differ in nothing but their tags. */
#include "support/support.h"

#include <paramlog.h>
#include <paramlog/tensor.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 20000 };

static uint64_t seed = 1;

static int below(int limit)
{
    return (int)(next_random(&seed) % (uint64_t)limit);
}

static void expect_quantization(FILE *out, const char *key, const paramlog_quantization_info *q)
{
    static const char *const scales[] = {"[]", "[0.5]", "[0.5,inf]"};
    static const char *const offsets[] = {"[]", "[-7]", "[-7,1000]"};
    if (q->scale || q->scale_count || q->offset || q->offset_count || q->axis) {
        fprintf(out, " %s.quantization.scale=%s %s.quantization.offset=%s %s.quantization.axis=%td",
                key, q->scale_count && !q->scale ? "null" : scales[q->scale_count], key,
                q->offset_count && !q->offset ? "null" : offsets[q->offset_count], key, q->axis);
    }
}

static paramlog_tensor_info make_info(FILE *out, const char *key)
{
    static const float scales[] = {0.5F, __builtin_inff()};
    static const int32_t offsets[] = {-7, 1000};
    paramlog_tensor_info info = {.rank = below(4) ? 1 + below(2) : 1 + below(8),
                                 .dtype = below(2) ? PARAMLOG_F32 : (paramlog_data_type)999,
                                 .layout = PARAMLOG_NHWC,
                                 .offset = below(8) ? 0 : -3};
    if (below(2)) {
        info.quantization =
            (paramlog_quantization_info){below(4) ? scales : NULL, (size_t)below(3),
                                         below(2) ? offsets : NULL, (size_t)below(3), below(2)};
    }

    for (int i = 0; i < info.rank; i++) {
        info.shape[i] = (int64_t)next_random(&seed) >> below(64);
    }
    const bool as_list = info.rank == 2 && info.shape[0] == 0; /* 0x3 is an address */
    fprintf(out, " %s.shape=%s", key, as_list ? "[" : "");
    for (int i = 0; i < info.rank; i++) {
        fprintf(out, "%s%lld", !i ? "" : as_list ? "," : "x", (long long)info.shape[i]);
    }
    fputs(as_list ? "]" : "", out);
    fprintf(out, " %s.dtype=%s %s.layout=nhwc", key, info.dtype == PARAMLOG_F32 ? "f32" : "999",
            key);
    expect_quantization(out, key, &info.quantization);
    if (info.offset) {
        fprintf(out, " %s.offset=-3", key);
    }
    return info;
}

START_TEST(repeated_forms_print_as_they_do_the_first_time)
{
    static const char *const names[] = {NULL, "a", "bc", "def", "g h"};
    char *expected;
    size_t size;
    FILE *out = open_memstream(&expected, &size);
    for (int line = 0; line < LINES; line++) {
        if (line % 5000 == 0) {
            ck_assert_int_eq(paramlog_set("fields", line % 10000 ? "run=2" : ""), 0);
        }
        fputs(line % 10000 < 5000 ? "" : " run=2", out);
        const char *name = names[below(5)];
        fprintf(out, name == names[4] ? " name=\"%s\"" : " name=%s", name ? name : "null");
        const bool absent = below(4) == 0;
        const paramlog_tensor_info info = absent ? (paramlog_tensor_info){0} : make_info(out, "p");
        const paramlog_tensor_info *p = absent ? NULL : &info;
        fputs(absent ? " p=null" : "", out);
        const paramlog_tensor t = {.info = make_info(out, "t"), .name = below(2) ? "x" : NULL};
        fputs(t.name ? " t.name=x\n" : "\n", out);
        PARAMLOG(name, p, t);
    }
    ck_assert_int_eq(fclose(out), 0);

    const char *logged = new_lines();
    for (const char *line = expected; *line;) {
        const size_t length = strcspn(line, "\n") + 1;
        /* Not strstr, which under a sanitizer measures all the rest of the log. */
        while (*logged && strncmp(logged, " caller=", 8) != 0) {
            logged++;
        }
        logged = strchr(logged + 1, ' ');
        if (memcmp(logged, line, length) != 0) {
            ck_abort_msg("expected%.*sgot%.*s", (int)length, line, (int)length, logged);
        }
        line += length;
        logged += length;
    }
    ck_assert_str_eq(logged, "");
    free(expected);
}
END_TEST

struct runs {
    unsigned char a[3], b[8], c[13], d[40], e[77];
};
#define PARAMLOG_STRUCT                                                                            \
    struct runs, PARAMLOG_OPTIONAL(a), PARAMLOG_OPTIONAL(b), PARAMLOG_OPTIONAL(c),                 \
        PARAMLOG_OPTIONAL(d), PARAMLOG_OPTIONAL(e)
#include <paramlog/describe.h>

START_TEST(any_byte_makes_its_own_optional_field_show_and_no_other)
{
    for (size_t at = 0; at < sizeof(struct runs); at++) {
        struct runs runs = {0};
        char text[512];
        ((unsigned char *)&runs)[at] = 1;
        paramlog_to_string(text, sizeof text, runs);
        ck_assert_int_eq(text[1], 'a' + (at >= 3) + (at >= 11) + (at >= 24) + (at >= 64));
        ck_assert_ptr_eq(strrchr(text, '='), text + 2);
    }
}
END_TEST

SUITE("shortcuts", repeated_forms_print_as_they_do_the_first_time,
      any_byte_makes_its_own_optional_field_show_and_no_other)
