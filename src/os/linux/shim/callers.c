#include "os/linux/shim/callers.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { PATH_KEPT = 320, NAME_KEPT = 320 };
_Static_assert(PATH_KEPT + NAME_KEPT + sizeof ":+0x" + 16 <= PLG_PLACE_SIZE, "the longest fits");

static char *put_text(char *out, const char *text, size_t most)
{
    for (; most > 0 && *text; most--) {
        *out++ = *text++;
    }
    return out;
}

static char *put_hex(char *out, uintptr_t number)
{
    int digits = 1;
    for (uintptr_t rest = number / 16; rest; rest /= 16) {
        digits++;
    }
    for (out = put_text(out, "0x", 2); digits-- > 0;) {
        *out++ = "0123456789abcdef"[number >> 4 * digits & 15];
    }
    return out;
}

/* A place that is being named, and where its text goes on. */
struct naming {
    uintptr_t offset;
    char *out;
};

/* Writes FUNCTION+ and makes the offset one from there, if the table has a function at it. */
static bool put_function(const struct plg_symbols *symbols, void *data)
{
    struct naming *naming = data;
    for (const ElfW(Sym) *s = symbols->first; s < symbols->end; s++) {
        const char *name = plg_function_name(symbols, s);
        if (name && naming->offset - s->st_value < s->st_size) {
            naming->offset -= s->st_value;
            naming->out = put_text(put_text(naming->out, name, NAME_KEPT), "+", 1);
            return true;
        }
    }
    return false;
}

/* A long path keeps its end. */
static char *put_path(char *out, const char *path)
{
    if (*path) {
        const size_t length = strlen(path);
        return put_text(out, path + (length > PATH_KEPT ? length - PATH_KEPT : 0), PATH_KEPT);
    }
    const ssize_t length = readlink(PLG_PROGRAM_FILE, out, PATH_KEPT);
    return length > 0 && length < PATH_KEPT
               ? out + length
               : put_text(out, program_invocation_short_name, PATH_KEPT);
}

void plg_name_place(char place[PLG_PLACE_SIZE], const struct plg_object *object, uintptr_t address)
{
    if (object) {
        struct naming naming = {address - object->base,
                                put_text(put_path(place, object->path), ":", 1)};
        plg_visit_symbols(object, put_function, &naming);
        *put_hex(naming.out, naming.offset) = '\0';
    } else {
        *put_hex(place, address) = '\0';
    }
}
