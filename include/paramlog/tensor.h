/* Tensors. A plain one prints as t.shape=1x3x8x8 t.dtype=f32 t.layout=nchw. */
#ifndef PARAMLOG_TENSOR_H
#define PARAMLOG_TENSOR_H

#include <paramlog/data_layout.h>
#include <paramlog/data_type.h>
#include <paramlog/padding.h>
#include <paramlog/quantization.h>
#include <paramlog/tensor_details.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PARAMLOG_MAX_RANK 8

/* The members after `shape` are left out of a line while they are zero. */
typedef struct paramlog_tensor_info {
    int32_t rank; /* 0 is a scalar */
    paramlog_data_type dtype;
    paramlog_data_layout layout;
    int64_t shape[PARAMLOG_MAX_RANK]; /* slowest first, without padding */
    const int64_t *strides;           /* `rank` of them, in elements; NULL is dense */
    paramlog_quantization_info quantization;
    int64_t offset;                       /* from the start of the data, in elements */
    const paramlog_padding_info *padding; /* `rank` of them */
    const char *blocking;                 /* a oneDNN tag, "aBcd8b", or its usual name, "nChw8c" */
    const paramlog_tensor_details *details;
} paramlog_tensor_info;

#include <paramlog/detail/blocks.h>

/* Private: what an info and a tensor log alike. `path` leads to the members of the info. */
#define PARAMLOG_FIELDS_AFTER_DTYPE_(path)                                                         \
    PARAMLOG_NAMED("layout", path layout),                                                         \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("strides", PARAMLOG_ARRAY(path strides, path rank))),     \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("quantization", path quantization)),                      \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("offset", path offset)),                                  \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("padding", PARAMLOG_ARRAY(path padding, path rank))),     \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("blocking", path blocking)),                              \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", PARAMLOG_AS_(paramlog_blocking_, path blocking))),    \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("details", path details))

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_tensor_info, PARAMLOG_SHAPE(shape, rank), dtype, PARAMLOG_FIELDS_AFTER_DTYPE_()
#include <paramlog/describe.h>

/* Private: what <paramlog/dlpack.h> finds in a DLTensor and cannot say in a paramlog_tensor_info.
 * It has no padding bytes, which would keep every tensor off the inline path. */
typedef struct paramlog_dlpack_rest_ {
    uint64_t byte_offset;
    const int64_t *shape;
    ptrdiff_t ndim;
    int32_t device_type;
    int32_t device_id;
    uint32_t major_version;
    uint16_t lanes;
    uint16_t code;
    uint16_t bits;
    uint16_t has_device;
    uint16_t lane_type; /* 0 if info.dtype says it all, or else 1 + the dtype of one lane */
    uint16_t padded;
} paramlog_dlpack_rest_;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_dlpack_rest_, PARAMLOG_OPTIONAL(major_version), PARAMLOG_OPTIONAL(ndim),              \
        PARAMLOG_OPTIONAL(PARAMLOG_SHAPE(shape, ndim)), PARAMLOG_IF_SET_(lane_type, code),         \
        PARAMLOG_IF_SET_(lane_type, bits), PARAMLOG_IF_SET_(lane_type, lanes),                     \
        PARAMLOG_OPTIONAL(padded), PARAMLOG_OPTIONAL(byte_offset),                                 \
        PARAMLOG_IF_SET_(has_device, device_type), PARAMLOG_IF_SET_(has_device, device_id)
#include <paramlog/describe.h>

/* Prints as its info and its name. Only the macros of <paramlog/values.h> use the data. */
typedef struct paramlog_tensor {
    paramlog_tensor_info info;
    const char *name;
    const void *data;
    size_t size; /* of the data, in bytes; 0 is unstated */
    bool device; /* the host cannot read `data`, and needs `map` */
    /* If set, these bracket each read. `map` gives the address to read in place of `data`, or NULL
     * if it fails, and then `unmap` is not called. */
    const void *(*map)(void *user);
    void (*unmap)(void *user, const void *mapped);
    void *user;
    /* For a packed type. It stores `count` values, from number `first` in logical order, and
     * returns 0. `first` is a multiple of 256, and so is `count` unless the tensor ends there. With
     * it, the values need only the shape. */
    int (*read)(void *user, int64_t first, int64_t count, float *out);
    const char *type_name; /* if set, it prints as the dtype: "q4_0" */
    void *stream;          /* with <paramlog/cuda.h>, the cudaStream_t whose work comes first */
    paramlog_dlpack_rest_ from_dlpack_;
} paramlog_tensor;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_tensor, PARAMLOG_NAMED("shape", PARAMLOG_SHAPE(info.shape, info.rank)),               \
        PARAMLOG_IF_NULL_(type_name, PARAMLOG_NAMED("dtype", info.dtype)),                         \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("dtype", type_name)),                                     \
        PARAMLOG_FIELDS_AFTER_DTYPE_(info.), PARAMLOG_OPTIONAL(name),                              \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("dlpack", from_dlpack_))
#include <paramlog/describe.h>

/* PARAMLOG_TENSOR(pointer, extents...): a wrapper, for an argument of any logging macro. It is a
 * dense tensor over a plain buffer, with 1 to 8 extents, slowest first. Its dtype is that of the
 * elements, and its key and name are the pointer's text, unless PARAMLOG_NAMED gives another. */
#define PARAMLOG_TENSOR(pointer, ...) PARAMLOG_AS_TENSOR_(#pointer, pointer, __VA_ARGS__)
#include <paramlog/detail/dense.h>

/* Prints as key.0.shape= and so on. An entry may be NULL. */
typedef struct paramlog_tensor_list {
    const paramlog_tensor *const *values;
    size_t count;
} paramlog_tensor_list;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_tensor_list, PARAMLOG_NAMED("", PARAMLOG_ARRAY(values, count))
#include <paramlog/describe.h>

typedef struct paramlog_tensor_info_list {
    const paramlog_tensor_info *const *values;
    size_t count;
} paramlog_tensor_info_list;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_tensor_info_list, PARAMLOG_NAMED("", PARAMLOG_ARRAY(values, count))
#include <paramlog/describe.h>

#endif
