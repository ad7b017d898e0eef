#include "tool/base/ids.h"

#include "tensor/xxh3.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdlib.h>

uint64_t plg_hash_text(struct plg_slice text)
{
    struct plg_xxh3 hash;
    plg_start_xxh3(&hash, NULL);
    return plg_finish_xxh3(&hash, text.text, text.length);
}

uint64_t plg_hash_more(uint64_t hash, uint64_t item)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    hash = ((hash + 1) * odd ^ item) * odd;
    hash = (hash ^ hash >> 32) * odd;
    return hash ^ hash >> 29;
}

static uint32_t *slot_of(const struct plg_ids *ids, uint64_t hash)
{
    const size_t mask = ids->slot_count - 1;
    size_t at = (size_t)hash & mask;
    while (ids->slots[at] && ids->hashes[ids->slots[at] - 1] != hash) {
        at = (at + 1) & mask;
    }
    return &ids->slots[at];
}

uint32_t plg_id_of(struct plg_ids *ids, uint64_t hash, bool *is_new)
{
    if (ids->count >= ids->slot_count / 2) {
        free(ids->slots);
        ids->slot_count = ids->slot_count ? 2 * ids->slot_count : 16;
        ids->slots = plg_filled(ids->slot_count, sizeof *ids->slots, 0);
        ids->hashes = plg_cli_resize(ids->hashes, ids->slot_count / 2, sizeof *ids->hashes);
        for (uint32_t id = 0; id < ids->count; id++) {
            *slot_of(ids, ids->hashes[id]) = id + 1;
        }
    }
    uint32_t *slot = slot_of(ids, hash);
    if (is_new) {
        *is_new = !*slot;
    }
    if (!*slot) {
        ids->hashes[ids->count] = hash;
        *slot = ++ids->count;
    }
    return *slot - 1;
}

uint32_t plg_find_id(const struct plg_ids *ids, uint64_t hash)
{
    return ids->count ? *slot_of(ids, hash) - 1 : PLG_NO_ID;
}

void plg_free_ids(struct plg_ids *ids)
{
    free(ids->hashes);
    free(ids->slots);
    *ids = (struct plg_ids){0};
}
