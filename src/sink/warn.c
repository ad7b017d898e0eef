#include "sink/warn.h"

#include "sink/channel.h"
#include "text/escape.h"

void plg_warn_parts(const char *const *parts)
{
    char line[1024];
    struct plg_channel channel = {.fd = PLG_OS_STDERR};
    struct plg_slice text = {line, plg_compose_warning(line, sizeof line, parts)};
    struct plg_os_blocked blocked;
    if (plg_check_channel(&channel) == 0) {
        plg_os_block_signals(&blocked);
        plg_write_channel(&channel, &text, PLG_SOME_PATIENCE, &blocked);
        plg_os_unblock_signals(&blocked);
    }
}
