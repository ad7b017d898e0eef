#include "sink/log_file.h"

#include "os/lock.h"
#include "sink/path.h"
#include "text/escape.h"

#include <errno.h>

#define ROTATION_CHECK_NS 20000000
#define POLL_MS 50
#define PATIENCE_MS 1000

/* The atomic members publish nothing, so they are relaxed unless a comment says otherwise. */
struct plg_log_file {
    struct plg_counted counted;
    int fd;
    bool is_stream;
    struct plg_os_identity opened;
    atomic_bool taken_by_host;  /* the host closed the descriptor, so its number is not ours */
    atomic_bool torn;           /* it ends inside a line */
    atomic_bool stalled;        /* its reader has used up the patience, and is not waited for */
    atomic_bool limit_is_loose; /* see plg_make_room */
    atomic_size_t reserved;     /* the bytes that threads are about to write */
    _Atomic uint64_t next_check;
    _Atomic uint64_t examined; /* a stream: the file that end_cut_line has last looked at */
};

static plg_counted_ref log_file_pool;

atomic_bool plg_drops_on_overflow;

/* Relaxed throughout: a write that waits looks again every POLL_MS. */
static atomic_bool out_of_patience;

void plg_lose_patience(void)
{
    atomic_store_explicit(&out_of_patience, true, memory_order_relaxed);
}

static bool is_set(const atomic_bool *flag)
{
    return atomic_load_explicit(flag, memory_order_relaxed);
}

static void set_flag(atomic_bool *flag, bool value)
{
    atomic_store_explicit(flag, value, memory_order_relaxed);
}

/* Writing to a disk. One write to a file lands whole, whoever else is writing. */

/* A signal mostly comes as a write returns, so the piece counts as written from the start. */
static int write_piece(int fd, struct plg_slice *text, size_t length,
                       const struct plg_os_blocked *blocked)
{
    const struct plg_slice whole = *text;
    *text = plg_slice_from(whole, length);
    atomic_signal_fence(memory_order_seq_cst);
    size_t written;
    const int error = plg_os_write(fd, whole.text, length, &written, blocked);
    *text = plg_slice_from(whole, written);
    return error;
}

static int write_all(int fd, struct plg_slice *text, const struct plg_os_blocked *blocked)
{
    int error = 0;
    while (text->length && (!error || error == EINTR)) {
        error = write_piece(fd, text, text->length, blocked);
    }
    return error;
}

int plg_write_to_disk(int fd, struct plg_slice text)
{
    struct plg_os_blocked blocked;
    plg_os_block_signals(&blocked);
    const int error = write_all(fd, &text, &blocked);
    plg_os_unblock_signals(&blocked);
    return error;
}

/* Opening and checking */

static void close_log_file(struct plg_counted *counted)
{
    const struct plg_log_file *file = (const struct plg_log_file *)counted;
    if (!file->is_stream && !is_set(&file->taken_by_host) &&
        plg_os_same_file(plg_os_identify(file->fd), file->opened)) {
        plg_os_close(file->fd);
    }
}

static struct plg_log_file *new_log_file(int fd, bool is_stream)
{
    struct plg_log_file *file = plg_new_counted(&log_file_pool, sizeof *file, close_log_file);
    if (file) {
        memset(&file->fd, 0, sizeof *file - offsetof(struct plg_log_file, fd));
        file->fd = fd;
        file->is_stream = is_stream;
    }
    return file;
}

/* Here and below, `w` forgets a thing before it gives that back. Another thread may fork between
 * the two, and the child gives back whatever `w` still has. The release keeps that order. */
static void cancel_reservation(struct plg_writing *w)
{
    const size_t reserved = w->reserved;
    if (reserved) {
        w->reserved = 0;
        atomic_fetch_sub_explicit(&w->file->reserved, reserved, memory_order_release);
    }
}

static void use_file(struct plg_writing *w, struct plg_log_file *file)
{
    struct plg_log_file *old = w->file;
    cancel_reservation(w);
    w->file = file;
    plg_release(old);
}

/* Makes `file` the one that `w` uses, and publishes it in the place of the one before. If another
 * thread was first, `file` serves for this write only. Release pairs with plg_acquire. */
static bool replace_file(struct plg_writing *w, struct plg_log_file *file)
{
    struct plg_counted *old = w->file ? &w->file->counted : NULL;
    plg_retain(&file->counted);
    const bool published = atomic_compare_exchange_strong_explicit(
        w->place, &old, &file->counted, memory_order_release, memory_order_relaxed);
    plg_release(published ? old : &file->counted);
    use_file(w, file);
    return published;
}

int plg_use_stream(struct plg_writing *w, int stream)
{
    struct plg_log_file *file = new_log_file(stream, true);
    return !file ? ENOMEM : replace_file(w, file) ? 0 : EEXIST;
}

/* Ends a line that an earlier run left half written. A line that is being written now looks the
 * same for a moment, so the file has to stay as it is across a pause and the end of any write. Of
 * several that open it at once, the one with the lock writes the newline, and the others see that.
 * `path` is NULL for a stream. */
static void end_cut_line(struct plg_log_file *file, struct plg_os_identity found, const char *path)
{
    enum { LOOKS = 20, PAUSE_US = 5000 };
    int reader;
    if (!found.regular || !found.size ||
        (path ? plg_os_open(path, PLG_OS_READ, &reader) : plg_os_read_stream(file->fd, &reader))) {
        return;
    }
    uint64_t size_before = 0;
    for (int look = 1; look <= LOOKS; look++) {
        const struct plg_os_identity now = plg_os_identify(reader);
        char last = '\n';
        size_t got;
        if (plg_os_same_file(now, found) && now.size) {
            plg_os_read_at(reader, now.size - 1, &last, 1, &got);
        }
        if (last == '\n') {
            break;
        }
        plg_os_await_writes(reader);
        if (now.size == size_before && (plg_os_lock_file(reader) || look == LOOKS) &&
            plg_os_identify(reader).size == now.size) {
            set_flag(&file->torn, plg_write_to_disk(file->fd, plg_slice_of("\n")) != 0);
            break;
        }
        size_before = now.size;
        plg_pause(PAUSE_US);
    }
    plg_os_close(reader);
}

/* All of our files have one tag, so this says which was the last to get a descriptor's number.
 * Sequentially consistent: the store comes before the tag is set, and the load after it is read. */
static _Atomic(const struct plg_log_file *) *last_user_of(int fd)
{
    static _Atomic(const struct plg_log_file *) users[64];
    return users + (unsigned)fd % (sizeof users / sizeof *users);
}

static void tag_file(const struct plg_log_file *file)
{
    atomic_store_explicit(last_user_of(file->fd), file, memory_order_seq_cst);
    plg_os_tag(file->fd);
}

/* Like is_still_ours, in half the time. But false only means that it is not sure. */
static bool is_surely_ours(const struct plg_log_file *file)
{
    return !is_set(&file->taken_by_host) && plg_os_is_tagged(file->fd) &&
           atomic_load_explicit(last_user_of(file->fd), memory_order_seq_cst) == file;
}

/* `model` is the descriptor of the file that this one follows, or PLG_OS_NO_FILE. */
static int open_path(struct plg_writing *w, int model)
{
    int fd;
    const int error = plg_os_open_like(w->path, PLG_OS_APPEND, model, &fd);
    if (error) {
        return error;
    }
    const struct plg_os_identity opened = plg_os_identify(fd);
    struct plg_log_file *file = opened.exists ? new_log_file(fd, false) : NULL;
    if (!file) {
        plg_os_close(fd);
        return opened.exists ? ENOMEM : EIO;
    }
    file->opened = w->found = opened;
    if (opened.is_device && !is_set(&plg_drops_on_overflow)) {
        plg_os_make_writes_whole(fd);
    }
    if (opened.regular) {
        tag_file(file);
    }
    end_cut_line(file, opened, w->path);
    replace_file(w, file);
    return 0;
}

/* Whether the descriptor is still the file that was opened. `found` says what it is now. */
static bool is_still_ours(struct plg_log_file *file, struct plg_os_identity *found)
{
    *found = plg_os_identify(file->fd);
    if (!plg_os_same_file(*found, file->opened)) {
        set_flag(&file->taken_by_host, true);
    }
    return !is_set(&file->taken_by_host);
}

void plg_notice_if_closed(plg_counted_ref *place)
{
    struct plg_log_file *file = plg_acquire(place);
    if (file && !file->is_stream) {
        is_still_ours(file, &(struct plg_os_identity){0});
    }
    plg_release(file);
}

/* If the new file cannot be opened, the renamed one is better than none. */
static void follow_rotation(struct plg_writing *w)
{
    plg_finish_path(w->path, w->pattern);
    if (!plg_os_same_file(plg_os_identify_path(w->path), w->found)) {
        open_path(w, w->file->fd);
    }
}

/* Of two threads that open the path across a rotation, the one with the older file may publish it.
 * The other must use that too, or its next line would be in an older file than this one. */
static void use_published_file(struct plg_writing *w)
{
    struct plg_log_file *published = plg_acquire(w->place);
    struct plg_os_identity found;
    if (published && published != w->file && !published->is_stream &&
        is_still_ours(published, &found)) {
        use_file(w, published);
        w->found = found;
    } else {
        plg_release(published);
    }
}

/* The host can redirect a stream at any time. A file counts as examined only afterwards, so that no
 * thread writes to it while another is still looking. */
static int check_stream(struct plg_writing *w)
{
    w->found = plg_os_identify_stream(w->file->fd);
    const uint64_t key = w->found.number ^ w->found.device << 32;
    if (w->found.regular && key != atomic_load_explicit(&w->file->examined, memory_order_relaxed)) {
        end_cut_line(w->file, w->found, NULL);
        atomic_store_explicit(&w->file->examined, key, memory_order_relaxed);
    }
    return w->found.exists ? 0 : EBADF;
}

int plg_check_file(struct plg_writing *w)
{
    w->file = w->file ? w->file : plg_acquire(w->place);
    if (w->file && w->file->is_stream) {
        return check_stream(w);
    }
    const bool is_on_disk = w->file && w->file->opened.regular;
    const uint64_t now = is_on_disk ? plg_os_steady_ns() : 0;
    const bool is_due =
        is_on_disk && now >= atomic_load_explicit(&w->file->next_check, memory_order_relaxed);
    if (is_on_disk && !is_due && is_surely_ours(w->file)) {
        w->found = w->file->opened;
        return 0;
    }
    if (!w->file || !is_still_ours(w->file, &w->found)) {
        plg_finish_path(w->path, w->pattern);
        const int error = open_path(w, PLG_OS_NO_FILE);
        if (error) {
            return error;
        }
    } else if (is_due) {
        follow_rotation(w);
        /* Only now, so that no thread skips the check while another is still opening the path. */
        atomic_store_explicit(&w->file->next_check, now + ROTATION_CHECK_NS, memory_order_relaxed);
    }
    use_published_file(w);
    return 0;
}

const char *plg_name_of_file(const struct plg_writing *w)
{
    if (w->file && w->file->is_stream) {
        return w->file->fd == PLG_OS_STDOUT ? "stdout" : "stderr";
    }
    return w->pattern;
}

bool plg_is_terminal(plg_counted_ref *place)
{
    struct plg_log_file *file = plg_acquire(place);
    const bool is_terminal = file && plg_os_is_terminal(file->fd);
    plg_release(file);
    return is_terminal;
}

/* The setting `output_size`.
 *
 * Processes that share the file need not tell each other. Each looks at the size of its open file
 * before a write, and a file is moved only when it is full, so none goes on writing to an old one.
 * A write that has just missed the move lands, whole, at the end of PATH.1. */

/* Without the lock, two writers could both find the file full, and the second would move the new
 * file over the old. If another has it, this is EBUSY. It is taken on a descriptor of its own, as
 * threads, and a parent and its child, share the file's. */
static int move_full_file(struct plg_writing *w)
{
    plg_finish_path(w->path, w->pattern);
    plg_os_follow_links(w->path); /* so that the file is moved, and not a link to it */
    *plg_put(plg_put(w->old_path, w->path), ".1") = '\0';
    int fd;
    int error = plg_os_open_like(w->path, PLG_OS_APPEND, w->file->fd, &fd);
    if (error) {
        return error;
    }
    if (plg_os_same_file(plg_os_identify(fd), w->found)) {
        if (!plg_os_lock_file(fd)) {
            error = EBUSY;
        } else if (plg_os_same_file(plg_os_identify_path(w->path), w->found)) {
            error = plg_os_move_aside(w->path, w->old_path, fd);
        }
    }
    plg_os_close(fd);
    return error;
}

static int switch_to_new_file(struct plg_writing *w)
{
    const struct plg_os_identity full = w->found;
    const int error = move_full_file(w);
    if (error) {
        return error;
    }
    follow_rotation(w);
    /* A path such as /dev/stdout leads to the same file under any name. */
    return plg_os_same_file(w->found, full) ? EEXIST : 0;
}

/* Announces a write, so that threads do not pass the limit together. It is EBUSY if those that came
 * first may fill the file, and EAGAIN if the file is a new one. */
static int reserve_room(struct plg_writing *w, uint64_t limit, size_t length)
{
    cancel_reservation(w);
    const size_t ahead =
        atomic_fetch_add_explicit(&w->file->reserved, length, memory_order_relaxed);
    w->reserved = length;
    if (!is_still_ours(w->file, &w->found)) {
        return plg_check_file(w) ? 0 : EAGAIN;
    }
    if (w->found.size < limit) {
        return w->found.size + ahead < limit ? 0 : EBUSY;
    }
    const int error = switch_to_new_file(w);
    return error ? error : EAGAIN;
}

/* Only a write that meets another at the limit waits, and not for long, since the other thread may
 * be stopped. After that no one waits for this file, and it may pass the limit by more. */
int plg_make_room(struct plg_writing *w, uint64_t limit, struct plg_slice *text)
{
    enum { TRIES = 1000, PAUSE_US = 50 };
    if (w->file->is_stream || !w->found.regular) {
        return 0;
    }
    int error = EAGAIN;
    for (int tries = 1; error == EAGAIN && tries <= TRIES; tries++) {
        error = reserve_room(w, limit, text->length);
        if (error == EBUSY && !is_set(&w->file->limit_is_loose)) {
            cancel_reservation(w);
            set_flag(&w->file->limit_is_loose, tries == TRIES);
            plg_pause(PAUSE_US);
            error = EAGAIN;
        }
    }
    /* Lines of the pretty format that continue a record start with a space. */
    uint64_t length = limit > w->found.size ? limit - w->found.size : 1;
    while (length < text->length && (text->text[length - 1] != '\n' || text->text[length] == ' ')) {
        length++;
    }
    text->length = length < text->length ? (size_t)length : text->length;
    return error == EBUSY || error == EAGAIN ? 0 : error;
}

/* Writing to a reader, who may be slow. While it waits, the host's signals come. */

static bool has_limited_patience(enum plg_patience patience)
{
    return patience != PLG_FULL_PATIENCE || is_set(&out_of_patience);
}

static bool becomes_writable(struct plg_log_file *file, enum plg_patience patience,
                             const struct plg_os_blocked *blocked)
{
    uint64_t since = 0;
    for (;;) {
        const bool waits = patience != PLG_NO_PATIENCE && !is_set(&file->stalled);
        if (plg_os_await_room(file->fd, waits ? POLL_MS : 0, blocked)) {
            set_flag(&file->stalled, false);
            return true;
        }
        if (!waits) {
            return false;
        }
        if (has_limited_patience(patience)) {
            since = since ? since : plg_os_steady_ns();
            set_flag(&file->stalled, (plg_os_steady_ns() - since) / 1000000 >= PATIENCE_MS);
        }
    }
}

/* A pipe or a socket may take a long line in parts, so one thread at a time writes to those. This
 * is no plg_lock: its holder admits signals, so a handler can jump away with it. A holder that has
 * had room for a second and written nothing is gone or stopped, and loses the lock.
 *
 * `holder` and `waiters` are sequentially consistent, as in os/lock.c. The others are relaxed. */
static struct {
    atomic_uint holder;
    atomic_uint waiters;
    atomic_uint writes;
    atomic_int fd;
} pipe_lock;

bool plg_holds_pipe_lock(void)
{
    return atomic_load_explicit(&pipe_lock.holder, memory_order_seq_cst) == plg_thread_number();
}

static bool pass_pipe_lock(unsigned from, unsigned to)
{
    return atomic_compare_exchange_strong_explicit(&pipe_lock.holder, &from, to,
                                                   memory_order_seq_cst, memory_order_seq_cst);
}

/* It counts whole naps: a signal cuts a nap short, and time goes on while a debugger has stopped
 * every thread. */
static bool take_pipe_lock(const struct plg_writing *w)
{
    enum { NAPS = PATIENCE_MS / POLL_MS };
    int naps = 0, naps_with_room = 0;
    uint64_t nap_began = plg_os_steady_ns();
    while (!pass_pipe_lock(0, plg_thread_number()) && !plg_holds_pipe_lock()) {
        const unsigned holder = atomic_load_explicit(&pipe_lock.holder, memory_order_seq_cst);
        const unsigned writes = atomic_load_explicit(&pipe_lock.writes, memory_order_relaxed);
        atomic_fetch_add_explicit(&pipe_lock.waiters, 1, memory_order_seq_cst);
        plg_os_sleep_on(&pipe_lock.holder, holder, holder ? POLL_MS * 1000 : 0);
        atomic_fetch_sub_explicit(&pipe_lock.waiters, 1, memory_order_seq_cst);
        const bool idle = holder == atomic_load_explicit(&pipe_lock.holder, memory_order_seq_cst) &&
                          writes == atomic_load_explicit(&pipe_lock.writes, memory_order_relaxed);
        const uint64_t now = plg_os_steady_ns();
        if (idle && (now - nap_began) / 1000000 < POLL_MS) {
            continue;
        }
        nap_began = now;
        const int fd = atomic_load_explicit(&pipe_lock.fd, memory_order_relaxed);
        naps = idle ? naps + 1 : 0;
        naps_with_room = idle && plg_os_await_room(fd, 0, w->blocked) ? naps_with_room + 1 : 0;
        if (naps_with_room >= NAPS) {
            pass_pipe_lock(holder, plg_thread_number());
        } else if (naps > NAPS && !naps_with_room && has_limited_patience(w->patience)) {
            return false;
        }
    }
    atomic_store_explicit(&pipe_lock.fd, w->file->fd, memory_order_relaxed);
    return true;
}

static void give_up_pipe_lock(void)
{
    if (plg_holds_pipe_lock() && pass_pipe_lock(plg_thread_number(), 0) &&
        atomic_load_explicit(&pipe_lock.waiters, memory_order_seq_cst)) {
        plg_os_wake(&pipe_lock.holder);
    }
}

/* A pipe keeps a write in one piece only up to PLG_OS_WHOLE_WRITE, so each holds the lines that fit
 * in that. A longer line goes alone, and in parts if it must not hang: there may be room for no
 * more. */
static size_t next_piece(struct plg_slice text)
{
    if (text.length <= PLG_OS_WHOLE_WRITE) {
        return text.length;
    }
    const char *end = plg_find_last((struct plg_slice){text.text, PLG_OS_WHOLE_WRITE}, '\n');
    if (!end && is_set(&plg_drops_on_overflow)) {
        return PLG_OS_WHOLE_WRITE;
    }
    end = end ? end : memchr(text.text, '\n', text.length);
    return end ? (size_t)(end + 1 - text.text) : text.length;
}

/* `torn` is kept up to date for the thread that may take the lock over. A thread that finds that it
 * has lost the lock inside a line gives that line up, since another has ended it. */
static int write_to_pipe(struct plg_writing *w, struct plg_slice *text)
{
    struct plg_log_file *file = w->file;
    int error = 0;
    while (text->length && (!error || error == EINTR || error == EAGAIN)) {
        /* A line that is begun is worth a wait. */
        const bool begun = w->patience == PLG_NO_PATIENCE && w->inside_line;
        if ((!w->inside_line && !take_pipe_lock(w)) ||
            !becomes_writable(file, begun ? PLG_SOME_PATIENCE : w->patience, w->blocked) ||
            (w->inside_line && !plg_holds_pipe_lock())) {
            return ETIMEDOUT;
        }
        if (!plg_holds_pipe_lock()) {
            continue;
        }
        const bool was_torn = is_set(&file->torn);
        struct plg_slice newline = plg_slice_of("\n");
        struct plg_slice *next = was_torn && !w->inside_line ? &newline : text;
        const char *start = next->text;
        const size_t length = next_piece(*next);
        set_flag(&file->torn, length > PLG_OS_WHOLE_WRITE || start[length - 1] != '\n');
        error = write_piece(file->fd, next, length, w->blocked);
        w->inside_line = next->text > start ? next->text[-1] != '\n' : w->inside_line;
        set_flag(&file->torn, next->text > start ? w->inside_line : was_torn);
        atomic_fetch_add_explicit(&pipe_lock.writes, 1, memory_order_relaxed);
    }
    return error;
}

/* A terminal takes one write at a time, however long, so it needs no lock. A handler would cut the
 * write short and let another thread's line in, so most signals wait for its end. */
static int write_to_device(struct plg_log_file *file, struct plg_slice *text,
                           enum plg_patience patience, const struct plg_os_blocked *blocked)
{
    int error = 0;
    plg_os_admit_signals(blocked, PLG_OS_ADMIT_STOPS);
    while (text->length && (!error || error == EINTR || error == EAGAIN)) {

        error = becomes_writable(file, patience, blocked)
                    ? write_piece(file->fd, text, text->length, blocked)
                    : ETIMEDOUT;
    }
    plg_os_admit_signals(blocked, PLG_OS_ADMIT_NONE);
    return error;
}

static int write_unlocked(struct plg_writing *w, struct plg_slice *text)
{
    const char *start = text->text;
    const int error = w->found.regular ? write_all(w->file->fd, text, w->blocked)
                                       : write_to_device(w->file, text, w->patience, w->blocked);
    if (text->text > start && text->text[-1] != '\n') {
        set_flag(&w->file->torn, true);
    }
    return error;
}

int plg_write_lines(struct plg_writing *w, struct plg_slice *text)
{
    struct plg_log_file *file = w->file;
    if (!file->is_stream && !plg_os_same_file(w->found, file->opened)) {
        return EBADF; /* plg_make_room found the descriptor gone, and could open no other */
    }
    if (!w->found.regular &&
        !(w->found.is_device && !is_set(&plg_drops_on_overflow) && plg_os_writes_whole(file->fd))) {
        plg_os_admit_signals(w->blocked, PLG_OS_ADMIT_ALL);
        const int error = write_to_pipe(w, text);
        plg_os_admit_signals(w->blocked, PLG_OS_ADMIT_NONE);
        w->inside_line = false;
        give_up_pipe_lock();
        return error;
    }
    if (!PLG_OS_APPENDS_WHOLE && !take_pipe_lock(w)) { /* plg_end_writing gives it up */
        return ETIMEDOUT;
    }
    /* Two threads may both end the line. An empty line is better than two lines in one. */
    if (is_set(&file->torn)) {
        const int error = write_unlocked(w, &(struct plg_slice){"\n", 1});
        if (error) {
            return error;
        }
        set_flag(&file->torn, false);
    }
    return write_unlocked(w, text);
}

void plg_end_writing(struct plg_writing *w)
{
    give_up_pipe_lock();
    use_file(w, NULL);
    w->inside_line = false;
}

/* Relaxed: the child has one thread. */
void plg_reset_file(plg_counted_ref *place)
{
    struct plg_log_file *file = plg_acquire(place);
    if (file) {
        set_flag(&file->torn, false);
        atomic_store_explicit(&file->next_check, 0, memory_order_relaxed);
    }
    plg_release(file);
    atomic_store_explicit(&pipe_lock.holder, 0, memory_order_relaxed);
    atomic_store_explicit(&pipe_lock.waiters, 0, memory_order_relaxed);
}

/* A warning is short enough for one write, so it takes no lock. */
void plg_warn_parts(const char *const *parts)
{
    char line[1024];
    struct plg_slice text = {line, plg_compose_warning(line, sizeof line, parts)};
    if (plg_os_identify_stream(PLG_OS_STDERR).exists) {
        struct plg_log_file file = {.fd = PLG_OS_STDERR};
        struct plg_os_blocked blocked;
        plg_os_block_signals(&blocked);
        write_to_device(&file, &text, PLG_SOME_PATIENCE, &blocked);
        plg_os_unblock_signals(&blocked);
    }
}
