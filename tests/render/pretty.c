/* format=pretty, and the function behind it. */
#include "render/pretty.h"
#include "support/support.h"

#include <fcntl.h>
#include <locale.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

static char page[PLG_PRETTY_ROOM + 1];

static const char *pretty_of(struct plg_slice line, bool colour)
{
    const char *end = plg_put_pretty(page, line, colour);
    ck_assert_uint_le((size_t)(end - page), PLG_PRETTY_ROOM);
    page[end - page] = '\0';
    return page;
}
#define assert_pretty(line, expected)                                                              \
    ck_assert_str_eq(pretty_of(plg_slice_of(line), false), expected)

START_TEST(dotted_keys_become_a_tree)
{
    assert_pretty(
        "ts=T level=warn pid=1 tid=2 func=f caller=a.c:7 logger=g msg=\"a b\" "
        "in.shape=1x3 in.q.scale=0.5 in.dtype=f32 input.0.x=1 input.1.x=2 n=3 s=\"\\\" =\"\n",
        "T warn f a.c:7 \"a b\" logger=g pid=1 tid=2\n"
        "  in\n    shape = 1x3\n    q\n      scale = 0.5\n    dtype = f32\n"
        "  input\n    0\n      x = 1\n    1\n      x = 2\n"
        "  n = 3\n  s = \"\\\" =\"\n");
}
END_TEST

START_TEST(an_expression_stays_in_one_piece)
{
    assert_pretty("ts=T x*0.5=1 1.5=2 f(a.b).w=3 a.=4",
                  "T\n  x*0.5 = 1\n  1.5   = 2\n  f(a.b)\n    w = 3\n  a. = 4\n");
}
END_TEST

START_TEST(scopes_are_indented_by_their_depth)
{
    assert_pretty("ts=T func=f event=enter call=g span_id=9 span_depth=2 n=1",
                  "| | T f enter g span_id=9 span_depth=2\n      n = 1\n");
}
END_TEST

START_TEST(rows_of_a_grid_take_one_line_each_and_stay_aligned)
{
    static const int8_t data[22] = {[18] = 1, -20, 100, 4};
    const paramlog_tensor t = {.info = {.rank = 2, .shape = {11, 2}, .dtype = PARAMLOG_S8},
                               .data = data};
    const int step = 7;
    char expected[256];
    ck_assert(paramlog_set("format", "pretty") == 0 && paramlog_set("fields", "run=2") == 0);
    PARAMLOG_GRID(t, step);
    snprintf(expected, sizeof expected,
             "\nt[0,0,9]         |    1  -20  | tid=%d run=2 step=7"
             "\nt[0,0,10]        |  100    4  | tid=%d run=2 step=7\n",
             getpid(), getpid());
    ck_assert_pstr_eq(strstr(new_lines(), "\nt[0,0,9]"), expected);
}
END_TEST

START_TEST(fields_that_only_resemble_a_row_stay_a_tree)
{
    static const char *const lines[] = {"tid=1 t.batch=0 t.channel=0 t.y=0 t.row=3",
                                        "tid=1 t.batch=0 t.channel=0 t.y=0 t.row=\"  3",
                                        "tid=1 t.batch=0 t.channel=0 u.y=0 t.row=\"  3\"",
                                        "tid=1 t.batch=0 t.channel=a t.y=0 t.row=\"  3\"",
                                        "tid=1 t.batch=0 t.channel=0 t.y=0 t.row"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        ck_assert_mem_eq(pretty_of(plg_slice_of(lines[i]), false), "tid=1\n  t\n    batch", 19);
    }
}
END_TEST

START_TEST(foreign_text_is_kept_and_escaped)
{
    assert_pretty("", "-\n");
    assert_pretty(" word \033[2J=\xff\xc2\x9b\n\n",
                  "-\n  word\n  \\u001b[2J = \\ufffd\\u009b\\n\n");
    assert_pretty("ts=1 ts=2", "1\n  ts = 2\n");
}
END_TEST

/* libc decodes the text. */
static void assert_safe(const char *text)
{
    mbstate_t state = {0};
    bool safe = text[0] != ' ' && text[0] != '\n' && text[strlen(text) - 1] == '\n';
    while (safe && *text) {
        wchar_t c = 0;
        const size_t length = mbrtowc(&c, text, 4, &state);
        safe = length <= 4 &&
               (c == '\n' ? text[1] == ' ' || !text[1] : c >= ' ' && (c < 0x7f || c >= 0xa0));
        text += safe ? length : 0;
    }
    ck_assert_msg(safe, "at: %.80s", text);
}

START_TEST(any_bytes_give_one_safe_record)
{
    static const char *const pieces[] = {" ",  "=",    ".",    "\"",   "\\", "a",   "1",
                                         "\n", "\033", "\xc2", "\x9b", "é",  "ts=", "span_depth="};
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    uint64_t seed = 4;
    for (int round = 0; round < 5000; round++) {
        char line[512], *end = line;
        for (uint64_t n = next_random(&seed) % 40; n; n--) {
            const uint64_t pick = next_random(&seed);
            end = plg_put(end, pieces[pick % (sizeof pieces / sizeof *pieces)]);
            *end = (char)(pick >> 32);
            end += pick >> 61 == 0;
        }
        assert_safe(pretty_of((struct plg_slice){line, (size_t)(end - line)}, false));
    }
}
END_TEST

START_TEST(a_tree_that_outgrows_the_room_says_so)
{
    static const char *const units[] = {"\001", "a.", "a=1 ", "a.b=1 c.d=\xff "};
    static char line[PLG_PRETTY_ROOM + 16];
    for (size_t i = 0; i < 2 * sizeof units / sizeof *units; i++) {
        char *end = line;
        while (end < line + PLG_PRETTY_ROOM) {
            end = plg_put(end, units[i / 2]);
        }
        const char *text = pretty_of((struct plg_slice){line, (size_t)(end - line)}, i % 2);
        ck_assert_str_eq(text + strlen(text) - 23, "...\n  truncated = true\n");
    }
}
END_TEST

START_TEST(a_file_gets_every_record_without_colour)
{
    ck_assert_int_eq(paramlog_set("format", "Pretty"), 0);
    for (int i = 0; i < 5000; i++) {
        PARAMLOG(i);
    }
    const char *text = new_lines();
    for (int i = 0; i < 5000; i++) {
        char expected[32];
        const size_t length = (size_t)snprintf(expected, sizeof expected, "\n  i = %d\n", i);
        text += strcspn(text, "\033\n");
        ck_assert_mem_eq(text, expected, length);
        text += length;
    }
    ck_assert_str_eq(text, "");
}
END_TEST

static const char *logged_to_a_terminal(void)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    ck_assert(paramlog_set("output", ptsname(terminal)) == 0 &&
              paramlog_set("format", "pretty") == 0);
    const int n = 42;
    PARAMLOG_AT(PARAMLOG_ERROR, n);
    paramlog_flush();
    for (size_t used = 0; !strstr(page, " = 42"); used++) {
        ck_assert_int_eq(read(terminal, page + used, 1), 1);
    }
    return page;
}

START_TEST(a_terminal_gets_colour)
{
    ck_assert(setenv("NO_COLOR", "", 1) == 0 && setenv("TERM", "xterm", 1) == 0);
    ck_assert_ptr_nonnull(strstr(logged_to_a_terminal(), " \033[1;31merror\033[0m "));
}
END_TEST

START_TEST(no_color_turns_it_off)
{
    ck_assert(setenv("NO_COLOR", "1", 1) == 0 && setenv("TERM", "xterm", 1) == 0);
    ck_assert_ptr_null(strchr(logged_to_a_terminal(), '\033'));
}
END_TEST

SUITE("pretty", dotted_keys_become_a_tree, an_expression_stays_in_one_piece,
      scopes_are_indented_by_their_depth, rows_of_a_grid_take_one_line_each_and_stay_aligned,
      fields_that_only_resemble_a_row_stay_a_tree, foreign_text_is_kept_and_escaped,
      any_bytes_give_one_safe_record, a_tree_that_outgrows_the_room_says_so,
      a_file_gets_every_record_without_colour, a_terminal_gets_colour, no_color_turns_it_off)
