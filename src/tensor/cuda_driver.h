/* The little of CUDA's driver API that is used, declared here so that the library builds without
 * CUDA. The driver keeps these names, numbers and layouts in every version.
 *
 * It is the driver's API and not the runtime's, as only that leaves cudaGetLastError alone. */
#ifndef PLG_CUDA_DRIVER_H
#define PLG_CUDA_DRIVER_H

#include <stddef.h>
#include <stdint.h>

enum { PLG_CUDA_ERROR_CAPTURE_IMPLICIT = 906 };
enum { PLG_CUDA_CAPTURE_RELAXED = 2 };
enum { PLG_CUDA_MEMORY_HOST = 1, PLG_CUDA_MEMORY_DEVICE = 2, PLG_CUDA_MEMORY_UNIFIED = 4 };
enum {
    PLG_CUDA_POINTER_CONTEXT = 1,
    PLG_CUDA_POINTER_MEMORY_TYPE = 2,
    PLG_CUDA_POINTER_BUFFER_ID = 7,
    PLG_CUDA_POINTER_IS_MANAGED = 8,
    PLG_CUDA_POINTER_DEVICE_ORDINAL = 9,
    PLG_CUDA_POINTER_RANGE_START = 11,
    PLG_CUDA_POINTER_RANGE_SIZE = 12,
    PLG_CUDA_POINTER_ACCESS = 16,
    PLG_CUDA_POINTER_MAPPING_SIZE = 18,
    PLG_CUDA_POINTER_MAPPING_START = 19
};
enum { PLG_CUDA_DEVICE_SHARES_MANAGED = 89 }; /* CONCURRENT_MANAGED_ACCESS */
enum { PLG_CUDA_PINNED_FOR_KERNELS = 2 };     /* CU_MEMHOSTALLOC_DEVICEMAP */

/* CUDA_MEMCPY2D. */
struct plg_cuda_copy {
    struct {
        size_t x, y;
        int memory_type;
        void *host;
        uintptr_t device;
        void *array;
        size_t pitch;
    } from, to;
    size_t width, height;
};

/* Each returns 0 or a CUresult. cuda.c has their names in the driver. */
struct plg_cuda_driver {
    int (*ask_about_pointer)(unsigned count, const int *questions, void **answers,
                             uintptr_t address);
    int (*get_error_name)(int error, const char **name);
    int (*exchange_capture_mode)(int *mode);
    int (*get_device)(int *device, int ordinal);
    int (*retain_primary_context)(void **context, int device);
    int (*release_primary_context)(int device);
    int (*get_context)(void **context);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*is_capturing)(void *stream, int *status);
    int (*synchronize)(void *stream);
    int (*copy)(const struct plg_cuda_copy *copy, void *stream);
    int (*ask_about_device)(int *answer, int question, int device);
    int (*allocate_pinned)(void **memory, size_t size, unsigned flags);
    int (*launch)(void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                  unsigned block_y, unsigned block_z, unsigned shared_size, void *stream,
                  void **arguments, void **extra);
};

#endif
