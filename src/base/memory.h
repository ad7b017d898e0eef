/* Memory straight from the kernel. The host's allocator may be the thing that is being debugged,
 * and is out of reach in a signal handler. */
#ifndef PLG_MEMORY_H
#define PLG_MEMORY_H

#include <stddef.h>

/* Zeroed pages, which take no room until they are touched; or NULL. */
void *plg_map(size_t size);
void plg_unmap(void *memory, size_t size);

/* Zeroed memory, aligned to 16, that lasts as long as the library; or NULL. Needs the registry
 * lock. */
void *plg_keep(size_t size);

/* Gives back all of the above. Nothing of the library may run from then on. */
void plg_unmap_all(void);

/* Like plg_map, but it outlasts the library. */
void *plg_map_for_good(size_t size);

#endif
