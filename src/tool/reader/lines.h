/* The lines of one file or pipe, in a fixed amount of memory. */
#ifndef PLG_LOG_LINES_H
#define PLG_LOG_LINES_H

#include "text/slice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plg_lines {
    const char *path; /* NULL for standard input */
    int input;
    bool regular, follow;
    bool at_end;
    int error; /* the errno that ended it */
    char *buffer;
    size_t start, searched, end;
    uint64_t offset; /* of the next read */
    char magic[8];   /* the first bytes */

    /* Of the line last given. */
    uint64_t number;
    bool ended;    /* by a newline */
    bool too_long; /* so only its end was given */
};

enum plg_line_status { PLG_READY, PLG_WAITING, PLG_ENDED };

/* A failure sets `error`, and gives no lines. */
void plg_open_lines(struct plg_lines *lines, const char *path, bool follow);
/* Only when following is there PLG_WAITING. The line lasts until the next call. */
enum plg_line_status plg_next_line(struct plg_lines *lines, struct plg_slice *line);
void plg_close_lines(struct plg_lines *lines);

#endif
