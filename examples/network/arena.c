#include "arena.h"

#include <stdio.h>
#include <stdlib.h>

struct block {
    struct block *next;
    max_align_t payload[];
};

void *arena_allocate(struct arena *arena, size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    if (!block) {
        perror("network");
        exit(EXIT_FAILURE);
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return block->payload;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}
