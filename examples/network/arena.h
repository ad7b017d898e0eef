/* Memory that is freed all at once. An all-zero arena is empty. */
#ifndef NETWORK_ARENA_H
#define NETWORK_ARENA_H

#include <stddef.h>

struct arena {
    struct block *blocks;
};

/* Gives zeroed memory, or ends the program if there is none. */
void *arena_allocate(struct arena *arena, size_t size);
void arena_free(struct arena *arena);

#endif
