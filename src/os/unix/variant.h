/* What the files in this folder leave to the two back ends that share them. linux/ does these with
 * Linux's own calls, and posix/ with standard ones. As in os.h, `int` is 0 or an errno value. */
#ifndef PLG_UNIX_VARIANT_H
#define PLG_UNIX_VARIANT_H

#include "os/os.h"

#include <pthread.h>
#include <signal.h>

/* The process */

/* The variant's part of plg_os_watch_process. */
void plg_variant_watch_process(const struct plg_os_process_hooks *hooks);
/* Whether the hook `unload` may run: never in a program, or in a library that stays loaded. */
bool plg_can_be_unloaded(void);
/* The first notes the cores that the process may use, before it ties its threads to some. The
 * second lets a thread run on any of those. */
void plg_note_cores(void);
void plg_give_all_cores(pthread_t thread);
/* Gives the calling thread the name that a debugger shows. */
void plg_name_thread(const char *name);

/* Signals */

/* Sends the calling thread a signal once more, if it can with its details, which may be NULL. */
void plg_send_signal_again(int signal, siginfo_t *details);
/* Discards a blocked signal if it is pending. `set` holds only that signal. */
void plg_discard_signal(int signal, const sigset_t *set);

/* Files */

/* A quicker way than stat to identify `path`, or `file` if that is NULL. False if there is none. */
bool plg_identify_quickly(int file, const char *path, struct plg_os_identity *identity);
/* Makes a file in `directory` that has no name until it is linked. Returns its descriptor, or -1.
 */
int plg_open_nameless_file(const char *directory);
/* Gives each of two files the other's name, in one step. False if that cannot be done. */
bool plg_exchange_names(const char *first, const char *second);
/* False only if no process, not even this one, has an fcntl lock on the file. */
bool plg_may_be_locked(int file);
/* Gives `file` the access control list of `model`, if that has one. */
void plg_copy_access_list(int model, int file);
/* Calls `visit` with each name in an open directory, and closes that. */
void plg_list_and_close(int directory, void (*visit)(void *user, const char *name), void *user);
/* Grows a file to `size` bytes of the disk without writing them. EOPNOTSUPP if it cannot. */
int plg_reserve_room(int file, size_t size);
/* Sees to it that the file's lock lasts as long as its mapping, and that a forked child has
 * neither. The second ends that, before the mapping goes. */
int plg_tie_lock_to_mapping(int file, void *memory, size_t size);
void plg_untie_lock(const void *memory);

#endif
