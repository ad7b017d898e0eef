#include "recorder/recorder.h"

#include "os/clock.h"
#include "os/memory.h"
#include "recorder/file.h"

#include <errno.h>

static struct plg_block *blocks_of(const struct plg_recorder *recorder)
{
    return (void *)(recorder->header + 1);
}

int plg_open_recorder(char *path, size_t size, struct plg_recorder **opened)
{
    const size_t count = (size - sizeof(struct plg_file_header)) / sizeof(struct plg_block);
    struct plg_recorder *recorder = plg_keep(sizeof *recorder + count * sizeof *recorder->states);
    const int error = recorder ? plg_create_recorder_file(path, size, &recorder->header) : ENOMEM;
    if (!error) {
        recorder->size = size;
        recorder->block_count = (uint32_t)count;
        *opened = recorder;
    }
    return error;
}

static struct plg_block_state *state_of(struct plg_recorder *recorder,
                                        const struct plg_block *block)
{
    return recorder->states + (block - blocks_of(recorder));
}

/* Acquire pairs with the release in let_go. */
static bool try_to_hold(struct plg_recorder *recorder, const struct plg_block *block)
{
    if (atomic_exchange_explicit(&state_of(recorder, block)->held, true, memory_order_acquire)) {
        return false;
    }
    atomic_fetch_add_explicit(&recorder->held_count, 1, memory_order_relaxed);
    return true;
}

static void let_go(struct plg_recorder *recorder, const struct plg_block *block)
{
    if (block) {
        atomic_fetch_sub_explicit(&recorder->held_count, 1, memory_order_relaxed);
        atomic_store_explicit(&state_of(recorder, block)->held, false, memory_order_release);
    }
}

/* The counter only spreads the search. */
static struct plg_block *take_block(struct plg_recorder *recorder)
{
    if (atomic_load_explicit(&recorder->held_count, memory_order_relaxed) >=
        recorder->block_count) {
        return NULL;
    }
    for (uint32_t tries = 0; tries < 2 * recorder->block_count; tries++) {
        const uint32_t i =
            atomic_fetch_add_explicit(&recorder->next_block, 1, memory_order_relaxed) %
            recorder->block_count;
        if (try_to_hold(recorder, blocks_of(recorder) + i)) {
            return blocks_of(recorder) + i;
        }
    }
    return NULL;
}

/* A reader copies a block between two looks at `reuses`. Sequentially consistent, so that neither
 * it nor a death can find old and new contents mixed. */
static void start_block(struct plg_recorder *recorder, struct plg_recorder_ring *ring,
                        struct plg_block *block, uint32_t contents)
{
    __atomic_store_n(&block->header.used, 0, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&block->header.reuses, 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&block->header.contents, contents, __ATOMIC_SEQ_CST);
    struct plg_block_state *state = state_of(recorder, block);
    __atomic_fetch_add(&recorder->header->overwritten, state->records, __ATOMIC_SEQ_CST);
    state->records = 0;
    block->header.reading_plan = 0;
    block->header.ring = ring->id;
    block->header.first = ring->first = ring->count;
    ring->recorder = recorder;
    ring->previous = ring->block;
    ring->block = block;
    ring->used = 0;
    ring->mark = (struct plg_mark){0}; /* a block must be readable without the one before it */
}

static void note_records(const struct plg_recorder_ring *ring)
{
    if (ring->block) {
        state_of(ring->recorder, ring->block)->records = (uint32_t)(ring->count - ring->first);
    }
}

void plg_release_blocks(struct plg_recorder_ring *ring)
{
    if (ring->block) {
        note_records(ring);
        let_go(ring->recorder, ring->previous);
        let_go(ring->recorder, ring->block);
        ring->released = ring->block;
        ring->block = ring->previous = NULL;
        ring->used = PLG_BLOCK_BYTES;
    }
}

void plg_repair_ring(struct plg_recorder_ring *ring)
{
    ring->used = ring->block ? ring->block->header.used : PLG_BLOCK_BYTES;
    ring->previous = ring->previous == ring->block ? NULL : ring->previous;
    ring->mark = (struct plg_mark){0};
}

/* The next thread goes on where the last one stopped, unless that block has been reused. Otherwise
 * a run of short-lived threads would spend a block on each. */
static bool take_back_block(struct plg_recorder_ring *ring, uint32_t stride)
{
    struct plg_block *block = ring->released;
    ring->released = NULL;
    if (!block || !try_to_hold(ring->recorder, block)) {
        return false;
    }
    if (block->header.contents != PLG_BLOCK_RECORDS || block->header.ring != ring->id ||
        stride > PLG_BLOCK_BYTES - block->header.used) {
        let_go(ring->recorder, block);
        return false;
    }
    ring->block = block;
    ring->used = block->header.used;
    return true;
}

bool plg_next_block(struct plg_recorder *recorder, struct plg_recorder_ring *ring, uint32_t stride)
{
    if (ring->recorder != recorder) {
        *ring = (struct plg_recorder_ring){
            .id = atomic_fetch_add_explicit(&recorder->next_ring, 1, memory_order_relaxed)};
    }
    if (take_back_block(ring, stride)) {
        return true;
    }
    note_records(ring);
    struct plg_block *block = take_block(recorder);
    if (block) {
        /* In this order, a jump from a handler cannot leave the ring with another's block. */
        const struct plg_block *oldest = ring->previous;
        ring->previous = NULL;
        atomic_signal_fence(memory_order_seq_cst);
        let_go(recorder, oldest);
    }
    /* When every block is held, the ring goes on in those that it has. */
    block = block ? block : ring->previous ? ring->previous : ring->block;
    if (block) {
        start_block(recorder, ring, block, PLG_BLOCK_RECORDS);
        ring->previous = ring->previous == block ? NULL : ring->previous;
    }
    return block != NULL;
}

bool plg_define(struct plg_recorder *recorder, int what, uint32_t plan, struct plg_slice bytes)
{
    struct plg_recorder_ring *ring = &recorder->definitions;
    struct plg_piece piece = {0, (uint32_t)bytes.length, plg_checksum(bytes), 0};
    const uint32_t overhead = sizeof(struct plg_record) + sizeof piece;
    while (piece.offset < piece.total) {
        if (!plg_block_has_room(recorder, ring, overhead + 8)) {
            /* Half of the file is kept for records. The id counts the blocks taken. */
            struct plg_block *block =
                ring->id < recorder->block_count / 2 ? take_block(recorder) : NULL;
            if (!block) {
                return false;
            }
            start_block(recorder, ring, block, PLG_BLOCK_DEFINITIONS);
            ring->id++;
        }
        const uint32_t left = PLG_BLOCK_BYTES - ring->used;
        const uint32_t room = (left < PLG_RECORD_MAX ? left : PLG_RECORD_MAX) - overhead;
        const uint32_t size = piece.total - piece.offset < room ? piece.total - piece.offset : room;
        const struct plg_record record = {plg_record_header(overhead + size, what, plan),
                                          plg_now(true)};
        unsigned char *out = ring->block->bytes + ring->used;
        memcpy(out, &record, sizeof record);
        memcpy(out + sizeof record, &piece, sizeof piece);
        memcpy(out + overhead, bytes.text + piece.offset, size);
        plg_block_commit(ring, plg_record_stride(&record));
        piece.offset += size;
    }
    return true;
}
