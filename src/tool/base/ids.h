/* A hash table that gives each distinct hash a small id, counting from 0. The caller keeps its data
 * in a list that the id indexes. */
#ifndef PLG_TOOL_BASE_IDS_H
#define PLG_TOOL_BASE_IDS_H

#include "text/slice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLG_NO_ID UINT32_MAX

struct plg_ids {
    uint64_t *hashes; /* by id */
    uint32_t *slots;  /* an id plus 1, or 0 */
    size_t slot_count;
    uint32_t count;
};

/* Returns the id of a hash. A new hash gets the id `count`, and sets `*is_new` unless that is
 * NULL. */
uint32_t plg_id_of(struct plg_ids *ids, uint64_t hash, bool *is_new);
/* Returns PLG_NO_ID for a new hash, and does not add it. */
uint32_t plg_find_id(const struct plg_ids *ids, uint64_t hash);
void plg_free_ids(struct plg_ids *ids);

uint64_t plg_hash_text(struct plg_slice text);
/* Combines the hash of a sequence with one more item. */
uint64_t plg_hash_more(uint64_t hash, uint64_t item);

#endif
