/* XXH64 with seed 0, as the xxHash specification defines it. */
#ifndef PLG_XXH64_H
#define PLG_XXH64_H

#include <stddef.h>
#include <stdint.h>

#define PLG_XXH64_STRIPE 32

struct plg_xxh64 {
    uint64_t lanes[4];
    uint64_t length;
    unsigned char tail[PLG_XXH64_STRIPE];
};

void plg_start_xxh64(struct plg_xxh64 *hash);
/* Every piece but the last must be whole stripes. */
void plg_add_xxh64(struct plg_xxh64 *hash, const void *data, size_t size);
uint64_t plg_finish_xxh64(const struct plg_xxh64 *hash);

#endif
