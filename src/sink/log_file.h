/* The files and standard streams that lines go to. Any number of threads may write to one at once.
 *
 * The host can close a descriptor or put another file in its place at any time, so it is checked
 * before each write. An open file is never changed. A thread that finds that the path needs opening
 * again publishes a new one, and the old one is closed when its last user has finished. */
#ifndef PLG_LOG_FILE_H
#define PLG_LOG_FILE_H

#include "os/hidden.h"
#include "os/memory.h"
#include "os/os.h"
#include "text/slice.h"

/* How long a reader that makes no progress is waited for: not at all, for a second, or until the
 * process is ending. */
enum plg_patience { PLG_NO_PATIENCE, PLG_SOME_PATIENCE, PLG_FULL_PATIENCE };

/* One thread's use of an output's file. The caller sets the first four, and has blocked signals. */
struct plg_writing {
    plg_counted_ref *place; /* where the file is published; it holds NULL until that is opened */
    const char *pattern;    /* the path, which may hold %p and %% */
    enum plg_patience patience;
    const struct plg_os_blocked *blocked;

    struct plg_log_file *file;
    struct plg_os_identity found; /* at the last check, but the size may be older */
    size_t reserved;              /* see plg_make_room */
    bool inside_line;             /* the last write stopped there, and the next goes on */
    char path[PLG_PATH_ROOM];
    char old_path[PLG_PATH_ROOM + sizeof ".1"];
};

/* These return 0 or an errno value. */

/* Makes PLG_OS_STDOUT or PLG_OS_STDERR the file, and publishes it unless another thread was first,
 * which gives EEXIST. */
int plg_use_stream(struct plg_writing *w, int stream);

/* Makes sure that `w` has a file whose descriptor is still ours. The path is opened if need be: at
 * first, after rotation, or after the host has closed it. */
int plg_check_file(struct plg_writing *w);

/* For the setting `output_size`, after a check. A file that has `limit` bytes becomes PATH.1, and a
 * new one is opened. After an error too, the file can be written. `text` is cut at the end of the
 * record that fills the file. */
int plg_make_room(struct plg_writing *w, uint64_t limit, struct plg_slice *text);

/* Writes whole lines to a checked file, on a fresh line. It takes what it wrote off `text`, which
 * is up to date whenever a handler can run. */
int plg_write_lines(struct plg_writing *w, struct plg_slice *text);

/* Gives up the file. It also serves for a thread that was cut off in one of the above. */
void plg_end_writing(struct plg_writing *w);

/* Whether the caller is a handler that has interrupted a write to a pipe. */
bool plg_holds_pipe_lock(void);

/* "stdout", "stderr" or the pattern. */
const char *plg_name_of_file(const struct plg_writing *w);
bool plg_is_terminal(plg_counted_ref *place);
/* For a file that is about to be replaced. If the host has closed it, the new one may get its
 * number, which must then not be closed in its name. */
void plg_notice_if_closed(plg_counted_ref *place);

/* For a forked child, in which a path with %p names another file and no other thread is writing. */
void plg_reset_file(plg_counted_ref *place);

/* Writes all of `text` to a file on a disk, and raises no signal. Returns 0 or an errno value. */
int plg_write_to_disk(int fd, struct plg_slice text);

/* The `overflow` setting. Relaxed throughout: it publishes nothing. */
extern PLG_HIDDEN atomic_bool plg_drops_on_overflow;

/* From now on, no write has full patience. */
void plg_lose_patience(void);

/* Warns the person who runs the program: writes "paramlog: ", the parts and a newline to stderr.
 * The parts may hold any bytes. Any thread or handler may call it. */
#define plg_warn(...) plg_warn_parts((const char *const[]){__VA_ARGS__, NULL})
void plg_warn_parts(const char *const *parts);

#endif
