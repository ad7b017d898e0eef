/* What passes a limit of src/os/none/limits.h is cut visibly. These are its defaults. */
#include "expect.h"

#include <errno.h>
#include <paramlog/lstm.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>

enum { LINE = 1792, VALUE_BYTES = 1024, SETTING = 96, SEEN = 16, TASKS = 8 };

static uint32_t task = 1;

uint32_t paramlog_task_id(void)
{
    return task;
}

static char long_text[2 * LINE];

static const char *repeated(char c, size_t count)
{
    return (const char *)memset(long_text + sizeof long_text - 1 - count, c, count);
}

/* Returns whether the one new line is cut. If it is not, it has its last value. */
static bool is_whole_or_marked(void)
{
    const bool json = kept[0] == '{', is_cut = has("truncated");
    EXPECT(strlen(kept) < LINE);
    EXPECT_LINES(is_cut ? (json ? ",\"truncated\":true}" : " truncated=true")
                        : (json ? "\"last\":7}}" : " last=7"));
    return is_cut;
}

static void values_and_lines_of_every_length(void)
{
    const int last = 7;
    int cut = 0, whole = 0;
    for (size_t length = 0; length < VALUE_BYTES + 50; length++) {
        /* The first fills the record. The second takes 6 bytes of a line for each of its own. */
        const char *text = repeated('a', length);
        PARAMLOG(text, last);
        is_whole_or_marked() ? cut++ : whole++;
        text = repeated('\1', length / 2);
        PARAMLOG(text, last);
        is_whole_or_marked() ? cut++ : whole++;
    }
    EXPECT(whole > 1400 && cut > 500);

    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s", repeated('a', sizeof long_text - 1));
    EXPECT(has("aaa...\"") && is_whole_or_marked());
}

static void a_call_with_too_many_fields_loses_its_last_arguments(void)
{
    const int first = 1;
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {2}, .dtype = PARAMLOG_U8}};
    const paramlog_lstm_params lstm = {0};
    const paramlog_conv2d_info conv = PARAMLOG_CONV2D_INFO_DEFAULT;
    PARAMLOG(first, &t, lstm, conv);
    EXPECT(has(" first=1 ") && has("t.shape=2 ") && !has("conv."));
    EXPECT_LINES("raise PARAMLOG_MAX_FIELDS, _ENUMERATORS or _NAME_BYTES", " truncated=true");
}

static void a_long_setting_is_refused(void)
{
    char value[SETTING + 16];
    snprintf(value, sizeof value, "func:%s=off", repeated('a', SETTING));
    EXPECT(paramlog_set("filter", value) == -EINVAL && has("ignoring filter="));
    EXPECT_LINES("");
    snprintf(value, sizeof value, "a=%s", repeated('a', SETTING));
    EXPECT(paramlog_set("fields", value) == -EINVAL && has("ignoring fields="));
    EXPECT_LINES("");
}

static void a_value_that_is_not_remembered_is_logged_again(void)
{
    for (int i = 0; i < 2 * (SEEN + 1); i++) {
        const int value = i % (SEEN + 1);
        PARAMLOG_IF_NEW(PARAMLOG_INFO, value);
        EXPECT_LINES(i <= SEEN || value == SEEN ? "" : NULL);
    }
}

static void enter_tasks_from(uint32_t first)
{
    kept[0] = '\0';
    task = first;
    PARAMLOG_SCOPE();
    EXPECT(has("raise PARAMLOG_MAX_TASKS") == (first > TASKS));
    if (first <= TASKS) {
        enter_tasks_from(first + 1);
    }
    task = first;
}

int main(void)
{
    paramlog_set_callback(keep_line, NULL);
    values_and_lines_of_every_length();
    paramlog_set("format", "json");
    values_and_lines_of_every_length();
    paramlog_set("format", "logfmt");
    a_call_with_too_many_fields_loses_its_last_arguments();
    a_long_setting_is_refused();
    a_value_that_is_not_remembered_is_logged_again();
    enter_tasks_from(1);
    return verdict();
}
