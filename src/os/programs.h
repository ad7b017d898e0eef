/* What the commands that run a compiler need from the system. What fails sets errno. */
#ifndef PLG_OS_PROGRAMS_H
#define PLG_OS_PROGRAMS_H

/* Runs a program, which is sought as a shell would, and waits for it. The words end with NULL. It
 * works in `folder`, or for NULL in ours, and reads nothing. What it prints goes to standard error,
 * and only if it fails.
 * Returns its exit status, 128 and the number of a signal that ended it, or -1 if it never ran. */
int plg_run_program(char *const *words, const char *folder);

/* Makes a new private folder in `parent`, or for NULL where the user keeps temporary files. Returns
 * its path, for the caller to free; or NULL. */
char *plg_make_temporary_folder(const char *parent);
/* Removes a folder with all that is in it. */
void plg_remove_folder(const char *path);

#endif
