#include "tool/base/progress.h"

#include "os/tool.h"

#include <inttypes.h>
#include <stdio.h>

#define FIRST_MS 500
#define EVERY_MS 200

static uint64_t expected, done;
static bool shown;

void plg_expect_bytes(uint64_t count)
{
    expected += count;
}

void plg_hide_progress(void)
{
    if (shown) {
        fputs("\r\033[K", stderr);
        shown = false;
    }
}

void plg_count_bytes(uint64_t count)
{
    static int64_t due;
    const int64_t now = plg_tool_milliseconds();
    due = done ? due : now + FIRST_MS;
    done += count;
    if (now < due) {
        return;
    }
    due = now + EVERY_MS;
    if (plg_tool_owns_terminal()) {
        fprintf(stderr, "\r\033[Kread %" PRIu64 " MB", done / 1000000);
        if (expected >= done) {
            fprintf(stderr, " of %" PRIu64 " (%" PRIu64 "%%)", expected / 1000000,
                    done * 100 / expected);
        }
        fputc('\r', stderr);
        shown = true;
    }
}
