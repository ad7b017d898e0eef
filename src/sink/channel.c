#include "sink/channel.h"

#include "os/clock.h"
#include "settings/path.h"
#include "sink/streams.h"
#include "text/escape.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROTATION_CHECK_NS 20000000
#define POLL_NS 50000000
#define PATIENCE_NS 1000000000

atomic_bool plg_drops_on_overflow;

/* Relaxed throughout: a blocked write looks again every POLL_NS. */
static atomic_bool out_of_patience;

void plg_lose_patience(void)
{
    atomic_store_explicit(&out_of_patience, true, memory_order_relaxed);
}

static bool still_ours(const struct plg_channel *channel)
{
    return channel->fd >= 0 && plg_same_file(plg_identify(channel->fd), channel->file);
}

void plg_close_channel(struct plg_channel *channel)
{
    if (channel->pattern) {
        if (still_ours(channel)) {
            close(channel->fd);
        }
        channel->fd = -1;
    }
}

/* Without O_NONBLOCK, opening a FIFO would wait for its reader. */
static int open_channel(struct plg_channel *channel, const char *path)
{
    int fd = plg_above_streams(
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
    if (fd < 0) {
        return errno;
    }
    const struct plg_identity file = plg_identify(fd);
    if (!file.open) {
        close(fd);
        return EIO;
    }
    if (channel->fd != fd) {
        plg_close_channel(channel);
    }
    channel->fd = fd;
    channel->file = file;
    channel->regular = S_ISREG(file.mode);
    return 0;
}

int plg_check_channel(struct plg_channel *channel)
{
    if (!channel->pattern) {
        return plg_is_stream(channel->fd, &channel->regular) ? 0 : EBADF;
    }
    const bool ours = still_ours(channel);
    const uint64_t now = plg_steady_ns();
    if (ours && (now < channel->next_check || !channel->regular)) {
        return 0;
    }
    channel->next_check = now + ROTATION_CHECK_NS;
    channel->fd = ours ? channel->fd : -1;

    static char path[PLG_PATH_ROOM]; /* the consumer's */
    plg_finish_path(path, channel->pattern);
    if (ours && plg_same_file(plg_identify_path(path), channel->file)) {
        return 0;
    }
    /* If the new file cannot be opened, the renamed one is better than none. */
    const int error = open_channel(channel, path);
    return ours ? 0 : error;
}

/* A pipe keeps a write in one piece only up to PIPE_BUF, so each holds the lines that fit in that.
 * A longer line goes alone, and in parts if it must not hang: poll promises room for no more. */
static size_t next_piece(struct plg_slice text)
{
    if (text.length <= PIPE_BUF) {
        return text.length;
    }
    const char *end = memrchr(text.text, '\n', PIPE_BUF);
    if (!end && atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
        return PIPE_BUF;
    }
    end = end ? end : memchr(text.text, '\n', text.length);
    return end ? (size_t)(end + 1 - text.text) : text.length;
}

/* While it waits, the host's signals come as they would without us. */
static bool becomes_writable(struct plg_channel *channel, enum plg_patience patience,
                             const struct plg_blocked *blocked)
{
    struct pollfd request = {channel->fd, POLLOUT, 0};
    uint64_t since = 0;
    for (;;) {
        const bool waits = patience != PLG_NO_PATIENCE && !channel->stalled;
        const struct timespec timeout = {0, waits ? POLL_NS : 0};
        const int ready = ppoll(&request, 1, &timeout, &blocked->before);
        if (ready > 0 || (ready < 0 && errno != EINTR)) {
            channel->stalled = false;
            return true;
        }
        if (!waits) {
            return false;
        }
        if (patience == PLG_SOME_PATIENCE ||
            atomic_load_explicit(&out_of_patience, memory_order_relaxed)) {
            since = since ? since : plg_steady_ns();
            channel->stalled = plg_steady_ns() - since > PATIENCE_NS;
        }
    }
}

/* A signal mostly comes as a write returns, so the piece counts as written from the start. */
static int write_piece(int fd, struct plg_slice *text, size_t length)
{
    const struct plg_slice whole = *text;
    *text = plg_slice_from(whole, length);
    atomic_signal_fence(memory_order_seq_cst);
    const ssize_t written = write(fd, whole.text, length);
    *text = plg_slice_from(whole, written > 0 ? (size_t)written : 0);
    return written < 0 ? errno : written == 0 ? EIO : 0;
}

static int write_to_reader(struct plg_channel *channel, struct plg_slice *text,
                           enum plg_patience patience, const struct plg_blocked *blocked)
{
    const char *start = text->text;
    sigset_t strict;
    int error = 0;
    plg_admit_signals(blocked, &strict);
    while (text->length && (!error || error == EINTR || error == EAGAIN)) {
        /* A line that is begun is worth a wait. */
        const bool begun =
            patience == PLG_NO_PATIENCE && text->text > start && text->text[-1] != '\n';
        error = becomes_writable(channel, begun ? PLG_SOME_PATIENCE : patience, blocked)
                    ? write_piece(channel->fd, text, next_piece(*text))
                    : ETIMEDOUT;
    }
    pthread_sigmask(SIG_SETMASK, &strict, NULL);
    return error;
}

int plg_write_channel(struct plg_channel *channel, struct plg_slice *text,
                      enum plg_patience patience, const struct plg_blocked *blocked)
{
    int error = channel->regular ? 0 : write_to_reader(channel, text, patience, blocked);
    while (text->length && (!error || error == EINTR)) {
        error = write_piece(channel->fd, text, text->length);
    }
    plg_cancel_signal(blocked, error);
    return error;
}

void plg_warn_parts(const char *const *parts)
{
    char line[1024];
    const char *limit = line + sizeof line - 16;
    char *out = plg_put(line, "paramlog: ");
    for (; *parts; parts++) {
        out = plg_put_escaped(out, limit, plg_slice_of(*parts));
    }
    out = plg_put(out, out > limit ? "...\n" : "\n");

    struct plg_channel channel = {.fd = STDERR_FILENO};
    struct plg_slice text = {line, (size_t)(out - line)};
    struct plg_blocked blocked;
    if (plg_check_channel(&channel) == 0) {
        plg_block_signals(&blocked);
        plg_write_channel(&channel, &text, PLG_SOME_PATIENCE, &blocked);
        plg_unblock_signals(&blocked);
    }
}

const char *plg_error_text(int error)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 32)
    /* glibc's strerror takes a lock to translate. */
    const char *text = strerrordesc_np(error);
    return text ? text : "unknown error";
#else
    return strerror(error);
#endif
}
