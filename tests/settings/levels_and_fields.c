/* Levels, filters, constant fields, and what happens to a wrong setting. */
#define PARAMLOG_LOGGER "graph"
#include "support/support.h"

#include <errno.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set(const char *key, const char *value)
{
    ck_assert_int_eq(paramlog_set(key, value), 0);
}

/* The lowest level that this function's one site logs at, or 6. */
static int conv_lowest_level(void)
{
    int evaluated = 0;
    for (int level = PARAMLOG_TRACE; level <= PARAMLOG_ERROR; level++) {
        PARAMLOG_AT(level, evaluated++);
    }
    int lines = 0;
    for (const char *text = new_lines(); *text; text++) {
        lines += *text == '\n';
    }
    ck_assert_int_eq(lines, evaluated);
    return 6 - lines;
}

static void keep_warnings(void)
{
    ck_assert_ptr_nonnull(freopen("warnings", "w", stderr));
}

START_TEST(the_level_is_info_and_can_change_after_a_site_has_run)
{
    static const char *const words[] = {"trace", " Debug ", "INFO", "WARNING", "err", "none"};
    ck_assert_int_eq(conv_lowest_level(), PARAMLOG_INFO);
    for (int i = 0; i < 6; i++) {
        set(" Level", words[i]);
        ck_assert_int_eq(conv_lowest_level(), i + 1);
    }
}
END_TEST

START_TEST(the_last_rule_that_matches_wins)
{
    static const struct {
        const char *filter;
        int level;
    } cases[] = {{"func:conv*=debug", 2},
                 {"func:conv=debug", 3},
                 {"func:c?nv*_*l=trace", 1},
                 {"file:levels_and_fields.c=off", 6},
                 {"file:settings/lev*=warn", 4},
                 {"file:evels_and_fields.c=off", 3},
                 {"logger:graph=trace", 1},
                 {"logger:graph=trace,func:*=error", 5},
                 {" FUNC : * = error , logger:graph=Trace, file:pool.c=off,", 1},
                 {"", 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set("filter", cases[i].filter);
        ck_assert_msg(conv_lowest_level() == cases[i].level, "%s", cases[i].filter);
    }
    set("level", "off");
    set("filter", "func:conv*=debug");
    ck_assert_int_eq(conv_lowest_level(), PARAMLOG_DEBUG);
}
END_TEST

START_TEST(a_level_that_no_output_takes_is_not_evaluated)
{
    set("output_level", "error");
    ck_assert_int_eq(conv_lowest_level(), PARAMLOG_ERROR);
}
END_TEST

START_TEST(a_default_yields_to_the_environment_and_to_the_program)
{
    setenv("PARAMLOG_LEVEL", "debug", 1);
    ck_assert_int_eq(paramlog_set_default("level", "off"), 0);
    ck_assert_int_eq(conv_lowest_level(), PARAMLOG_DEBUG);
    set("level", "warn");
    ck_assert_int_eq(paramlog_set_default("level", "off"), 0);
    ck_assert_int_eq(conv_lowest_level(), PARAMLOG_WARN);
}
END_TEST

START_TEST(a_product_that_ships_silent_leaves_no_file)
{
    setenv("PARAMLOG_LEVEL", "", 1);
    ck_assert_int_eq(paramlog_set_default("level", "off"), 0);
    ck_assert_int_eq(conv_lowest_level(), 6);
    ck_assert_ptr_null(fopen(LOG_FILE, "r"));
}
END_TEST

START_TEST(no_word_for_off_is_taken_for_a_path)
{
    static const char *const words[] = {"off", "None", "0", "no", "FALSE"};
    const paramlog_tensor t = {.info = {.dtype = PARAMLOG_U8}, .data = "a"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        set("output2", words[i]);
        set("dump_dir", words[i]);
        PARAMLOG_DUMP(t);
        ck_assert_ptr_nonnull(strstr(new_fields(), " t.max=97 "));
        ck_assert_int_eq(access(words[i], F_OK), -1);
    }
}
END_TEST

START_TEST(constant_fields_come_before_the_arguments_and_keep_their_keys)
{
    const int rank = 4;
    set("fields", " model=resnet\nrank=3\t note=\"two words\" id=007");
    PARAMLOG(rank);
    assert_logged("logger=graph model=resnet rank=3 note=\"two words\" id=\"007\" arg.rank=4");
    set("format", "json");
    PARAMLOG(rank);
    ck_assert_ptr_nonnull(strstr(new_lines(), ",\"model\":\"resnet\",\"rank\":3,\"note\":\"two "
                                              "words\",\"id\":\"007\",\"args\":{\"arg.rank\":4}}"));
}
END_TEST

START_TEST(a_wrong_value_warns_once_with_the_valid_ones_and_changes_nothing)
{
    keep_warnings();
    set("level", "warn");
    ck_assert_int_eq(paramlog_set("level", "lo\nud"), -EINVAL);
    ck_assert_int_eq(paramlog_set("level", "lo\nud"), -EINVAL);
    ck_assert_str_eq(file_text("warnings"), "paramlog: ignoring level=lo\\nud. Valid values: "
                                            "trace, debug, info, warn, error, off\n");
    ck_assert_int_eq(conv_lowest_level(), PARAMLOG_WARN);
}
END_TEST

START_TEST(each_kind_of_wrong_setting_is_refused)
{
    static char long_text[9000];
    static const char *const wrong[][2] = {
        {"levle", "info"},     {"mode", "fast"},       {"format", "xml"},
        {"overflow", ""},      {"filter", "conv=off"}, {"filter", "func:conv"},
        {"filter", long_text}, {"fields", "a"},        {"fields", "a=1 a=2"},
        {"fields", "pid=1"},   {"fields", "a=\"b"},    {"fields", long_text},
        {"output", ""},        {"output", "%q"},       {"output", "%e{NO_SUCH_VARIABLE}"},
        {"output", "%e{"},     {"output", long_text},  {"level", NULL},
        {NULL, "info"},        {"fields", "a=1,b=2"},  {"fields", "dropped=1"}};
    memset(long_text, 'a', sizeof long_text - 1);
    long_text[1] = '=';
    keep_warnings();
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        ck_assert_msg(paramlog_set(wrong[i][0], wrong[i][1]) == -EINVAL, "case %zu", i);
    }
    ck_assert_int_eq(paramlog_set("output", "no/such/directory"), -ENOENT);
    PARAMLOG(1);
    assert_logged("logger=graph 1=1");
}
END_TEST

START_TEST(a_wrong_environment_warns_and_logging_goes_on_to_stderr)
{
    keep_warnings();
    setenv("PARAMLOG_OUTPUT", "no/such/file", 1);
    setenv("PARAMLOG_FORMAT", "xml", 1);
    setenv("PARAMLOG_LEVLE", "debug", 1);
    PARAMLOG(1);
    PARAMLOG(2);
    paramlog_flush();
    const char *text = file_text("warnings");
    const char *path = strstr(text, "no/such/file: No such file or directory");
    ck_assert(path && !strstr(path + 1, "no/such/file"));
    ck_assert_ptr_nonnull(strstr(text, "format=xml. Valid values: logfmt, json"));
    ck_assert_ptr_nonnull(strstr(text, "PARAMLOG_LEVLE. Valid keys: level, "));
    ck_assert(strstr(text, " 1=1\n") && strstr(text, " 2=2\n"));
}
END_TEST

SUITE("settings", the_level_is_info_and_can_change_after_a_site_has_run,
      the_last_rule_that_matches_wins, a_level_that_no_output_takes_is_not_evaluated,
      a_default_yields_to_the_environment_and_to_the_program,
      a_product_that_ships_silent_leaves_no_file, no_word_for_off_is_taken_for_a_path,
      constant_fields_come_before_the_arguments_and_keep_their_keys,
      a_wrong_value_warns_once_with_the_valid_ones_and_changes_nothing,
      each_kind_of_wrong_setting_is_refused,
      a_wrong_environment_warns_and_logging_goes_on_to_stderr)
