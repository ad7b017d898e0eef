#include "sink/warn.h"

#include "sink/channel.h"
#include "text/escape.h"

void plg_warn_parts(const char *const *parts)
{
    char line[1024];
    const char *limit = line + sizeof line - 16;
    char *out = plg_put(line, "paramlog: ");
    for (; *parts; parts++) {
        out = plg_put_escaped(out, limit, plg_slice_of(*parts));
    }
    out = plg_put(out, out > limit ? "...\n" : "\n");

    struct plg_channel channel = {.fd = PLG_OS_STDERR};
    struct plg_slice text = {line, (size_t)(out - line)};
    struct plg_os_blocked blocked;
    if (plg_check_channel(&channel) == 0) {
        plg_os_block_signals(&blocked);
        plg_write_channel(&channel, &text, PLG_SOME_PATIENCE, &blocked);
        plg_os_unblock_signals(&blocked);
    }
}
