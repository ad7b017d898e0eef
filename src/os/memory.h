/* The library's memory, straight from the system. The host's allocator may be the thing that is
 * being debugged, and is out of reach in a signal handler. */
#ifndef PLG_MEMORY_H
#define PLG_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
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

/* The first member of an object that threads share with no lock, by counting its users. Its memory
 * stays in its pool for good, so a thread may safely look at one whose last user has just left. */
struct plg_counted {
    atomic_uint users;
    atomic_bool taken;                       /* from its pool */
    void (*destroy)(struct plg_counted *it); /* the last user calls this */
    struct plg_counted *next;                /* in its pool */
};

/* A pool, or a place where an object is published. Such a place counts as one of its users. */
typedef _Atomic(struct plg_counted *) plg_counted_ref;

/* An object as its last user left it, with the caller as its one user; or NULL. */
void *plg_new_counted(plg_counted_ref *pool, size_t size, void (*destroy)(struct plg_counted *it));
/* Makes the caller a user of the object that is published there, and returns it; or NULL. */
void *plg_acquire(plg_counted_ref *place);
/* Adds a user to an object of which the caller is one. */
void plg_retain(struct plg_counted *object);
/* It may be NULL. */
void plg_release(void *object);

/* Gives back all of the above. Nothing of the library may run from then on. */
void plg_unmap_all(void);

#endif
