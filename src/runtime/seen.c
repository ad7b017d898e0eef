#include "runtime/seen.h"

#include "os/memory.h"
#include "text/hash.h"

#include <errno.h>
#include <stdatomic.h>

#define SEEN_SLOTS 8192
#define SEEN_PROBES 64

/* Acquire and release pass the table on, as any pointer to new memory. */
static _Atomic uint64_t *seen_table(struct plg_plan *plan)
{
    _Atomic uint64_t *table = atomic_load_explicit(&plan->seen, memory_order_acquire);
    if (!table) {
        const int saved = errno;
        void *fresh = plg_map(SEEN_SLOTS * sizeof *table);
        if (fresh && atomic_compare_exchange_strong_explicit(
                         &plan->seen, &table, fresh, memory_order_acq_rel, memory_order_acquire)) {
            table = fresh;
        } else if (fresh) {
            plg_unmap(fresh, SEEN_SLOTS * sizeof *table);
        }
        errno = saved;
    }
    return table;
}

/* Sites that look alike share a plan, so the hash covers the site. Relaxed: it publishes nothing.
 */
bool plg_is_new(struct plg_plan *plan, const struct paramlog_site_ *site,
                const struct plg_record *record)
{
    _Atomic uint64_t *table = seen_table(plan);
    const uint64_t hash =
        (plg_hash(record + 1, plg_record_size(record) - sizeof *record) ^ (uintptr_t)site) |
        (uint64_t)1 << 63;
    for (unsigned i = 0; table && i < SEEN_PROBES; i++) {
        _Atomic uint64_t *slot = table + (hash + i) % SEEN_SLOTS;
        uint64_t held = atomic_load_explicit(slot, memory_order_relaxed);
        if (!held && atomic_compare_exchange_strong_explicit(
                         slot, &held, hash, memory_order_relaxed, memory_order_relaxed)) {
            return true;
        }
        if (held == hash) {
            return false;
        }
    }
    return true;
}
