/* Makes a recorder's file and keeps a few earlier ones, those of crashes above all. */
#ifndef PLG_RECORDER_FILE_H
#define PLG_RECORDER_FILE_H

#include "recorder/format.h"

/* Maps a new file of `size` bytes, with its header filled in, at `path`; or at path.pidN if a live
 * process has that. `path` has PLG_PATH_ROOM bytes, and is left holding the name that was used.
 * Returns 0 or an errno value: EEXIST if another kind of file is in the way. Needs the registry
 * lock. */
int plg_create_recorder_file(char *path, size_t size, struct plg_file_header **header);

/* Cuts the unused blocks off the files that ended processes have left beside the last file made.
 * It is for a process that exits: its children's records are those of the run that someone may be
 * about to read. Needs the registry lock. */
void plg_trim_leftovers(void);

#endif
