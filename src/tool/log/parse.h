/* The reader's stages: bytes to lines (lines.c), a line to an entry (record.c), and its formats. */
#ifndef PLG_LOG_PARSE_H
#define PLG_LOG_PARSE_H

#include "tool/log/log.h"

/* More than a line of the library's can hold. */
#define PLG_FIELDS_MAX 16384

struct plg_buffer {
    char *text;
    size_t length, room;
};

/* Makes room for `more` bytes, and returns where they go. */
char *plg_reserve(struct plg_buffer *buffer, size_t more);
void plg_append(struct plg_buffer *buffer, struct plg_slice text);
/* As plg_put_string writes it, and never cut. */
void plg_append_escaped(struct plg_buffer *buffer, struct plg_slice text, bool quoted);

static inline struct plg_slice plg_contents(const struct plg_buffer *buffer)
{
    return (struct plg_slice){buffer->text ? buffer->text : "", buffer->length};
}

/* The part of `text` from the first `part` on; empty if there is none. */
static inline struct plg_slice plg_find(struct plg_slice text, const char *part)
{
    const char *found = memmem(text.text, text.length, part, strlen(part));
    return plg_slice_from(text, found ? (size_t)(found - text.text) : text.length);
}

/* Starts all zero. The entry points into it, and into the line that it was given. */
struct plg_parser {
    struct plg_entry entry;
    struct plg_field *fields;
    size_t field_room;
    struct plg_buffer uncoloured, converted, unwrapped;
    struct plg_buffer pieces[2]; /* of a line that a container's runtime split: stdout, stderr */
};

/* What a line held; several of these, or none for a blank line or a piece of a longer one. */
enum {
    PLG_FOUND_ENTRY = 1,
    PLG_FOUND_DAMAGE = 2, /* a record that is cut or broken */
    PLG_FOUND_OTHER = 4,
    PLG_FOUND_UNREADABLE = 8 /* JSON, in a build without json-c */
};

/* `ended` tells whether a newline followed. */
unsigned plg_parse_line(struct plg_parser *parser, struct plg_slice line, bool ended);
void plg_free_parser(struct plg_parser *parser);

/* Whether `text` starts as our logfmt does. */
bool plg_starts_logfmt(struct plg_slice text);
/* Fills in the parser's entry. False unless all of `line` is one sound record. */
bool plg_split_logfmt(struct plg_parser *parser, struct plg_slice line);

/* Appends the logfmt of a JSON record. False unless all of `json` is one. */
bool plg_json_to_logfmt(struct plg_buffer *out, struct plg_slice json);

/* A line of Docker's json-file driver, or of journalctl -o json. */
struct plg_wrapper {
    bool from_stderr;
    bool continues;
};
/* Appends the text inside it. False if `json` is no such line. */
bool plg_unwrap_json(struct plg_buffer *out, struct plg_slice json, struct plg_wrapper *wrapper);

/* Whether a JSON array or a number under this logfmt key is a shape. */
bool plg_is_shape_key(struct plg_slice key);
bool plg_is_json_number(struct plg_slice text);

#endif
