/* Text at the edges: of a record, a line, a string and a pair of braces. */
#include "support/support.h"

#include <paramlog.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct labels {
    const char *name;
    int count;
    const char *items[2];
};
#define PARAMLOG_STRUCT struct labels, name, count, items
#include <paramlog/describe.h>

struct printed {
    const char *text;
};

static int print_text(char *buffer, size_t size, const struct printed *printed)
{
    return snprintf(buffer, size, "%s", printed->text);
}
#define PARAMLOG_PRINTER struct printed, print_text
#include <paramlog/describe.h>

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Zeros take more room in a record than in a line, so here the record runs out first. */
static void log_after_zeros(int kind, int bytes)
{
    static const int64_t wide[63][64], row[64];
    static const uint8_t narrow[8];
    const char *pointer = "hello", array[] = "hello";
    const struct printed printed = {"hello"};
#define AFTER_ZEROS(x)                                                                             \
    PARAMLOG(wide, PARAMLOG_ARRAY(row, bytes / 8), PARAMLOG_ARRAY(narrow, bytes % 8), x)
    if (kind == 0) {
        AFTER_ZEROS(pointer);
    } else if (kind == 1) {
        AFTER_ZEROS(array);
    } else if (kind == 2) {
        AFTER_ZEROS(PARAMLOG_ARRAY(pointer, 5));
    } else {
        AFTER_ZEROS(printed);
    }
}

START_TEST(text_at_the_end_of_a_full_record_is_whole_or_marked)
{
    for (int kind = 0; kind < 4; kind++) {
        int whole = 0, cut = 0;
        for (int bytes = 320; bytes < 420; bytes++) {
            log_after_zeros(kind, bytes);
            const char *fields = new_fields();
            whole += ends_with(fields, "=hello");
            cut +=
                ends_with(fields, "...\" truncated=true") || ends_with(fields, "] truncated=true");
        }
        ck_assert_msg(whole && cut && whole + cut == 100, "kind %d: %d, %d", kind, whole, cut);
    }
}
END_TEST

/* Each record comes twice: once for the walk, and once for its template. An escape takes six bytes,
 * so here the line runs out first. */
START_TEST(a_line_near_its_limit_is_whole_or_marked_however_it_is_rendered)
{
    static char text[5500], first[32768];
    const bool json = _i % 2;
    const int last = 7;
    int whole = 0, cut = 0;
    ck_assert_int_eq(paramlog_set("format", json ? "json" : "logfmt"), 0);
    ck_assert_int_eq(paramlog_set("fields", _i / 2 ? "model=resnet" : ""), 0);
    for (size_t size = 6 * 5370; size < 6 * 5450; size++) {
        memset(text, 0, sizeof text);
        memset(text, '\1', size / 6);
        memset(text + size / 6, 'a', size % 6);
        for (int time = 0; time < 2; time++) {
            PARAMLOG(text, last);
            const char *line = new_lines();
            ck_assert_uint_lt(strlen(line), 32768);
            ck_assert(time == 0 || strcmp(strstr(line, "func"), first) == 0);
            snprintf(first, sizeof first, "%s", strstr(line, "func"));
        }
        whole += ends_with(first, json ? "\",\"last\":7}}\n" : "\" last=7\n");
        cut += ends_with(first, json ? "},\"truncated\":true}\n" : " truncated=true\n");
    }
    ck_assert_msg(whole && cut && whole + cut == 6 * 80, "%d, %d", whole, cut);
}
END_TEST

START_TEST(a_cut_string_ends_on_a_whole_character)
{
    static const unsigned char smile[] = {0xf0, 0x9f, 0x98, 0x80};
    static char text[16400];
    for (size_t start = 16380; start <= 16384; start++) {
        memset(text, 'a', sizeof text - 1);
        memcpy(text + start, smile, sizeof smile);
        PARAMLOG(text);
        ck_assert_str_eq(new_fields() + strlen("text=\"") + start,
                         start == 16380 ? "\xf0\x9f\x98\x80...\" truncated=true"
                                        : "...\" truncated=true");
    }
}
END_TEST

START_TEST(to_string_quotes_text_that_would_pass_for_its_punctuation)
{
    const struct labels labels = {"a{", 2, {"x,y", "z]"}};
    char text[64];
    paramlog_to_string(text, sizeof text, labels);
    ck_assert_str_eq(text, "{name=\"a{\" count=2 items=[\"x,y\",\"z]\"]}");
    paramlog_to_string(text, sizeof text, labels.items[0]);
    ck_assert_str_eq(text, "x,y");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    TCase *limits = case_of("limits");
    tcase_add_test(limits, text_at_the_end_of_a_full_record_is_whole_or_marked);
    tcase_add_loop_test(limits, a_line_near_its_limit_is_whole_or_marked_however_it_is_rendered, 0,
                        4);
    tcase_add_test(limits, a_cut_string_ends_on_a_whole_character);
    tcase_add_test(limits, to_string_quotes_text_that_would_pass_for_its_punctuation);
    suite_add_tcase(suite, limits);
    return suite;
}
