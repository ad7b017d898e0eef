/* Whether the host's memory can be read, for pointers=check. Asking the system is slow, so one call
 * of a macro asks once about each page. These functions leave errno unchanged. */
#ifndef PLG_READABLE_H
#define PLG_READABLE_H

#include "os/sizes.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLG_PAGES_REMEMBERED 16

/* Pages that were found readable. It must not outlive the host's call, after which
 * any of them may be unmapped. */
struct plg_pages {
    bool (*ask)(const void *address);
    uintptr_t last_bytes[PLG_PAGES_REMEMBERED];
};

static inline uintptr_t *plg_slot_of_page(struct plg_pages *pages, uintptr_t address)
{
    return pages->last_bytes + address / PLG_PAGE_MIN % PLG_PAGES_REMEMBERED;
}

static inline void plg_note_readable(struct plg_pages *pages, uintptr_t address)
{
    *plg_slot_of_page(pages, address) = address | (PLG_PAGE_MIN - 1);
}

/* Whether the bytes lie in one page that has been found readable, as most do. */
static inline bool plg_is_known_readable(struct plg_pages *pages, uintptr_t start, size_t size)
{
    const uintptr_t last_byte = start | (PLG_PAGE_MIN - 1);
    return size - 1 <= last_byte - start && *plg_slot_of_page(pages, start) == last_byte;
}

/* In both of these, a NULL `pages` stands for pointers=trust: the answer is then yes. */
bool plg_can_read(struct plg_pages *pages, const void *start, size_t size);
/* Whether strnlen(text, most) would return. */
bool plg_can_read_string(struct plg_pages *pages, const char *text, size_t most);

#endif
