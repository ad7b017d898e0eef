#include "base/memory.h"

#include <sys/mman.h>

#define KEEP_BLOCK ((size_t)256 << 10)

void *plg_map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void plg_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}

void *plg_keep(size_t size)
{
    static char *next;
    static size_t left;
    size = (size + 15) & ~(size_t)15;
    if (size > KEEP_BLOCK / 4) {
        return plg_map(size);
    }
    if (size > left) {
        next = plg_map(KEEP_BLOCK);
        left = next ? KEEP_BLOCK : 0;
        if (!next) {
            return NULL;
        }
    }
    left -= size;
    next += size;
    return next - size;
}
