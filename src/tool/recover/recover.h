/* Reads a flight recorder's file. Nothing in it is trusted. */
#ifndef PLG_RECOVER_H
#define PLG_RECOVER_H

#include "recorder/format.h"
#include "render/line.h"

/* snapshot.c: the whole of a file, in memory from malloc. If a process is writing to it, each block
 * is as it stood at some moment. Exits if it cannot be read. */
struct plg_snapshot {
    unsigned char *bytes;
    size_t size;
    bool live;
};
struct plg_snapshot plg_take_snapshot(const char *path);

/* definitions.c */
struct plg_definition {
    int what;
    uint32_t plan;
    uint64_t time;
    void *bytes; /* a plg_layout that is safe to render, or a plg_constants */
};

/* Layouts come first, by plan, and then the fields, by time. */
struct plg_definitions {
    struct plg_definition *items;
    size_t count;
    char *partial;
    size_t partial_size;
};

/* Takes the pieces in the order of their writing. False if this one shows damage. */
bool plg_add_piece(struct plg_definitions *definitions, const struct plg_record *record);
void plg_sort_definitions(struct plg_definitions *definitions);
const struct plg_layout *plg_find_layout(const struct plg_definitions *definitions, uint32_t plan);
const struct plg_constants *plg_find_fields(const struct plg_definitions *definitions,
                                            uint64_t time);
void plg_free_definitions(struct plg_definitions *definitions);

/* validate.c: whether the renderer can take these, and gives safe text. */
bool plg_is_valid_layout(const struct plg_layout *layout, size_t size);
bool plg_is_printable(struct plg_slice text);

/* salvage.c */
struct plg_salvaged {
    const struct plg_record *record;
    uint64_t missing_before; /* records of its ring that are gone, after others that are here */
    size_t order;
};

struct plg_salvage {
    enum { PLG_FILE_GOOD, PLG_FILE_HEADLESS, PLG_FILE_FOREIGN, PLG_FILE_NEWER } state;
    struct plg_file_header header; /* zero unless it is good or newer */
    struct plg_definitions definitions;
    struct plg_salvaged *records; /* in order of time, each with a layout */
    size_t count;
    uint64_t overwritten;
    uint64_t undefined; /* records whose layout is lost */
    uint64_t damaged;   /* blocks and definitions */
    uint64_t missing_bytes;
    size_t appended_at; /* where bytes that are no part of the file start, or 0 */
};

/* `bytes` is aligned to 8, and must outlive the result. */
struct plg_salvage plg_salvage_file(const unsigned char *bytes, size_t size);
void plg_free_salvage(struct plg_salvage *salvage);

/* print.c: passes each line, with its newline, to `emit`. */
void plg_print_salvage(const struct plg_salvage *salvage, enum plg_style style,
                       void (*emit)(struct plg_slice line));

#endif
