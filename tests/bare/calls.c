/* Each macro and setting, the hooks, and calls that find the library in use. */
#include "expect.h"

#include <errno.h>
#include <paramlog/values.h>

#define MS UINT64_C(1000000)

static uint64_t now;
static uint32_t task = 1;

uint64_t paramlog_clock_ns(void)
{
    return now;
}

uint32_t paramlog_task_id(void)
{
    return task;
}

/* The only call that is ever in the way is this task's own, so to wait would be to hang. */
int paramlog_task_wait(void)
{
    EXPECT(!"a wait");
    return 0;
}

enum access { READ = 1, WRITE = 2 };
#define PARAMLOG_FLAGS enum access, READ, WRITE
#include <paramlog/describe.h>

static const float data[] = {1, 3};
static const paramlog_tensor pair = {
    .info = {.rank = 1, .shape = {2}, .dtype = PARAMLOG_F32}, .name = "pair", .data = data};

static void log_number(int n)
{
    PARAMLOG(n);
}

static void hooks_give_time_and_task(void)
{
    now = 86400000 * MS + 5;
    task = UINT32_MAX;
    errno = ERANGE;
    log_number(1);
    EXPECT(errno == ERANGE);
    EXPECT(has("ts=1970-01-02T00:00:00.000000005Z level=info pid=1 tid=4294967295 func=log_num"));
    EXPECT_LINES(" n=1");
    task = 1;
}

static void wrappers_and_text(void)
{
    const enum access mode = READ | WRITE | 0x40;
    const uint8_t bytes[] = {0xde, 0xad};
    const uint32_t address = 0x1f;
    PARAMLOG(mode, PARAMLOG_HEX(address), PARAMLOG_HEX(PARAMLOG_ARRAY(bytes, 2)));
    EXPECT_LINES(" mode=READ|WRITE|0x40 address=0x1f bytes=dead");

    char text[6];
    EXPECT(paramlog_to_string(text, sizeof text, mode) == 15 && strcmp(text, "READ|") == 0);
}

static void hot_loops(void)
{
    for (int i = 0; i < 5; i++, now += 400 * MS) {
        const int odd = i % 2;
        PARAMLOG_ONCE(PARAMLOG_INFO, PARAMLOG_NAMED("once", i));
        PARAMLOG_EVERY(PARAMLOG_INFO, 4, PARAMLOG_NAMED("every", i));
        PARAMLOG_EVERY_MS(PARAMLOG_INFO, 1000, PARAMLOG_NAMED("due", i));
        PARAMLOG_IF_NEW(PARAMLOG_INFO, odd);
    }
    EXPECT_LINES("once=0", "every=0", "due=0", "odd=0", "odd=1", "due=3", "every=4");
}

static void each_task_has_its_own_depth(void)
{
    {
        PARAMLOG_SCOPE();
        task = 2;
        {
            PARAMLOG_SCOPE();
            now += 7;
        }
        task = 1;
        PARAMLOG_SCOPE();
    }
    EXPECT_LINES("span_id=1 span_depth=0", "span_id=2 span_depth=0",
                 "span_id=2 span_depth=0 duration_ns=7", "span_id=3 span_depth=1",
                 "span_id=3 span_depth=1 duration_ns=0", "span_id=1 span_depth=0 duration_ns=7");
}

static void settings_reach_a_site_that_has_logged(void)
{
    EXPECT(paramlog_set("level", "warn") == 0 && paramlog_set_default("level", "trace") == 0);
    log_number(1);
    EXPECT_NO_LINE();
    EXPECT(paramlog_set("filter", "func:log_*=info") == 0);
    log_number(2);
    EXPECT(has(" caller=calls.c:"));
    EXPECT_LINES(" n=2");
    EXPECT(paramlog_set("caller", "path") == 0 && paramlog_set("fields", "board=a1") == 0);
    log_number(3);
    EXPECT(has(" caller=" __FILE__ ":"));
    EXPECT_LINES(" board=a1 n=3");
    EXPECT(paramlog_set("caller", "name") == 0 && paramlog_set("fields", "") == 0);

    EXPECT(paramlog_set("level", "info") == 0 && paramlog_set("filter", "tensor:pair=off") == 0);
    PARAMLOG_STATS(pair);
    EXPECT_NO_LINE();
    EXPECT(paramlog_set("filter", "") == 0);
    PARAMLOG_DUMP(pair);
    EXPECT(has(" pair.min=1 pair.max=3 pair.mean=2 pair.std=1 ") && !has("pair.file"));
    EXPECT_LINES("");

    EXPECT(paramlog_set("output", "none") == 0);
    log_number(4);
    EXPECT(paramlog_set("output", "callback") == 0);
    EXPECT_NO_LINE();
}

static void what_the_system_lacks_is_refused(void)
{
    static const char *const cases[][3] = {
        {"mode", "async", "mode=async: this system has no threads"},
        {"mode", "recorder", "this system cannot map a file"},
        {"output", "app.log", "this system has no files"},
        {"dump_dir", "dumps", "this system has no files"},
        {"output2", "stdout", "this system has one output"},
        {"pointers", "check", "which memory is readable"},
        {"format", "pretty", "give the lines to paramlog show"},
        {"grid_size", "17", "Valid values: 2 to 16"},
        {"colour", "on", "the unknown setting colour"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        EXPECT(paramlog_set(cases[i][0], cases[i][1]) == -EINVAL);
        log_number(1);
        EXPECT_LINES(cases[i][2], " n=1");
    }
}

/* The first time, does what an interrupt might while a line is sent. */
static void keep_and_log(void *user, paramlog_level level, const char *line, size_t length)
{
    if (!kept[0]) {
        char text[4] = "old";
        log_number(0);
        PARAMLOG_PRINTF(PARAMLOG_INFO, "%d", 0);
        PARAMLOG_STATS(pair);
        EXPECT(paramlog_set("level", "off") == -EDEADLK);
        EXPECT(paramlog_to_string(text, sizeof text, length) < 0 && !text[0]);
    }
    keep_line(user, level, line, length);
}

static void a_call_inside_a_call_is_counted(void)
{
    paramlog_set_callback(keep_and_log, NULL);
    log_number(1);
    EXPECT_LINES(" n=1", " msg=\"lines were dropped\" dropped=3");
    paramlog_set_callback(keep_line, NULL);
}

static const void *log_and_map(void *user)
{
    (void)user;
    log_number(1);
    PARAMLOG_STATS(pair);
    return data;
}

static void only_a_second_tensor_is_dropped_while_one_is_read(void)
{
    paramlog_tensor mapped = pair;
    mapped.map = log_and_map;
    PARAMLOG_STATS(mapped);
    EXPECT(has(" mapped.mean=2 "));
    EXPECT_LINES(" n=1", "", " dropped=1");
}

static int halve(float *y, int *count)
{
    y[0] = y[1] = 0.5f;
    return *count = 2;
}

static void outputs_are_on_the_exit(void)
{
    float y[2];
    int count;
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(pair), PARAMLOG_OUT(PARAMLOG_TENSOR(y, 2)));
        PARAMLOG_CALL(halve, PARAMLOG_OUT(PARAMLOG_TENSOR(y, 2)), PARAMLOG_OUT(&count));
    }
    EXPECT(has(" result=2 duration_ns=0 y.shape=2 ") && !has("truncated"));
    EXPECT(has(" pair.mean=2 ") && has(" y.name=y y.min=0.5 y.max=0.5 "));
    EXPECT_LINES(" span_depth=0", " span_depth=1", " count=2", "");
}

int main(void)
{
    paramlog_set_callback(keep_line, NULL);
    hooks_give_time_and_task();
    wrappers_and_text();
    hot_loops();
    each_task_has_its_own_depth();
    settings_reach_a_site_that_has_logged();
    what_the_system_lacks_is_refused();
    a_call_inside_a_call_is_counted();
    only_a_second_tensor_is_dropped_while_one_is_read();
    outputs_are_on_the_exit();
    paramlog_set_callback(NULL, NULL);
    PARAMLOG_MSG(PARAMLOG_INFO, "no callback"); /* the script looks for this on stderr */
    return verdict();
}
