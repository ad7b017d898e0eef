#include "sink/size_limit.h"

#include "sink/path.h"

#include <errno.h>

static bool is_full(struct plg_os_identity file, uint64_t limit)
{
    return limit && file.regular && file.size >= limit;
}

/* Without the lock, two processes could both find the file full, and the second would move the new
 * file over the old. No one waits for it, since its holder may be stopped: then this is EBUSY. It
 * is taken on a descriptor of its own, as a parent and child share the channel's. */
static int move_full_file(const struct plg_channel *channel)
{
    static char path[PLG_PATH_ROOM], old[PLG_PATH_ROOM + sizeof ".1"]; /* the consumer's */
    plg_finish_path(path, channel->pattern);
    plg_os_follow_links(path); /* so that the file is moved, and not a link to it */
    *plg_put(plg_put(old, path), ".1") = '\0';
    int fd;
    int error = plg_os_open(path, PLG_OS_APPEND, &fd);
    if (error) {
        return error;
    }
    if (plg_os_same_file(plg_os_identify(fd), channel->file)) {
        if (!plg_os_lock_file(fd)) {
            error = EBUSY;
        } else if (plg_os_same_file(plg_os_identify_path(path), channel->file)) {
            error = plg_os_rename(path, old);
        }
    }
    plg_os_close(fd);
    return error;
}

int plg_switch_if_full(struct plg_channel *channel, uint64_t limit)
{
    if (!channel->pattern || !is_full(channel->file, limit)) {
        return 0;
    }
    const struct plg_os_identity full = channel->file;
    const int error = move_full_file(channel);
    if (error) {
        return error == EBUSY ? 0 : error;
    }
    channel->next_check = 0;
    plg_check_channel(channel);
    /* A path such as /dev/stdout leads to the same file under any name. */
    return plg_os_same_file(channel->file, full) ? EEXIST : 0;
}

/* Lines of the pretty format that continue a record start with a space. */
size_t plg_length_within(const struct plg_channel *channel, struct plg_slice text, uint64_t limit)
{
    const uint64_t room = limit > channel->file.size ? limit - channel->file.size : 1;
    if (!limit || !channel->pattern || !channel->file.regular || room >= text.length) {
        return text.length;
    }
    size_t length = (size_t)room;
    while (length < text.length && (text.text[length - 1] != '\n' || text.text[length] == ' ')) {
        length++;
    }
    return length;
}
