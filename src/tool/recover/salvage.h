/* Finds the records in a flight recorder's file. Nothing in it is trusted. */
#ifndef PLG_TOOL_RECOVER_SALVAGE_H
#define PLG_TOOL_RECOVER_SALVAGE_H

#include "record/stamp.h"
#include "recorder/format.h"
#include "tool/base/memory.h"
#include "tool/recover/definitions.h"

#include <stddef.h>
#include <stdint.h>

struct plg_salvaged {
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

struct plg_salvage {
    enum { PLG_FILE_GOOD, PLG_FILE_NO_HEADER, PLG_FILE_FOREIGN, PLG_FILE_NEWER } state;
    struct plg_file_header header; /* zero unless it is good or newer */
    struct plg_definitions definitions;
    struct PLG_LIST(struct plg_salvaged); /* in order of time, each with a layout */
    struct PLG_LIST(struct plg_unfinished_call) unfinished;
    uint64_t overwritten;
    uint64_t undefined; /* records whose layout is lost */
    uint64_t damaged;   /* blocks and definitions */
    uint64_t missing_bytes;
    size_t appended_at; /* where bytes that are no part of the file start, or 0 */
};

/* `bytes` is aligned to 8, and must outlive the result. */
struct plg_salvage plg_salvage_file(const unsigned char *bytes, size_t size);
void plg_free_salvage(struct plg_salvage *salvage);

#endif
