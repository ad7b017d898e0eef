/* What the commands that run a compiler need from the system. A function that fails sets errno. */
#ifndef PLG_OS_PROGRAMS_H
#define PLG_OS_PROGRAMS_H

/* Runs a program, which is looked up in PATH, and waits for it. The words end with NULL. It runs in
 * `folder`, or in the current one for NULL, with no input. What it prints goes to standard error,
 * and only if it fails. Returns its exit status, 128 plus the number of a signal that ended it, or
 * -1 if it never ran. */
int plg_run_program(char *const *words, const char *folder);

/* Makes a new private folder in `parent`, or in the user's temporary directory for NULL. Returns
 * its path, for the caller to free, or NULL. */
char *plg_make_temporary_folder(const char *parent);
/* Removes a folder with all that is in it. */
void plg_remove_folder(const char *path);

#endif
