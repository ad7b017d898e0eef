#include "os/memory.h"

#include "os/os.h"

#define KEEP_BLOCK ((size_t)256 << 10)
#define LEDGER_ENTRIES 255

/* Every mapping has an entry, so that plg_unmap_all finds it. A thread claims one without a lock.
 * Acquire and release pass an entry from one owner to the next, and publish a new page. */
struct ledger {
    _Atomic(struct ledger *) next;
    struct {
        _Atomic(void *) memory;
        size_t size;
    } entries[LEDGER_ENTRIES];
};
static struct ledger first_ledger;

static struct ledger *next_ledger(struct ledger *ledger)
{
    return atomic_load_explicit(&ledger->next, memory_order_acquire);
}

static void add_ledger(struct ledger *last)
{
    struct ledger *none = NULL, *fresh = plg_os_map(sizeof *fresh);
    if (fresh && !atomic_compare_exchange_strong_explicit(
                     &last->next, &none, fresh, memory_order_release, memory_order_relaxed)) {
        plg_os_unmap(fresh, sizeof *fresh);
    }
}

/* Changes one entry from `from` to `to`, and gives the place of its size; or NULL. */
static size_t *replace_entry(void *from, void *to)
{
    for (struct ledger *ledger = &first_ledger; ledger; ledger = next_ledger(ledger)) {
        for (int i = 0; i < LEDGER_ENTRIES; i++) {
            void *found = atomic_load_explicit(&ledger->entries[i].memory, memory_order_relaxed);
            if (found == from && atomic_compare_exchange_strong_explicit(
                                     &ledger->entries[i].memory, &found, to, memory_order_acq_rel,
                                     memory_order_relaxed)) {
                return &ledger->entries[i].size;
            }
        }
        if (to && !next_ledger(ledger)) {
            add_ledger(ledger);
        }
    }
    return NULL;
}

void *plg_map(size_t size)
{
    void *memory = plg_os_map(size);
    size_t *noted_size = memory ? replace_entry(NULL, memory) : NULL;
    if (noted_size) {
        *noted_size = size;
    }
    return memory;
}

void plg_unmap(void *memory, size_t size)
{
    replace_entry(memory, NULL);
    plg_os_unmap(memory, size);
}

void plg_unmap_all(void)
{
    for (struct ledger *ledger = &first_ledger, *next; ledger; ledger = next) {
        for (int i = 0; i < LEDGER_ENTRIES; i++) {
            void *memory = atomic_load_explicit(&ledger->entries[i].memory, memory_order_acquire);
            if (memory) {
                plg_os_unmap(memory, ledger->entries[i].size);
            }
        }
        next = next_ledger(ledger);
        if (ledger != &first_ledger) {
            plg_os_unmap(ledger, sizeof *ledger);
        }
    }
}

void *plg_keep(size_t size)
{
    static char *next;
    static size_t left;
    size = (size + 15) & ~(size_t)15;
    if (size > KEEP_BLOCK / 4) {
        return plg_map(size);
    }
    if (size > left) {
        next = plg_map(KEEP_BLOCK);
        left = next ? KEEP_BLOCK : 0;
        if (!next) {
            return NULL;
        }
    }
    left -= size;
    next += size;
    return next - size;
}

/* Acquire and release pass an area from one user to the next. */
void *plg_borrow(struct plg_spares *spares, size_t size)
{
    void *area = NULL;
    for (int i = 0; i < PLG_SPARES && !area; i++) {
        area = atomic_exchange_explicit(spares->areas + i, NULL, memory_order_acquire);
    }
    return area ? area : plg_map(size);
}

void plg_give_back(struct plg_spares *spares, void *area, size_t size)
{
    for (int i = 0; i < PLG_SPARES && area; i++) {
        area = atomic_exchange_explicit(spares->areas + i, area, memory_order_acq_rel);
    }
    if (area) {
        plg_unmap(area, size);
    }
}

/* Acquire pairs with the releases below and in plg_release, which publish a new member of the pool
 * and pass an old one on. */
void *plg_new_counted(plg_counted_ref *pool, size_t size, void (*destroy)(struct plg_counted *it))
{
    struct plg_counted *object = atomic_load_explicit(pool, memory_order_acquire);
    while (object && atomic_exchange_explicit(&object->taken, true, memory_order_acquire)) {
        object = object->next;
    }
    if (!object) {
        object = plg_map(size);
        if (!object) {
            return NULL;
        }
        atomic_init(&object->taken, true);
        object->destroy = destroy;
        object->next = atomic_load_explicit(pool, memory_order_relaxed);
        while (!atomic_compare_exchange_weak_explicit(pool, &object->next, object,
                                                      memory_order_release, memory_order_relaxed)) {
        }
    }
    atomic_store_explicit(&object->users, 1, memory_order_release);
    return object;
}

/* Between the two loads the object may have been destroyed, and even reused. So it is counted only
 * while it has other users, and kept only if it is still the published one. Acquire pairs with the
 * release that published it. */
void *plg_acquire(plg_counted_ref *place)
{
    struct plg_counted *object;
    while ((object = atomic_load_explicit(place, memory_order_acquire))) {
        unsigned users = atomic_load_explicit(&object->users, memory_order_relaxed);
        if (users &&
            atomic_compare_exchange_weak_explicit(&object->users, &users, users + 1,
                                                  memory_order_acquire, memory_order_relaxed)) {
            if (object == atomic_load_explicit(place, memory_order_acquire)) {
                break;
            }
            plg_release(object);
        }
    }
    return object;
}

/* Relaxed: the caller keeps the object alive. */
void plg_retain(struct plg_counted *object)
{
    atomic_fetch_add_explicit(&object->users, 1, memory_order_relaxed);
}

/* Acquire and release put every use of the object before its end. */
void plg_release(void *object)
{
    struct plg_counted *counted = object;
    if (counted && atomic_fetch_sub_explicit(&counted->users, 1, memory_order_acq_rel) == 1) {
        counted->destroy(counted);
        atomic_store_explicit(&counted->taken, false, memory_order_release);
    }
}
