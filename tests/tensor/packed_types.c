/* A tensor with a type_name and a read hook. */
#include "support/support.h"

#include <glob.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 35, COLUMNS = 352, COUNT = ROWS * COLUMNS };

static float values[COUNT];
static int reads, failing_read;

static int read_values(void *user, int64_t first, int64_t count, float *out)
{
    ck_assert_ptr_eq(user, values);
    ck_assert(first % 256 == 0 && count > 0 && count < COUNT / 2 && first + count <= COUNT);
    ck_assert(count % 256 == 0 || first + count == COUNT);
    memcpy(out, values + first, (size_t)count * sizeof *out);
    return ++reads == failing_read;
}

static paramlog_tensor packed(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        values[i] = (float)(next_random(&seed) % 1000) / 8 - 60;
    }
    values[9000] = __builtin_nanf("");
    return (paramlog_tensor){.info = {.rank = 2, .shape = {ROWS, COLUMNS}},
                             .type_name = "q4_0",
                             .read = read_values,
                             .user = values};
}

START_TEST(the_name_takes_the_place_of_the_dtype_and_of_nothing_else)
{
    const int64_t strides[] = {8, 1};
    const float scale = 2;
    paramlog_tensor t = {.info = {.rank = 2,
                                  .shape = {2, 3},
                                  .dtype = PARAMLOG_F32,
                                  .layout = PARAMLOG_NC,
                                  .strides = strides,
                                  .quantization = {.scale = &scale, .scale_count = 1},
                                  .offset = 1,
                                  .padding = (const paramlog_padding_info[]){{0, 1}, {1, 0}},
                                  .blocking = "nC8c",
                                  .details = &(paramlog_tensor_details){.id = 5}},
                         .name = "w"};
    for (int json = 0; json < 2; json++) {
        char lines[2][2048];
        paramlog_set("format", json ? "json" : "logfmt");
        for (int named = 0; named < 2; named++) {
            t.type_name = named ? "xyz" : NULL;
            PARAMLOG(t);
            snprintf(lines[named], sizeof lines[0], "%s", strstr(new_lines(), "caller"));
        }
        char *dtype = strstr(lines[0], "f32");
        ck_assert_ptr_nonnull(dtype);
        memcpy(dtype, t.type_name, 3);
        ck_assert_str_eq(lines[1], lines[0]);
    }
}
END_TEST

/* The figures, the rows and the files of a tensor, without what tells two tensors apart. */
static char *all_that_is_logged(paramlog_tensor t, const char *directory)
{
    char *all = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&all, &size);
    paramlog_set("dump_dir", directory);
    t.name = directory;
    PARAMLOG_STATS(t);
    fputs(strstr(new_fields(), "t.min="), out);
    PARAMLOG_GRID(t);
    for (const char *row = new_lines(); (row = strstr(row, "t.row=")); row++) {
        fprintf(out, "%.*s", (int)strcspn(row, "\n"), row);
    }
    PARAMLOG_DUMP(t);
    FILE *dump = fopen(strstr(new_fields(), "t.file=") + strlen("t.file="), "rb");
    ck_assert_ptr_nonnull(dump);
    for (int byte; (byte = getc(dump)) != EOF;) {
        fprintf(out, "%02x", byte);
    }
    fclose(dump);
    fclose(out);
    return all;
}

START_TEST(its_values_are_those_of_the_same_floats)
{
    paramlog_tensor t = packed();
    t.info.dtype = PARAMLOG_QSYMM8; /* with the hook, none of these counts */
    t.info.offset = 7;
    t.size = 1;
    t.device = true;
    const paramlog_tensor floats = {
        .info = {.rank = 2, .shape = {ROWS, COLUMNS}, .dtype = PARAMLOG_F32}, .data = values};
    char *actual = all_that_is_logged(t, "a"), *expected = all_that_is_logged(floats, "b");
    ck_assert(strlen(actual) > (size_t)8 * COUNT && strcmp(actual, expected) == 0);
    free(actual);
    free(expected);
}
END_TEST

START_TEST(a_failure_at_any_point_gives_an_error_and_no_file)
{
    const paramlog_tensor t = packed();
    paramlog_set("dump_dir", "dumps");
    for (failing_read = 1; failing_read <= 8; failing_read++) {
        for (int text = 0; text < 2; text++) {
            glob_t found;
            paramlog_set("dump_format", text ? "text" : "npy");
            reads = 0;
            PARAMLOG_DUMP(t);
            const char *line = new_fields();
            ck_assert_ptr_nonnull(strstr(line, "t.error=\"the read hook failed\""));
            ck_assert(!strstr(line, "t.file") && !strstr(line, "t.mean") == (failing_read <= 4));
            ck_assert_int_eq(reads, failing_read);
            ck_assert_int_eq(glob(text ? "dumps/*/*" : "dumps/*npy*", 0, NULL, &found),
                             GLOB_NOMATCH);
        }
    }
    for (failing_read = 1; failing_read <= 6; failing_read++) {
        reads = 0;
        PARAMLOG_GRID(t);
        const char *error = strstr(new_lines(), "t.error=");
        ck_assert_pstr_eq(error, "t.error=\"the read hook failed\"\n");
    }
}
END_TEST

START_TEST(a_name_alone_leaves_the_reading_to_the_dtype)
{
    const float three = 3;
    paramlog_tensor t = {.type_name = "tf32", .data = &three};
    PARAMLOG_STATS(t);
    assert_logged("t.shape=scalar t.dtype=tf32 t.layout=unknown "
                  "t.error=\"the type has only a name, and there is no read hook\"");
    t.info.dtype = PARAMLOG_F32;
    PARAMLOG_STATS(t);
    ck_assert_ptr_nonnull(strstr(new_fields(), "t.dtype=tf32 t.layout=unknown t.min=3 "));
}
END_TEST

SUITE("packed_types", the_name_takes_the_place_of_the_dtype_and_of_nothing_else,
      its_values_are_those_of_the_same_floats, a_failure_at_any_point_gives_an_error_and_no_file,
      a_name_alone_leaves_the_reading_to_the_dtype)
