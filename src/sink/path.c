#include "sink/path.h"

#include "os/os.h"
#include "os/paths.h"
#include "text/digits.h"
#include "text/slice.h"

#include <errno.h>

#define PID_DIGITS 10

struct pattern {
    char *text;
    size_t length;
    size_t expanded; /* the most that the length can be once %p is a number */
};

static void add_character(struct pattern *p, char c)
{
    if (++p->expanded < PLG_PATH_MAX) {
        p->text[p->length++] = c;
    }
}

static void add_literal(struct pattern *p, const char *text)
{
    for (; *text; text++) {
        if (*text == '%') {
            add_character(p, '%');
        }
        add_character(p, *text);
    }
}

/* `rest` starts after the %e. */
static const char *add_variable(struct pattern *p, struct plg_slice *rest)
{
    char name[128];
    if (!plg_starts_with(*rest, plg_slice_of("{")) || !memchr(rest->text, '}', rest->length)) {
        return "%e needs a name in braces";
    }
    const struct plg_slice given = plg_slice_from(plg_take_until(rest, '}'), 1);
    if (given.length >= sizeof name) {
        return "the variable's name is too long";
    }
    *plg_put_slice(name, given) = '\0';
    const char *value = plg_os_variable(name);
    if (!value) {
        return "the variable in %e{} is not set";
    }
    add_literal(p, value);
    return NULL;
}

static const char *expand_pattern(struct pattern *p, struct plg_slice rest)
{
    while (rest.length) {
        const char c = rest.text[0];
        const int code = c == '%' && rest.length > 1 ? rest.text[1] : 0;
        rest = plg_slice_from(rest, code ? 2 : 1);
        char host[256];
        const char *wrong = NULL;
        if (c != '%') {
            add_character(p, c);
        } else if (code == 'p' || code == '%') {
            add_character(p, '%');
            add_character(p, (char)code);
            p->expanded += PID_DIGITS;
        } else if (code == 'h') {
            add_literal(p, plg_os_host_name(host, sizeof host) ? host : "unknown");
        } else {
            wrong = code == 'e' ? add_variable(p, &rest) : "there is no such % pattern";
        }
        if (wrong) {
            return wrong;
        }
    }
    return NULL;
}

const char *plg_resolve_path(char *path)
{
    static char written[PLG_PATH_MAX], directory[PLG_PATH_MAX];
    const struct plg_slice text = plg_slice_of(memcpy(written, path, sizeof written));
    struct pattern p = {path, 0, 0};
    const char *wrong = expand_pattern(&p, text);
    path[p.length] = '\0';
    if (!wrong && p.length && !plg_is_rooted(path) &&
        plg_os_current_directory(directory, sizeof directory)) {
        p = (struct pattern){path, 0, 0};
        add_literal(&p, directory);
        add_character(&p, '/');
        wrong = expand_pattern(&p, text);
    }
    path[p.length] = '\0';
    plg_use_slashes(path);
    return wrong                        ? wrong
           : !p.length                  ? "the path is empty"
           : p.expanded >= PLG_PATH_MAX ? "the path is too long"
                                        : NULL;
}

void plg_finish_path(char *path, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == '%' && *++pattern == 'p') {
            path = plg_put_u64(path, plg_os_process_id());
        } else {
            *path++ = *pattern;
        }
    }
    *path = '\0';
}

int plg_make_parent_directories(char *path)
{
    int error = 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        error = plg_os_make_directory(path);
        *slash = '/';
    }
    return error == EEXIST ? 0 : error;
}
