/* The renderer's calendar against the C library's. */
#include "render/line.h"
#include "support/support.h"

#include <time.h>

START_TEST(dates_agree_with_gmtime)
{
    static struct plg_renderer renderer;
    static char line[PLG_LINE_ROOM];
    static const struct {
        struct plg_layout layout;
        char text[PLG_TEXT_SLACK];
    } empty;
    const uint64_t last_day = sizeof(time_t) == 4 ? 24000 : 50000; /* past 2100, no leap year */
    uint64_t seed = 1;
    for (uint64_t day = 0; day < last_day; day++) {
        const time_t second = (time_t)(day * 86400 + next_random(&seed) % 86400);
        const struct plg_record record = {plg_record_header(sizeof record, 3, 0), 0};
        const struct plg_stamp stamp = {(uint64_t)second * 1000000000 + 42, 1};
        char expected[64];
        struct tm date;
        const size_t length =
            strftime(expected, sizeof expected, "ts=%Y-%m-%dT%H:%M:%S.000000042Z ",
                     gmtime_r(&second, &date));
        plg_put_line(&renderer, line, &empty.layout, &record, stamp, PLG_STYLE_LOGFMT);
        if (memcmp(line, expected, length) != 0) {
            ck_abort_msg("expected %s, got %.40s", expected, line);
        }
    }
}
END_TEST

SUITE("dates", dates_agree_with_gmtime)
