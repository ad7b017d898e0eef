/* All that the library needs from the system. One of the back ends in the folders beside this file
 * provides it (see choice.h), and no other part of the library knows which system it runs on.
 *
 * Unless its comment says otherwise, a function here is safe in a signal handler, takes no memory
 * from the host's allocator, and may change errno. One that returns `int` gives 0 or an errno
 * value. */
#ifndef PLG_OS_H
#define PLG_OS_H

#include "os/choice.h"
#include "os/sizes.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A back end's own header defines:
 *   PLG_OS_HAS_WRITER        whether it can start a thread, which mode=async needs
 *   PLG_OS_HAS_FILES         whether a path can be an output or hold dumps
 *   PLG_OS_HAS_MAPPED_FILES  whether a file can be memory too, which mode=recorder needs
 *   PLG_OS_HAS_READ_CHECK    whether plg_os_can_read can tell, which pointers=check needs
 *   PLG_OS_APPENDS_WHOLE     whether threads can append to one open file at the same time
 *   PLG_OS_WHOLE_WRITE       the most bytes that a pipe keeps in one piece
 *   struct plg_os_blocked    what plg_os_block_signals has to remember */
#if PLG_OS_UNIX
#include "os/unix/backend.h"
#elif PLG_OS_WINDOWS
#include "os/windows/backend.h"
#elif PLG_OS_NONE
#include "os/none/backend.h"
#endif

/* Memory */

/* Zeroed pages, which take no room until they are touched; or NULL. */
void *plg_os_map(size_t size);
void plg_os_unmap(void *memory, size_t size);

/* False if reading the byte at `address` would fault. True if not, or if the system will not say.
 * It raises no signal, and a memory checker has nothing to report. */
bool plg_os_can_read(const void *address);
/* The same for a large range, at once. True only if all of it can be read. False may just mean that
 * the system will not say, and then each page has to be asked about. */
bool plg_os_vouches_for(const void *start, size_t size);

/* Waiting */

/* Sleeps while `word` holds `value`, for at most the time given. It may return early. */
void plg_os_sleep_on(atomic_uint *word, unsigned value, long microseconds);
/* Wakes one thread that sleeps on `word`. */
void plg_os_wake(atomic_uint *word);

/* Clock */

/* Nanoseconds since 1970. */
uint64_t plg_os_time_ns(void);
/* Nanoseconds on a clock that is never set. */
uint64_t plg_os_steady_ns(void);
/* Whether the processor's counter runs at one rate, and is the same on every core. */
bool plg_os_trusts_counter(void);

/* Threads */

/* The id that a debugger shows for the calling thread. */
uint64_t plg_os_thread_id(void);

/* True only if both addresses are surely on one stack, the calling thread's own. */
bool plg_os_are_on_own_stack(uintptr_t low, uintptr_t high);

/* Between these, the thread cannot be cancelled. The second takes what the first noted, and puts
 * back the system's last error, where that is not errno. */
void plg_os_hold_cancellation(int *before);
void plg_os_resume_cancellation(int before);

/* Starts the library's one thread. It takes none of the host's signals, and is not held to the
 * caller's real-time priority or cores. The caller has blocked signals into `blocked`.
 * `crash_stack` is as for plg_os_lend_crash_stack, and may be NULL. Not safe in a handler. */
int plg_os_start_writer(void (*body)(void), void *crash_stack,
                        const struct plg_os_blocked *blocked);
/* Waits for its end, unless the caller is that thread. Not safe in a handler. */
void plg_os_join_writer(void);

/* From now on, `on_end` runs as a thread ends, on that thread, if it has asked for that. */
void plg_os_start_watching_threads(void (*on_end)(void));
/* The calling thread asks. False if `on_end` will not run for it. */
bool plg_os_watch_this_thread(void);
void plg_os_stop_watching_threads(void);

/* On Windows a thread's variables may be gone before `on_end` runs. So a watched thread leaves a
 * copy of its state with the back end, and `on_end` takes that back. */
#define PLG_OS_THREAD_STATE_MAX 128
#if PLG_OS_WINDOWS
void plg_os_keep_thread_state(const void *state, size_t size);
void plg_os_recall_thread_state(void *state, size_t size);
#else
#define plg_os_keep_thread_state(state, size) ((void)0)
#define plg_os_recall_thread_state(state, size) ((void)0)
#endif

/* Signals */

/* False only if the caller is sure not to be a signal handler. */
bool plg_os_may_be_in_handler(void);

/* Whether the caller is a handler that runs on a signal stack. */
bool plg_os_is_on_signal_stack(void);

/* Between the first and the last, no handler runs on this thread, and a failed write raises no
 * signal. The second is like the first, but a fault still reaches its handler. */
void plg_os_block_signals(struct plg_os_blocked *blocked);
void plg_os_block_all_but_faults(struct plg_os_blocked *blocked);
void plg_os_unblock_signals(const struct plg_os_blocked *blocked);

/* For a write that may hang while signals are blocked: which of the host's signals come again.
 * Those of a failed write never do, nor those of a crash if they were blocked. */
enum plg_os_admitted {
    PLG_OS_ADMIT_NONE,
    PLG_OS_ADMIT_STOPS, /* those with which people stop a program, such as Ctrl-C */
    PLG_OS_ADMIT_ALL
};
void plg_os_admit_signals(const struct plg_os_blocked *blocked, enum plg_os_admitted admitted);
/* For a thread that has jumped out of such a write: what was blocked for it is no longer blocked
 * once `blocked` is unblocked. */
void plg_os_forget_admission(struct plg_os_blocked *blocked);

/* Death */

enum plg_os_fate {
    PLG_OS_GOES_ON,
    PLG_OS_TOLD_TO_END, /* from outside, whatever the thread was doing */
    PLG_OS_CRASHES      /* a fault, or abort */
};

/* Calls `handler` for each kind of crash that the host does not handle itself, and likewise for
 * each request to end, such as Ctrl-C. Unless it goes on, the process then ends as it would
 * have. It is never called in a child that has inherited this. */
void plg_os_catch_crashes(void (*handler)(enum plg_os_fate fate));
void plg_os_stop_catching_crashes(void);

/* After a stack overflow, a handler can run only on another stack. This offers the calling thread
 * PLG_CRASH_STACK_SIZE bytes. True if they were taken, and must be taken back before it ends. */
bool plg_os_lend_crash_stack(void *stack);
void plg_os_take_back_crash_stack(const void *stack);

/* The process */

struct plg_os_process_hooks {
    void (*before_fork)(void);
    void (*after_fork_in_parent)(void);
    void (*after_fork_in_child)(void);
    /* The process ends in good order, but runs no destructors, or runs them too late. */
    void (*quick_exit)(void);
    /* The process is ending, and every other thread has been killed wherever it was. The caller may
     * be inside the library, waiting for one of them. */
    void (*threads_killed)(void);
    /* The module that holds this copy of the library leaves a process that goes on. It comes after
     * the module's destructors, and nothing of the library runs later. */
    void (*unload)(void);
};

/* Called once, as early as can be. It also notes what the standard streams are. */
void plg_os_watch_process(const struct plg_os_process_hooks *hooks);

uint32_t plg_os_process_id(void);

/* The entries NAME=VALUE up to a NULL, and one variable's value or NULL. A program that runs with
 * raised privileges seems to have none. */
const char *const *plg_os_environment(void);
const char *plg_os_variable(const char *name);

/* These write a string into `size` bytes. False if it is unknown or too long. */
bool plg_os_host_name(char *name, size_t size);
bool plg_os_current_directory(char *path, size_t size);

/* Like strerror. */
const char *plg_os_error_text(int error);

/* Files. An open file is a number, as the host's own are, and the host may close it at any time. */

enum { PLG_OS_NO_FILE = -1, PLG_OS_STDOUT = 1, PLG_OS_STDERR = 2 };

enum plg_os_purpose {
    PLG_OS_APPEND,   /* for lines; it is made if it is missing */
    PLG_OS_CREATE,   /* for writing; EEXIST if anything has that name, a link too */
    PLG_OS_READ,     /* for plg_os_read_at */
    PLG_OS_CHANGE,   /* for that and plg_os_shorten_file */
    PLG_OS_MAP,      /* for reading and plg_os_map_file; it is made if it is missing */
    PLG_OS_DIRECTORY /* for plg_os_mark_directory */
};

/* Never waits, and a program that the host starts does not inherit the file. */
int plg_os_open(const char *path, enum plg_os_purpose purpose, int *file);
/* The same, for a file that takes the place of the open file `model`. If it has to be made, it gets
 * the model's permissions, and its owner as far as the process may give that. */
int plg_os_open_like(const char *path, enum plg_os_purpose purpose, int model, int *file);
/* Opens the file behind PLG_OS_STDOUT or PLG_OS_STDERR once more, as PLG_OS_READ does. It fails if
 * closing that could cost the host a lock. */
int plg_os_read_stream(int stream, int *file);
int plg_os_close(int file);

/* Which file is behind a number or a path. All zero if there is none. */
struct plg_os_identity {
    bool exists;
    bool regular;   /* it is on a disk, so a write never waits for a reader */
    bool is_device; /* a terminal, or the like of /dev/null */
    uint64_t device, number;
    uint64_t size; /* of a regular file, in bytes */
};
struct plg_os_identity plg_os_identify(int file);
struct plg_os_identity plg_os_identify_path(const char *path);

/* A quicker way to know a file that plg_os_open gave, where the system has one. A tag stays with
 * that opening of the file. Neither the host's files nor those of another copy of the library have
 * it. */
void plg_os_tag(int file);
bool plg_os_is_tagged(int file);

/* When an open file was last written, in nanoseconds since 1970; or 0. */
uint64_t plg_os_time_written(int file);

static inline bool plg_os_same_file(struct plg_os_identity a, struct plg_os_identity b)
{
    return a.exists == b.exists && a.device == b.device && a.number == b.number;
}

/* As plg_os_identify, for PLG_OS_STDOUT or PLG_OS_STDERR. But if the host has closed the stream and
 * one of its data files has come by that number, there is none. */
struct plg_os_identity plg_os_identify_stream(int stream);
bool plg_os_is_terminal(int file);

/* For a device: whether a write waits until all of it is taken, and lets no other write in. The
 * second asks for that, of a device that plg_os_open gave. */
bool plg_os_writes_whole(int device);
void plg_os_make_writes_whole(int device);

/* Writes some or all of the bytes, and says how many, after an error too. */
int plg_os_write(int file, const void *bytes, size_t size, size_t *written,
                 const struct plg_os_blocked *blocked);
/* Whether PLG_OS_WHOLE_WRITE bytes can now be written without a wait. It waits for that for up to
 * the time given, and meanwhile the host's signals come as if they were not blocked. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked);
/* Returns once a write that anyone has begun on this file is complete, where the system can tell.
 */
void plg_os_await_writes(int file);
/* Reads up to `size` bytes, and says how many. */
int plg_os_read_at(int file, uint64_t offset, void *bytes, size_t size, size_t *got);

/* The bytes of the disk that a closed file or a directory takes, or 0 if that is not known. */
int64_t plg_os_disk_usage(const char *path);

/* Replaces `to` if it exists. */
int plg_os_rename(const char *from, const char *to);
/* The same for the open file `model`, and makes an empty one like it at `from`. Where the system
 * can exchange two names, there is a file at `from` at every moment. */
int plg_os_move_aside(const char *from, const char *to, int model);
int plg_os_remove(const char *path);
int plg_os_make_directory(const char *path);
/* Calls `visit` with each name in a directory. That may remove files there. */
void plg_os_list_directory(const char *path, void (*visit)(void *user, const char *name),
                           void *user);
/* Removes the files that `chosen` picks by name, and then the directory if it is empty. It does not
 * go through a link. */
void plg_os_clear_directory(const char *path, bool (*chosen)(const char *name));
/* While `path` names a link, changes it to what that points to, which need not exist. It has
 * PLG_PATH_MAX bytes. */
void plg_os_follow_links(char *path);

/* Puts a mark on an open directory, which lasts until that is closed or the process ends. True if
 * someone else has the same mark on it. */
bool plg_os_mark_directory(int directory, uint32_t mark);

/* False if someone else has locked the file. The lock lasts while the file is open or mapped. */
bool plg_os_lock_file(int file);
/* Writes `start` into an empty file, grows that to `size` bytes that the disk really has, and maps
 * it. Stores reach the file however the process ends. A forked child does not inherit the mapping.
 */
int plg_os_map_file(int file, const void *start, size_t start_size, size_t size, void **memory);
void plg_os_unmap_file(void *memory, size_t size);
/* Overwrites the start of a file that has just been opened, and if that works, cuts the file to
 * `size` bytes. Its time of last writing stays. */
void plg_os_shorten_file(int file, const void *start, size_t start_size, uint64_t size);

#endif
