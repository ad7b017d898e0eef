/* What the back end's other files need to know of files. */
#ifndef PLG_UNIX_FILES_H
#define PLG_UNIX_FILES_H

/* The times in a struct stat. */
#ifdef __APPLE__
#define PLG_READ_AT st_atimespec
#define PLG_WRITTEN_AT st_mtimespec
#else
#define PLG_READ_AT st_atim
#define PLG_WRITTEN_AT st_mtim
#endif

/* Closes `fd` and returns a high number for the same file, or returns `fd` itself. -1 if `fd` is,
 * or if only the number of a standard stream can be had. */
int plg_move_descriptor_up(int fd);

#endif
