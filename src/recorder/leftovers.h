/* The files that ended processes have left at PATH.pidN. Each child of a recording process makes
 * one, so without this they would fill the disk. These need the registry lock. */
#ifndef PLG_LEFTOVERS_H
#define PLG_LEFTOVERS_H

#include <stdint.h>

#define PLG_PID_SUFFIX ".pid"

/* Cuts the blocks that were never used off each file. Then it deletes files until the rest are few
 * and fit in `room` bytes: clean runs before crashed ones, and older before newer. */
void plg_sweep_leftovers(const char *path, uint64_t room);

/* Only cuts, at the path of the last sweep if there was one. For a process that exits: its
 * children's records are those of the run that someone may be about to read. */
void plg_trim_leftovers(void);

#endif
