/* The 64-bit XXH3 with no seed, as the xxHash specification defines it. */
#ifndef PLG_XXH3_H
#define PLG_XXH3_H

#include "tensor/vector.h"

#define PLG_XXH3_STRIPE 64
#define PLG_XXH3_BLOCK 1024
#define PLG_XXH3_SCRAMBLER 0x9e3779b1U
/* How far ahead the sums of blocks are fetched. A device wrote them, so no near cache has them. */
#define PLG_XXH3_SUMS_AHEAD 4096

struct plg_xxh3 {
    const struct plg_vector_loops *vector; /* may be NULL */
    uint64_t lanes[8];
    uint64_t length;
    unsigned char recent[2 * PLG_XXH3_STRIPE]; /* starts with the last stripe so far */
};

void plg_start_xxh3(struct plg_xxh3 *hash, const struct plg_vector_loops *vector);
/* Takes whole blocks. More must follow. */
void plg_add_xxh3(struct plg_xxh3 *hash, const void *data, size_t size);
/* Takes what each of those blocks adds to the eight lanes, and needs the vector loops. A stripe or
 * more of data must follow. */
void plg_add_xxh3_sums(struct plg_xxh3 *hash, const void *sums, size_t blocks);
/* The secret, from which those sums are made. */
const void *plg_xxh3_key(void);
/* Takes the rest, which is empty only if the whole is. */
uint64_t plg_finish_xxh3(struct plg_xxh3 *hash, const void *data, size_t size);

#endif
