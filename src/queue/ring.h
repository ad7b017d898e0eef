/* A ring of records with a single producer and a single consumer.
 *
 * Positions count bytes and wrap around, so they are compared by unsigned difference. A record
 * never wraps: one that starts near the end runs on into an overhang, and the bytes that it would
 * have taken at the start go unused for that lap. */
#ifndef PLG_RING_H
#define PLG_RING_H

#include "record/layout.h"

#include <stdatomic.h>

#define PLG_RING_SIZE (512U << 10)
/* Fuller than this, a producer looks at the tail again and hurries the writer. */
#define PLG_RING_BUSY (PLG_RING_SIZE / 2)
/* So that every ring that is used for a lap crosses the wraparound. */
#define PLG_RING_START (0U - PLG_RING_SIZE)

struct plg_spsc_ring {
    /* The producer's. */
    _Alignas(128) atomic_uint head; /* the end of the committed records */
    unsigned tail_seen;

    /* The consumer's. */
    _Alignas(128)
        atomic_uint tail; /* the records before this are written, and their room is free */
    unsigned read;        /* those before this are at least in an output's buffer */

    _Alignas(128) unsigned char bytes[PLG_RING_SIZE + PLG_STRIDE_MAX];
};

/* Empties the ring. The caller is, for now, both its producer and its consumer. */
static inline void plg_ring_reset(struct plg_spsc_ring *ring)
{
    ring->tail_seen = ring->read = PLG_RING_START;
    atomic_store_explicit(&ring->head, PLG_RING_START, memory_order_relaxed);
    atomic_store_explicit(&ring->tail, PLG_RING_START, memory_order_relaxed);
}

/* The same, but a record that is being made stays where it is. */
static inline void plg_ring_discard(struct plg_spsc_ring *ring)
{
    ring->tail_seen = ring->read = atomic_load_explicit(&ring->head, memory_order_relaxed);
    atomic_store_explicit(&ring->tail, ring->read, memory_order_relaxed);
}

static inline struct plg_record *plg_ring_at(struct plg_spsc_ring *ring, unsigned position)
{
    return (void *)(ring->bytes + position % PLG_RING_SIZE);
}

/* Producer: the bytes in use, going by its last look at the tail. Relaxed: the head is its own. */
static inline unsigned plg_ring_used(struct plg_spsc_ring *ring)
{
    return atomic_load_explicit(&ring->head, memory_order_relaxed) - ring->tail_seen;
}

/* Producer: looks again. Acquire pairs with plg_ring_free: the consumer has done with that room. */
static inline unsigned plg_ring_used_now(struct plg_spsc_ring *ring)
{
    ring->tail_seen = atomic_load_explicit(&ring->tail, memory_order_acquire);
    return plg_ring_used(ring);
}

/* Producer: where the next record goes. It needs PLG_STRIDE_MAX bytes that are not in use. */
static inline struct plg_record *plg_ring_reserve(struct plg_spsc_ring *ring)
{
    return plg_ring_at(ring, atomic_load_explicit(&ring->head, memory_order_relaxed));
}

/* Producer: release pairs with plg_ring_head, and publishes the record and its plan. The inline
 * path does the same store through its cursor. */
static inline void plg_ring_commit(struct plg_spsc_ring *ring, const struct plg_record *record)
{
    const unsigned head = atomic_load_explicit(&ring->head, memory_order_relaxed);
    atomic_store_explicit(&ring->head, head + plg_record_stride(record), memory_order_release);
}

/* Consumer: acquire pairs with plg_ring_commit. */
static inline unsigned plg_ring_head(struct plg_spsc_ring *ring)
{
    return atomic_load_explicit(&ring->head, memory_order_acquire);
}

/* Relaxed: the tail is the consumer's own, and to anyone else this is only a hint. */
static inline unsigned plg_ring_tail(struct plg_spsc_ring *ring)
{
    return atomic_load_explicit(&ring->tail, memory_order_relaxed);
}

/* Consumer: frees what it has read. Release pairs with plg_ring_used_now. */
static inline void plg_ring_free(struct plg_spsc_ring *ring)
{
    atomic_store_explicit(&ring->tail, ring->read, memory_order_release);
}

/* Consumer: goes back to the first record that is not written. */
static inline void plg_ring_rewind(struct plg_spsc_ring *ring)
{
    ring->read = plg_ring_tail(ring);
}

#endif
