/* The library's memory, straight from the system. The host's allocator may be the thing that is
 * being debugged, and is out of reach in a signal handler. */
#ifndef PLG_MEMORY_H
#define PLG_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* Zeroed pages, which take no room until they are touched; or NULL. */
void *plg_map(size_t size);
void plg_unmap(void *memory, size_t size);

/* Zeroed memory, aligned to 16, that lasts as long as the library; or NULL. Needs the registry
 * lock. */
void *plg_keep(size_t size);

/* Work areas of one size, kept for the next call of any thread or handler. All zero is empty. */
#define PLG_SPARES 8
struct plg_spares {
    _Atomic(void *) areas[PLG_SPARES];
};

/* An area as its last user left it; or NULL, which may be given back too. */
void *plg_borrow(struct plg_spares *spares, size_t size);
void plg_give_back(struct plg_spares *spares, void *area, size_t size);

/* Gives back all of the above. Nothing of the library may run from then on. */
void plg_unmap_all(void);

#endif
