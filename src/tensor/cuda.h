/* Reads a tensor through the CUDA driver that the program has loaded. */
#ifndef PLG_CUDA_H
#define PLG_CUDA_H

#include "tensor/cuda_kernel.h"

#include <paramlog/detail/tasks.h>

/* What the driver says of an address. It is all zero for ordinary memory. */
struct plg_cuda_memory {
    void *context;
    int type, ordinal;
    uintptr_t start;
    size_t size;
};

struct plg_cuda {
    struct plg_cuda_driver driver;
    struct plg_cuda_memory memory;
    void *stream;
    struct plg_window window;
    struct plg_cuda_kernel kernel;
    bool may_be_copying; /* a copy could not be waited for, so its buffer must stay */
    /* What plg_end_cuda has to undo. */
    bool relaxed, retained, pushed;
    int capture_mode, device;
    char error[128];
};

/* Whether the tensor, which has elements and no hooks, is CUDA's to read. It does not start CUDA.
 */
bool plg_needs_cuda(struct plg_cuda *cuda, paramlog_cuda_finder_ *find,
                    const struct plg_reader *reader);

/* Waits for the tensor's stream. Unless the tensor is in ordinary memory, it then gives the reader
 * a window of `capacity` bytes, and a digester. Returns NULL, or why not; either way, plg_end_cuda
 * follows. */
const char *plg_begin_cuda(struct plg_cuda *cuda, paramlog_cuda_finder_ *find,
                           struct plg_reader *reader, size_t capacity);
void plg_end_cuda(struct plg_cuda *cuda);

#endif
