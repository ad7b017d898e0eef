#include "bare/output.h"

#include "os/os.h"

#if PLG_OS_NONE
#include "text/escape.h"

static paramlog_callback *line_callback;
static void *line_callback_user;
static bool ended_inside_line;

struct plg_settings *plg_bare_settings(void)
{
    static struct plg_settings settings;
    if (!settings.level) {
        plg_default_settings(&settings);
        settings.outputs[0].target = PLG_TARGET_CALLBACK; /* stderr, until there is one */
    }
    return &settings;
}

void plg_use_callback(paramlog_callback *callback, void *user)
{
    line_callback = callback;
    line_callback_user = user;
}

static bool write_to_stream(int stream, const char *text, size_t length)
{
    size_t written;
    const int error = plg_os_write(stream, text, length, &written, NULL);
    ended_inside_line = written ? text[written - 1] != '\n' : ended_inside_line;
    return !error;
}

bool plg_send_line(int level, char *line, size_t length)
{
    const int target = plg_bare_settings()->outputs[0].target;
    if (line_callback && target != PLG_TARGET_STDERR && target != PLG_TARGET_STDOUT) {
        line[length - 1] = '\0';
        line_callback(line_callback_user, (paramlog_level)level, line, length - 1);
        return true;
    }
    const int stream = target == PLG_TARGET_STDOUT ? PLG_OS_STDOUT : PLG_OS_STDERR;
    return (!ended_inside_line || write_to_stream(stream, "\n", 1)) &&
           write_to_stream(stream, line, length);
}

void plg_complain_parts(const char *const *parts)
{
    char line[256];
    plg_send_line(PARAMLOG_WARN, line, plg_compose_warning(line, sizeof line, parts));
}
#endif
