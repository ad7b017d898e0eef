/* Keeps apart the files of processes that dump into one directory. */
#ifndef PLG_DUMP_OWNER_H
#define PLG_DUMP_OWNER_H

#define PLG_OWNER_ROOM 80

/* Writes what this process adds to its names in `directory`: nothing, or text such as ".fork2" or
 * ".pid71". The directory ends in a slash, and is made if it is missing. Call it between
 * plg_enter_library and plg_leave_library. */
char *plg_put_dump_owner(char *out, char *directory);

/* For the life cycle: at load, before a fork, in the child after it, and at exit or unload. */
void plg_start_lineage(void);
void plg_count_fork(void);
void plg_extend_lineage(void);
void plg_end_dump_claim(void);

#endif
