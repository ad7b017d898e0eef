/* A libFuzzer target for the reader of .npy files. */
#include "tool/reader/npy.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct plg_npy npy;
    FILE *file = size ? fmemopen((void *)(uintptr_t)data, size, "r") : NULL;
    if (!file) {
        return 0;
    }
    const char *problem = plg_npy_start(&npy, file);
    while (!problem && npy.left) {
        problem = plg_npy_read(&npy);
    }
    if (!problem && npy.count > size / npy.item_size) {
        abort();
    }
    fclose(file);
    return 0;
}
