/* A dump's file. It gets its name only when it is whole, and the room that it takes on the
 * disk counts against a budget that all threads share. */
#ifndef PLG_DUMP_FILE_H
#define PLG_DUMP_FILE_H

#include "os/sizes.h"

#include <stdbool.h>
#include <stdint.h>

/* The directory, and room for the names that a dump adds. */
#define PLG_DUMP_PATH_ROOM (PLG_PATH_ROOM + 512)
/* In the place of an errno value. */
#define PLG_OVER_BUDGET (-1)

struct plg_dump_file {
    int descriptor;
    int error; /* the first; nothing is written after it */
    int64_t budget;
    int64_t charged, written;
    size_t buffered;
    char temporary[PLG_DUMP_PATH_ROOM];
    unsigned char buffer[65536];
};

/* Makes the directories that are missing. `size` is the least that the file will cost. */
void plg_create_file(struct plg_dump_file *file, const char *path, int64_t size, int64_t budget);
/* At most a buffer at a time. */
void plg_append_to_file(struct plg_dump_file *file, const void *data, size_t size);
/* Returns 0, or the error after which nothing is left of the file. */
int plg_finish_file(struct plg_dump_file *file, const char *path);
/* Counts a directory that was made for such files. Returns 0 or PLG_OVER_BUDGET. */
int plg_charge_directory(const char *path, int64_t budget);
/* For finished files that have been removed again. */
void plg_refund_budget(int64_t size);

#endif
