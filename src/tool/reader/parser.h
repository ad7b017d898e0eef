/* Finds the record in a line of input, inside whatever other programs put around it. */
#ifndef PLG_TOOL_READER_PARSER_H
#define PLG_TOOL_READER_PARSER_H

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/record.h"

#include <stdbool.h>
#include <stdint.h>

/* The start of a line that a container's runtime split. */
struct plg_unfinished_line {
    uint64_t stream;
    struct plg_buffer text; /* empty if this one is free */
};
enum { PLG_UNFINISHED_MAX = 32 };

/* A parser starts as zeros. Its record points into it, and into the line that it was given. */
struct plg_parser {
    struct plg_record_builder builder;
    struct plg_buffer uncoloured, unwrapped, untimed;
    struct plg_unfinished_line unfinished[PLG_UNFINISHED_MAX];
};

/* These flags tell what a line held. A blank line, or a piece of a longer one, has none. */
enum {
    PLG_FOUND_RECORD = 1,
    PLG_FOUND_DAMAGE = 2, /* a record that is cut or broken */
    PLG_FOUND_OTHER = 4,
    PLG_FOUND_UNREADABLE = 8, /* JSON, in a build without yajl */
    PLG_FOUND_WITHHELD = 16   /* a message that journalctl left out */
};

/* `ended` tells whether a newline followed. */
unsigned plg_parse_line(struct plg_parser *p, struct plg_slice line, bool ended);
bool plg_has_unfinished_line(const struct plg_parser *p);
void plg_free_parser(struct plg_parser *p);

#endif
