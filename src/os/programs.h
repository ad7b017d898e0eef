/* What the commands that run a compiler need from the system. A function that fails sets errno. */
#ifndef PLG_OS_PROGRAMS_H
#define PLG_OS_PROGRAMS_H

#include <stdbool.h>
#include <stdio.h>

/* Runs a program, which is looked up in PATH, and waits for it. The words end with NULL. It runs in
 * `folder`, or in the current one for NULL, with no input. What it prints goes to standard error,
 * and only if it fails. Returns its exit status, 128 plus the number of a signal that ended it, or
 * -1 if it never ran. */
int plg_run_program(char *const *words, const char *folder);
/* Runs a program in the same way, but writes what it prints to `output`. */
int plg_run_program_into(char *const *words, FILE *output);

/* Makes the signals that ask a command to end wait, until each call with true has had one with
 * false. Programs that are run meanwhile still get them. */
void plg_hold_signals(bool hold);

/* Makes a new private folder in `parent`, or in the user's temporary directory for NULL. Returns
 * its path, for the caller to free, or NULL. */
char *plg_make_temporary_folder(const char *parent);
/* Removes a folder with all that is in it. */
void plg_remove_folder(const char *path);

#endif
