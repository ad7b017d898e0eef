/* A timer interrupts a program that logs, at any instruction, and logs too. Every call must give a
 * whole line or be counted. This needs the board of examples/cortex-m. */
#include "expect.h"

#include <paramlog/values.h>
#include <stdlib.h>

#define SYSTICK ((volatile uint32_t *)0xe000e010)
enum { CONTROL, RELOAD, ROUNDS = 200 };

static volatile uint32_t calls_in_handler;
static uint32_t lines_of_main, lines_of_handler, dropped, damaged;

static uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 12;
}

static void log_pair(const char *from, uint32_t n)
{
    const uint32_t triple = 3 * n;
    PARAMLOG(from, n, triple);
}

void on_tick(void);
void on_tick(void)
{
    static uint32_t state;
    SYSTICK[RELOAD] = 200 + next_random(&state) % 3000;
    log_pair("handler", calls_in_handler++);
}

static uint32_t number_after(const char *line, const char *key)
{
    const char *at = strstr(line, key);
    return at ? (uint32_t)strtoul(at + strlen(key), NULL, 10) : UINT32_MAX;
}

static void count_line(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user;
    damaged += strncmp(line, "ts=", 3) != 0 || strlen(line) != length;
    if (level == PARAMLOG_WARN) {
        dropped += number_after(line, " msg=\"lines were dropped\" dropped=");
    } else if (strstr(line, " func=log_pair ")) {
        damaged += number_after(line, " triple=") != 3 * number_after(line, " n=");
        lines_of_handler += strstr(line, " from=handler ") != NULL;
        lines_of_main += strstr(line, " from=main ") != NULL;
    } else {
        lines_of_main += strstr(line, " span_depth=0") || strstr(line, " t.mean=2 t.std=1 ");
    }
}

int main(void)
{
    static const float data[] = {1, 3};
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {2}, .dtype = PARAMLOG_F32},
                               .data = data};
    uint32_t state = 1;
    paramlog_set_callback(count_line, NULL);
    SYSTICK[RELOAD] = 1000;
    SYSTICK[CONTROL] = 7;
    for (uint32_t i = 0; i < ROUNDS; i++) {
        PARAMLOG_SCOPE(i);
        log_pair("main", i);
        PARAMLOG_STATS(t);
        for (volatile uint32_t idle = next_random(&state) % 30000; idle > 0; idle--) {
        }
    }
    SYSTICK[CONTROL] = 0;
    paramlog_flush();
    EXPECT(damaged == 0 && lines_of_main == 4 * ROUNDS);
    EXPECT(lines_of_handler + dropped == calls_in_handler);
    EXPECT(lines_of_handler > 100 && dropped > 100);
    return verdict();
}
