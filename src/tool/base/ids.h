/* Numbers distinct things from 0, by their hashes, so that plain arrays can hold facts of them. */
#ifndef PLG_IDS_H
#define PLG_IDS_H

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

/* A hash that is new gets the id `count`. `fresh`, unless NULL, says whether it was. */
uint32_t plg_id_of(struct plg_ids *ids, uint64_t hash, bool *fresh);
void plg_free_ids(struct plg_ids *ids);

uint64_t plg_hash_text(struct plg_slice text);
/* The hash of a sequence, from that of its start and one more item. */
uint64_t plg_hash_more(uint64_t hash, uint64_t item);

#endif
