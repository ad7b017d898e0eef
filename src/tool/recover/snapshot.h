/* A copy of a flight recorder's file. */
#ifndef PLG_TOOL_RECOVER_SNAPSHOT_H
#define PLG_TOOL_RECOVER_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>

/* A copy of a whole file, whose `bytes` the caller frees. If a process is writing to the file, each
 * block is as it was at some moment. plg_take_snapshot exits if the file cannot be read. */
struct plg_snapshot {
    unsigned char *bytes;
    size_t size;
    bool live;
};
struct plg_snapshot plg_take_snapshot(const char *path);

#endif
