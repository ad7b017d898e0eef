/* A descriptor that lines go to: a standard stream, or a file that we open. The host can close it
 * or put another file in its place at any time, so it is checked before each write. */
#ifndef PLG_CHANNEL_H
#define PLG_CHANNEL_H

#include "os/hidden.h"
#include "os/os.h"
#include "text/slice.h"

struct plg_channel {
    const char *pattern;         /* a path that may hold %p and %%; NULL for a standard stream */
    int fd;                      /* -1 until a file is opened */
    struct plg_os_identity file; /* with its size at the last check */
    bool stalled;                /* it has used up the patience, and is not waited for again */
    uint64_t next_check;
};

/* Makes sure that the descriptor is the channel's. A file is opened if need be: at first, after
 * rotation, or after the host has closed it. Returns 0 or an errno value. */
int plg_check_channel(struct plg_channel *channel);
void plg_close_channel(struct plg_channel *channel);

/* How long a reader that makes no progress is waited for: not at all, for a second, or until the
 * process is ending. */
enum plg_patience { PLG_NO_PATIENCE, PLG_SOME_PATIENCE, PLG_FULL_PATIENCE };

/* Writes whole lines to a checked channel, and takes what it wrote off `text`, which is up to date
 * whenever a handler can run. Returns 0 or an errno value. */
int plg_write_channel(struct plg_channel *channel, struct plg_slice *text,
                      enum plg_patience patience, const struct plg_os_blocked *blocked);

/* The `overflow` setting. Relaxed throughout: it publishes nothing. */
extern PLG_HIDDEN atomic_bool plg_drops_on_overflow;

/* From now on, no write has full patience. */
void plg_lose_patience(void);

#endif
