/* A record as one line of text. Nothing here uses stdio, the locale or the allocator, so it serves
 * every mode, signal handlers and the tool. */
#ifndef PLG_LINE_H
#define PLG_LINE_H

#include "record/constants.h"
#include "record/stamp.h"
#include "render/walk.h"

/* A line with its newline is shorter than PLG_LINE_MAX, but making it takes PLG_LINE_ROOM. */
#define PLG_LINE_MAX PLG_FULL_OR_SMALL(32768, PARAMLOG_MAX_LINE)
#define PLG_LINE_ROOM (PLG_LINE_MAX + PLG_WALK_OVERSHOOT)

#define PLG_ORIGINS PLG_FULL_OR_SMALL(8, 1)

/* Set the first three, and zero the rest. */
struct plg_renderer {
    uint32_t pid;
    const struct plg_constants *constants; /* may be NULL */
    struct plg_templates *templates;       /* may be NULL */
    uint64_t second;                       /* plus one, that `date` shows */
    char date[24];
    /* The text from the end of the time to the thread's id, for each style and the last lines. */
    struct plg_origin {
        uint64_t thread;
        int level;
        uint32_t length;
        char text[56 + PLG_TEXT_SLACK + 40];
    } origins[2][PLG_ORIGINS];
    struct plg_walk walk;
};

/* Must follow a change of the pid or the constants, or a render that was cut off. */
void plg_refresh_renderer(struct plg_renderer *renderer);

/* "trace" to "error"; "unknown" for any other number. */
const char *plg_level_name(int level);

/* Writes logfmt or JSON with its newline, and returns the end. */
char *plg_put_line(struct plg_renderer *renderer, char *out, const struct plg_layout *layout,
                   const struct plg_record *record, struct plg_stamp stamp, enum plg_style style);

/* Writes the first value alone, as paramlog_to_string gives it, with no NUL. */
char *plg_put_value(struct plg_walk *walk, char *out, const struct plg_layout *layout,
                    const struct plg_record *record);

#endif
