/* A copy of a flight recorder's file. */
#ifndef PLG_TOOL_RECOVER_SNAPSHOT_H
#define PLG_TOOL_RECOVER_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>

/* The whole of a file, in memory from malloc. If a process is writing to it, each block
 * is as it stood at some moment. Exits if it cannot be read. */
struct plg_snapshot {
    unsigned char *bytes;
    size_t size;
    bool live;
};
struct plg_snapshot plg_take_snapshot(const char *path);

#endif
