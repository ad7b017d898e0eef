#include "capture/readable.h"

#include <errno.h>
#include <string.h>

/* The bytes from `address` to the end of its page. */
static size_t rest_of_page(uintptr_t address)
{
    return PLG_PAGE_MIN - address % PLG_PAGE_MIN;
}

static bool can_read_page(struct plg_pages *pages, uintptr_t address)
{
    if (plg_is_known_readable(pages, address, 1)) {
        return true;
    }
    const int saved = errno;
    const bool readable = pages->ask((const void *)address);
    errno = saved;
    if (readable) {
        plg_note_readable(pages, address);
    }
    return readable;
}

bool plg_can_read(struct plg_pages *pages, const void *start, size_t size)
{
    const uintptr_t first = (uintptr_t)start;
    if (!pages) {
        return true;
    }
    if (size > UINTPTR_MAX - first) {
        return false;
    }
    for (size_t done = 0; done < size; done += rest_of_page(first + done)) {
        if (!can_read_page(pages, first + done)) {
            return false;
        }
    }
    return true;
}

bool plg_can_read_string(struct plg_pages *pages, const char *text, size_t most)
{
    for (size_t done = 0; pages && done < most;) {
        const uintptr_t next = (uintptr_t)text + done;
        const size_t piece = rest_of_page(next) < most - done ? rest_of_page(next) : most - done;
        if (!can_read_page(pages, next)) {
            return false;
        }
        if (strnlen(text + done, piece) < piece) {
            break;
        }
        done += piece;
    }
    return true;
}
