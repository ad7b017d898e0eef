/* Keeps apart the files of processes that dump into one directory. */
#ifndef PLG_DUMP_OWNER_H
#define PLG_DUMP_OWNER_H

#define PLG_OWNER_ROOM 80

/* Writes what this process adds to its names in `directory`: nothing, or text such as ".fork2" or
 * ".pid71". The directory ends in a slash, and is made if it is missing. Needs a visit. */
char *plg_put_dump_owner(char *out, char *directory);

#endif
