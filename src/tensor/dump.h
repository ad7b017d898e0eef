/* Names and writes the files of PARAMLOG_DUMP. */
#ifndef PLG_DUMP_H
#define PLG_DUMP_H

#include "settings/settings.h"
#include "tensor/dump_file.h"
#include "tensor/report.h"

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

#endif
