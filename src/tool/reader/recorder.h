/* Reads the records in a flight recorder's file, and renders them as lines. Nothing in the file is
 * trusted. */
#ifndef PLG_TOOL_READER_RECORDER_H
#define PLG_TOOL_READER_RECORDER_H

#include "record/constants.h"
#include "record/layout.h"
#include "record/stamp.h"
#include "recorder/format.h"
#include "render/walk.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A copy of a whole file, whose `bytes` the caller frees. If a process is writing to the file, each
 * block is as it was at some moment. plg_take_snapshot exits if the file cannot be read. */
struct plg_snapshot {
    unsigned char *bytes;
    size_t size;
    bool live;
};
struct plg_snapshot plg_take_snapshot(const char *path);

/* Returns whether the text is valid UTF-8 with no control character. */
bool plg_is_printable(struct plg_slice text);

struct plg_definition {
    int what;
    uint32_t plan;
    uint64_t time;
    void *bytes; /* a plg_layout that is safe to render, or a plg_constants */
};

/* Layouts come first, by plan, and then the fields, by time. */
struct plg_definitions {
    struct PLG_LIST(struct plg_definition);
    char *partial;
    size_t partial_size;
};

struct plg_recovered_record {
    const struct plg_record *record;
    struct plg_stamp stamp;
    uint64_t missing_before; /* records of its ring that are gone, after others that are here */
    size_t order;
};

/* A call whose arguments a thread was still reading. */
struct plg_unfinished_call {
    const struct plg_layout *layout;
    uint64_t thread;
};

struct plg_recovery {
    enum { PLG_FILE_GOOD, PLG_FILE_NO_HEADER, PLG_FILE_FOREIGN, PLG_FILE_NEWER } state;
    struct plg_file_header header; /* zero unless it is good or newer */
    struct plg_definitions definitions;
    struct PLG_LIST(struct plg_recovered_record); /* in order of time, each with a layout */
    struct PLG_LIST(struct plg_unfinished_call) unfinished;
    uint64_t overwritten;
    uint64_t undefined; /* records whose layout is lost */
    uint64_t damaged;   /* blocks and definitions */
    uint64_t missing_bytes;
    size_t appended_at; /* where bytes that are no part of the file start, or 0 */
};

/* `bytes` is aligned to 8, and must outlive the result. */
struct plg_recovery plg_recover_records(const unsigned char *bytes, size_t size);
void plg_free_recovery(struct plg_recovery *recovery);

/* Passes each line, with its newline, to `emit`. */
void plg_render_recovery(const struct plg_recovery *recovery, enum plg_style style,
                         void (*emit)(struct plg_slice line));

#endif
