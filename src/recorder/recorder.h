/* The flight recorder: rings in a mapped file.
 *
 * The file is a pool of blocks. A thread's ring fills one block, keeps the one before it, and then
 * takes the oldest that no ring holds. So busy threads share all the room, and a quiet thread still
 * keeps its last records, until it ends. No step waits for another thread. */
#ifndef PLG_RECORDER_H
#define PLG_RECORDER_H

#include "recorder/format.h"

#include <stdatomic.h>

struct plg_recorder;

/* The producer's view of its ring. All zero is a ring that has yet to start. */
struct plg_recorder_ring {
    struct plg_recorder *recorder;
    struct plg_block *block, *previous;
    struct plg_block *released; /* the block that it was in when its last thread ended */
    uint64_t count;
    uint64_t first; /* the count at the start of its block */
    uint32_t used;
    uint32_t id;
    struct plg_mark mark; /* the last in its block */
};

struct plg_block_state {
    atomic_bool held;
    uint32_t records; /* as of when its ring left it; only the holder uses this */
};

struct plg_recorder {
    struct plg_file_header *header;
    size_t size;
    uint32_t block_count;
    atomic_uint next_block;
    atomic_uint next_ring;
    /* Relaxed: these two only spare a line that will be dropped a search, or the registry lock. */
    atomic_uint held_count;
    atomic_bool refuses_layouts;
    struct plg_recorder_ring definitions; /* under the registry lock; it never gives a block back */
    struct plg_block_state states[];
};

/* Needs the registry lock. Returns 0 or an errno value; see plg_create_recorder_file. */
int plg_open_recorder(char *path, size_t size, struct plg_recorder **opened);

/* Needs the registry lock. Stores what records depend on; false if there is no room. */
bool plg_define(struct plg_recorder *recorder, int what, uint32_t plan, struct plg_slice bytes);

/* Gives the ring a block of this recorder's with room for `stride`; false if every block is held.
 */
bool plg_next_block(struct plg_recorder *recorder, struct plg_recorder_ring *ring, uint32_t stride);

/* For a thread that ends. Its records stay until their blocks are next in turn. It does not touch
 * the file, which a forked child no longer has. */
void plg_release_blocks(struct plg_recorder_ring *ring);

/* For a thread that was cut off in the middle of a record: goes by what the file has. */
void plg_repair_ring(struct plg_recorder_ring *ring);

static inline bool plg_block_has_room(const struct plg_recorder *recorder,
                                      const struct plg_recorder_ring *ring, uint32_t stride)
{
    return ring->recorder == recorder && stride <= PLG_BLOCK_BYTES - ring->used;
}

/* Release pairs with a reader of the live file. It also means that, whenever the process dies,
 * `used` covers whole records only. */
static inline void plg_block_commit(struct plg_recorder_ring *ring, uint32_t stride)
{
    ring->count++;
    ring->used += stride;
    __atomic_store_n(&ring->block->header.used, ring->used, __ATOMIC_RELEASE);
}

#endif
