#include "sink/channel.h"

#include "sink/path.h"

#include <errno.h>

#define ROTATION_CHECK_NS 20000000
#define POLL_MS 50
#define PATIENCE_NS 1000000000

atomic_bool plg_drops_on_overflow;

/* Relaxed throughout: a blocked write looks again every POLL_MS. */
static atomic_bool out_of_patience;

void plg_lose_patience(void)
{
    atomic_store_explicit(&out_of_patience, true, memory_order_relaxed);
}

static bool still_ours(struct plg_channel *channel)
{
    if (channel->fd < 0) {
        return false;
    }
    const struct plg_os_identity found = plg_os_identify(channel->fd);
    channel->file.size = found.size;
    return plg_os_same_file(found, channel->file);
}

void plg_close_channel(struct plg_channel *channel)
{
    if (channel->pattern) {
        if (still_ours(channel)) {
            plg_os_close(channel->fd);
        }
        channel->fd = -1;
    }
}

static int open_channel(struct plg_channel *channel, const char *path)
{
    int fd;
    const int error = plg_os_open(path, PLG_OS_APPEND, &fd);
    if (error) {
        return error;
    }
    const struct plg_os_identity file = plg_os_identify(fd);
    if (!file.exists) {
        plg_os_close(fd);
        return EIO;
    }
    if (channel->fd != fd) {
        plg_close_channel(channel);
    }
    channel->fd = fd;
    channel->file = file;
    return 0;
}

int plg_check_channel(struct plg_channel *channel)
{
    if (!channel->pattern) {
        channel->file = plg_os_identify_stream(channel->fd);
        return channel->file.exists ? 0 : EBADF;
    }
    const bool ours = still_ours(channel);
    const uint64_t now = plg_os_steady_ns();
    if (ours && (now < channel->next_check || !channel->file.regular)) {
        return 0;
    }
    channel->next_check = now + ROTATION_CHECK_NS;
    channel->fd = ours ? channel->fd : -1;

    static char path[PLG_PATH_ROOM]; /* the consumer's */
    plg_finish_path(path, channel->pattern);
    if (ours && plg_os_same_file(plg_os_identify_path(path), channel->file)) {
        return 0;
    }
    /* If the new file cannot be opened, the renamed one is better than none. */
    const int error = open_channel(channel, path);
    return ours ? 0 : error;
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
    if (!end && atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
        return PLG_OS_WHOLE_WRITE;
    }
    end = end ? end : memchr(text.text, '\n', text.length);
    return end ? (size_t)(end + 1 - text.text) : text.length;
}

/* While it waits, the host's signals come as they would without us. */
static bool becomes_writable(struct plg_channel *channel, enum plg_patience patience,
                             const struct plg_os_blocked *blocked)
{
    uint64_t since = 0;
    for (;;) {
        const bool waits = patience != PLG_NO_PATIENCE && !channel->stalled;
        if (plg_os_await_room(channel->fd, waits ? POLL_MS : 0, blocked)) {
            channel->stalled = false;
            return true;
        }
        if (!waits) {
            return false;
        }
        if (patience == PLG_SOME_PATIENCE ||
            atomic_load_explicit(&out_of_patience, memory_order_relaxed)) {
            since = since ? since : plg_os_steady_ns();
            channel->stalled = plg_os_steady_ns() - since > PATIENCE_NS;
        }
    }
}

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

static int write_to_reader(struct plg_channel *channel, struct plg_slice *text,
                           enum plg_patience patience, const struct plg_os_blocked *blocked)
{
    const char *start = text->text;
    int error = 0;
    plg_os_admit_signals(blocked, true);
    while (text->length && (!error || error == EINTR || error == EAGAIN)) {
        /* A line that is begun is worth a wait. */
        const bool begun =
            patience == PLG_NO_PATIENCE && text->text > start && text->text[-1] != '\n';
        error = becomes_writable(channel, begun ? PLG_SOME_PATIENCE : patience, blocked)
                    ? write_piece(channel->fd, text, next_piece(*text), blocked)
                    : ETIMEDOUT;
    }
    plg_os_admit_signals(blocked, false);
    return error;
}

int plg_write_channel(struct plg_channel *channel, struct plg_slice *text,
                      enum plg_patience patience, const struct plg_os_blocked *blocked)
{
    int error = channel->file.regular ? 0 : write_to_reader(channel, text, patience, blocked);
    while (text->length && (!error || error == EINTR)) {
        error = write_piece(channel->fd, text, text->length, blocked);
    }
    return error;
}
