/* Names and writes the files of PARAMLOG_DUMP. */
#ifndef PLG_DUMP_H
#define PLG_DUMP_H

#include "os/sizes.h"
#include "settings/settings.h"
#include "tensor/report.h"

#include <stdbool.h>
#include <stdint.h>

/* A dump's file. It gets its name only when it is whole, and the room that it takes on the
 * disk counts against a budget that all threads share. */

/* The directory, and room for the names that a dump adds. */
#define PLG_DUMP_PATH_ROOM (PLG_PATH_ROOM + 512)
/* In the place of an errno value. */
#define PLG_OVER_BUDGET (-1)

struct plg_dump_file {
    int descriptor;
    bool is_open;
    int error; /* the first; nothing is written after it */
    int64_t budget;
    int64_t charged, written;
    size_t buffered;
    char temporary[PLG_DUMP_PATH_ROOM];
    unsigned char buffer[65536];
};

struct plg_dump {
    struct plg_dump_settings settings;
    char path[PLG_DUMP_PATH_ROOM];
    char error[PLG_DUMP_PATH_ROOM + 256];
    struct plg_dump_file file;
};

/* Sets the report's file or its error, unless there is no dump_dir. `function` names the files of a
 * tensor that has no name. */
void plg_dump(struct plg_dump *dump, struct plg_reader *reader, const char *function,
              struct plg_report *report);
/* Removes the file that a call was writing when it was left by a jump, if there is one. */
void plg_abandon_dump(struct plg_dump *dump);

#endif
