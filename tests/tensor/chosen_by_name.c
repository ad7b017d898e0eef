/* The filter rule tensor:. */
#include "support/support.h"

#include <paramlog/values.h>
#include <string.h>

static int evaluations, reads;

static int count_read(void *user, int64_t first, int64_t count, float *out)
{
    (void)user;
    (void)first;
    (void)count;
    *out = 1;
    reads++;
    return 0;
}

static paramlog_tensor named(const char *name)
{
    evaluations++;
    return (paramlog_tensor){.name = name, .read = count_read};
}

/* A letter for each tensor that gets a line at this level: the first of its name, or - for none. */
static const char *chosen(const char *filter, int level)
{
    static const char *const names[] = {"attn-0", "ffn-0", "gate-1", NULL};
    static char letters[5];
    size_t count = 0;
    ck_assert_int_eq(paramlog_set("filter", filter), 0);
    evaluations = reads = 0;
    for (size_t i = 0; i < 4; i++) {
        PARAMLOG_STATS_AT(level, named(names[i]));
        if (*new_lines()) {
            letters[count++] = *(names[i] ? names[i] : "-");
        }
    }
    ck_assert_int_eq(reads, (int)count);
    letters[count] = '\0';
    return letters;
}

START_TEST(the_last_rule_that_matches_gives_the_level)
{
    ck_assert_str_eq(chosen("", PARAMLOG_INFO), "afg-");
    ck_assert_str_eq(chosen("tensor:*=off,tensor:ffn*=info", PARAMLOG_INFO), "f");
    ck_assert_str_eq(chosen("tensor:*-0=off", PARAMLOG_ERROR + 300), "g-");
    ck_assert_str_eq(chosen("tensor:=warn", PARAMLOG_INFO), "afg");
    ck_assert_str_eq(chosen(" Tensor : ?*t*-? = debug", PARAMLOG_DEBUG), "ag");
    ck_assert_str_eq(chosen("func:chosen=off,tensor:gate*=info", PARAMLOG_INFO), "g");
    ck_assert_str_eq(chosen("tensor:gate*=off,func:chosen=info", PARAMLOG_INFO), "afg-");
}
END_TEST

START_TEST(a_call_that_no_name_can_pass_evaluates_nothing)
{
    const char *const filters[] = {"tensor:*=off", "tensor:ffn*=trace,func:*=off",
                                   "tensor:ffn*=info"};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        ck_assert_str_eq(chosen(filters[i], PARAMLOG_DEBUG), "");
        ck_assert_int_eq(evaluations, 0);
    }
}
END_TEST

START_TEST(it_governs_grids_and_dumps_and_no_other_call)
{
    paramlog_set("filter", "tensor:*=trace,tensor:attn*=off");
    const paramlog_tensor t = named("attn-0");
    PARAMLOG_GRID(t);
    PARAMLOG_DUMP(t);
    PARAMLOG_AT(PARAMLOG_DEBUG, t);
    assert_nothing_logged();
    PARAMLOG(t);
    ck_assert_ptr_nonnull(strstr(new_fields(), "t.name=attn-0"));
}
END_TEST

SUITE("chosen_by_name", the_last_rule_that_matches_gives_the_level,
      a_call_that_no_name_can_pass_evaluates_nothing, it_governs_grids_and_dumps_and_no_other_call)
