/* Whether the host's memory can be read, for pointers=check. Asking the system is slow, so one call
 * of a macro asks once about each page. These functions leave errno unchanged. */
#ifndef PLG_READABLE_H
#define PLG_READABLE_H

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

/* In both of these, a NULL `pages` stands for pointers=trust: the answer is then yes. */
bool plg_can_read(struct plg_pages *pages, const void *start, size_t size);
/* Whether strnlen(text, most) would return. */
bool plg_can_read_string(struct plg_pages *pages, const char *text, size_t most);

#endif
