/* CUDA's own types, and the values of tensors in device and managed memory.
 *
 * dim3 and the vectors from char1 to double4 print as v.x=4 v.y=1 v.z=1, and cudaError_t as its
 * name or else its number. In C++, __half and __nv_bfloat16 print as floats, and their pairs as x
 * and y. A pointer to any of these prints as an address, since it may be the device's. Without
 * nvcc, link -lcudart as usual, and -ldl before glibc 2.34.
 *
 * Below this header, PARAMLOG_OUT and the macros of <paramlog/values.h> read a tensor that CUDA
 * holds. They first wait for its `stream`, even if the tensor is in host memory, as the target of a
 * copy is. With no stream, host memory is read at once. Other memory waits for the legacy default
 * stream of the GPU that holds it, and of the thread's own GPU if that is another. A tensor with a
 * `map` or a `read` hook is left to that hook, which has to do its own waiting. A stream that
 * is being captured is not touched, and the captures of other streams go on, in any mode.
 *
 * In a file that nvcc compiles, a kernel on that stream takes the statistics of a dense f32, f16 or
 * bf16 tensor. It adds about 30 KB to the file for one architecture, and takes no device memory. It
 * writes to 4 MiB of pinned host memory, which is kept until the context ends. There is one such
 * buffer for each GPU and each thread that logs at the same time, up to 16. The first use loads the
 * kernel and pins the buffer, and CUDA may wait for other streams to do so.
 *
 * Otherwise the elements are copied on that stream, through a buffer of 8 MiB and without the large
 * gaps between them, and the host works out the figures. That is so in these cases:
 * - A grid, and the file of a dump. Without the kernel, a dump of over 8 MiB is copied twice.
 * - Other types and layouts, a quantization, managed or host memory, or up to about 4,100 elements.
 * - No code for this GPU, no pinned memory to spare, or an error that waits in cudaGetLastError.
 * - A GPU without concurrentManagedAccess, where a kernel would kill any thread that touches
 *   managed memory.
 * - A host with neither AVX2 nor NEON, or a library built with -ffast-math, whose sums would round
 *   differently from the kernel's.
 *
 * The macros work through the driver, of version 11 or later, and ask the runtime for the kernel
 * only while there is no error to lose. They never load or start the driver. The first look-up of
 * each of its functions clears dlerror, as any call of dlsym does. */
#ifndef PARAMLOG_CUDA_H
#define PARAMLOG_CUDA_H

#include <cuda_runtime_api.h>
#include <paramlog/pixel.h>
#include <paramlog/values.h>

/* nvcc's pass for the GPU logs nothing, but it has to compile the kernel. */
#if defined(__NVCC__) && defined(__CUDACC__) && defined(PARAMLOG_ENABLED) && PARAMLOG_ENABLED
#include <paramlog/detail/cuda_kernel.h>
#define PARAMLOG_CUDA_KERNEL_ paramlog_cuda_kernel_()
#else
#define PARAMLOG_CUDA_KERNEL_ NULL
#endif

#if PARAMLOG_LOGS_
#include <dlfcn.h>
#include <stdio.h>

/* dl_iterate_phdr, and the start of its struct. <link.h> has them only with _GNU_SOURCE. */
struct paramlog_loaded_object_ {
    uintptr_t base;
    const char *path;
};
__attribute__((__visibility__("default"))) int
paramlog_each_loaded_object_(int (*visit)(const struct paramlog_loaded_object_ *, size_t, void *),
                             void *user) __asm__("dl_iterate_phdr");

static inline int paramlog_is_cuda_driver_(const struct paramlog_loaded_object_ *object,
                                           size_t size, void *user)
{
    const char *const slash = object->path ? __builtin_strrchr(object->path, '/') : NULL;
    (void)size;
    (void)user;
    return slash && __builtin_strncmp(slash, "/libcuda.so", sizeof "/libcuda.so" - 1) == 0;
}

/* It neither loads the driver nor starts it: a program that has not done so may yet fork. dlopen
 * searches the disk for what is not loaded, and it and dlsym replace what dlerror has to tell. So
 * they are called only once the driver is there, and once for each name. Relaxed: the address is of
 * code that was loaded before. */
static inline void *paramlog_find_in_cuda_(const char *name, void **found)
{
    if (!name) {
        return PARAMLOG_CUDA_KERNEL_;
    }
    void *function = __atomic_load_n(found, __ATOMIC_RELAXED);
    if (!function && paramlog_each_loaded_object_(paramlog_is_cuda_driver_, NULL)) {
        void *const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        function = driver ? dlsym(driver, name) : NULL;
        __atomic_store_n(found, function, __ATOMIC_RELAXED);
    }
    return function;
}

#undef PARAMLOG_CUDA_FINDER_
#define PARAMLOG_CUDA_FINDER_ paramlog_find_in_cuda_

#undef PARAMLOG_TYPE_FLAGS_
#define PARAMLOG_TYPE_FLAGS_ PARAMLOG_NOT_FOLLOWED_

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT dim3, x, y, z
#include <paramlog/describe.h>

#include <paramlog/detail/cuda_vectors.h>

/* For a code that it does not know, CUDA gives a sentence in the place of a name. */
static inline int paramlog_print_cuda_error_(char *buffer, size_t size, const cudaError_t *error)
{
    const char *name = cudaGetErrorName(*error);
    return __builtin_strncmp(name, "cuda", 4) == 0 ? snprintf(buffer, size, "%s", name)
                                                   : snprintf(buffer, size, "%d", (int)*error);
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_PRINTER cudaError_t, paramlog_print_cuda_error_
#include <paramlog/describe.h>

/* CUDA has these only in C++. They are read as bits, so their slow headers are not needed. */
#ifdef __cplusplus
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;

extern "C++" {
namespace paramlog_cxx_
{
namespace
{
template <> constexpr int element_kind<__half>()
{
    return PARAMLOG_KIND_F16_;
}
template <> constexpr int element_kind<__nv_bfloat16>()
{
    return PARAMLOG_KIND_BF16_;
}
} // namespace
} // namespace paramlog_cxx_
}

template <class Bits> static inline Bits paramlog_cuda_bits_(const void *halves, size_t index)
{
    Bits bits;
    __builtin_memcpy(&bits, static_cast<const char *>(halves) + index * sizeof bits, sizeof bits);
    return bits;
}

static inline float paramlog_cuda_f16_(const void *halves, size_t index)
{
    const paramlog_f16_bits_ bits = paramlog_cuda_bits_<paramlog_f16_bits_>(halves, index);
    return paramlog_widen_f16_(&bits);
}

static inline float paramlog_cuda_bf16_(const void *halves, size_t index)
{
    const paramlog_bf16_bits_ bits = paramlog_cuda_bits_<paramlog_bf16_bits_>(halves, index);
    return paramlog_widen_bf16_(&bits);
}

static inline float paramlog_view_half_(const __half *value)
{
    return paramlog_cuda_f16_(value, 0);
}

static inline float2 paramlog_view_half2_(const __half2 *pair)
{
    return {paramlog_cuda_f16_(pair, 0), paramlog_cuda_f16_(pair, 1)};
}

static inline float paramlog_view_bfloat16_(const __nv_bfloat16 *value)
{
    return paramlog_cuda_bf16_(value, 0);
}

static inline float2 paramlog_view_bfloat162_(const __nv_bfloat162 *pair)
{
    return {paramlog_cuda_bf16_(pair, 0), paramlog_cuda_bf16_(pair, 1)};
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW __half, float, paramlog_view_half_
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW __half2, float2, paramlog_view_half2_
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW __nv_bfloat16, float, paramlog_view_bfloat16_
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW __nv_bfloat162, float2, paramlog_view_bfloat162_
#include <paramlog/describe.h>
#endif

#undef PARAMLOG_TYPE_FLAGS_
#define PARAMLOG_TYPE_FLAGS_ 0
#endif

#endif
