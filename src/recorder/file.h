/* Makes a recorder's file and keeps a few earlier ones, those of crashes above all. */
#ifndef PLG_RECORDER_FILE_H
#define PLG_RECORDER_FILE_H

#include "recorder/format.h"

/* Maps a new file of `size` bytes, with its header filled in, at `path`; or at path.pidN if a live
 * process has that. `path` has PLG_PATH_ROOM bytes, and is left holding the name that was used.
 * Returns 0 or an errno value: EEXIST if another kind of file is in the way. Needs the registry
 * lock. */
int plg_create_recorder_file(char *path, size_t size, struct plg_file_header **header);

#endif
