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

/* Describes a tensor. The members after `shape` are left out of a line while they are zero.
 *
 * Counted in elements, an element lies at `offset` plus the sum of (index + padding.before) *
 * stride over the dimensions. Strides may be negative or zero. Without them, the shape with its
 * padding is dense, except that a `bin` tensor in nhwc has its channels rounded up to 8.
 *
 * `blocking` names a blocked layout in one of three ways:
 * - A generic tag of oneDNN, such as aBcd8b, ABcd4b16a4b or acdb. Its letters stand for the entries
 *   of `shape`, from a.
 * - A name of oneDNN, such as nChw8c, OIhw4i16o4i or nhwc. Its letters mean what `layout` says.
 *   With no layout, the shape is in the order tncdhw, goidhw, ldnc or ldigo. A few names, such as
 *   OhwI32o and gIOhw2i8o16i2o, do not spell their layout, and are read as oneDNN defines them.
 * - A name of clDNN, likewise, with the order bfyx: bfyx, byxf, yxfb, fyxb, byxf_af32, bf8_xy16,
 *   bs_x_bsv16, bs_xs_xsv8_bsv8, bs_xs_xsv8_bsv16, os_iyx_osv16 (or 32, 64) and b_fs_yx_fsv4 (or
 *   16, 32).
 *
 * With blocks, `shape` is still the logical one, and `strides` are those between whole blocks, as
 * in oneDNN. The line adds what follows from them. bf8_xy16 pads y and x as one, so it shows three
 * dimensions there.
 *
 *     t.shape=2x17x5x4 ... t.blocking=nChw8c t.padded_shape=2x24x5x4 t.outer_strides=[480,160,32,8]
 */
typedef struct paramlog_tensor_info {
    int32_t rank; /* 0 is a scalar. Whatever it is, at most 8 entries of each list are read. */
    paramlog_data_type dtype;
    paramlog_data_layout layout;
    int64_t shape[PARAMLOG_MAX_RANK]; /* slowest first, as in NumPy, and without padding */
    const int64_t *strides;           /* `rank` of them, in elements; NULL is dense */
    paramlog_quantization_info quantization;
    int64_t offset;                       /* from the start of the data, in elements */
    const paramlog_padding_info *padding; /* `rank` of them */
    const char *blocking;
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

/* Prints as its info and its name, never with an address. Only PARAMLOG_OUT and the macros of
 * <paramlog/values.h> read the data or call the hooks. A hook may log. */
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
     * returns 0 unless it fails. It is asked for a few thousand at a time, and may be asked for a
     * piece again. `first` is a multiple of 256, and so is `count` unless the tensor ends there, so
     * blocks of 32 or 256 are never split. Only the rank and the shape count: the hook applies any
     * strides, padding and scales. The figures, the hash and the dump are those of an f32 tensor.
     */
    int (*read)(void *user, int64_t first, int64_t count, float *out);
    /* If set, it prints as the dtype: "q4_0". Without `read`, info.dtype says how to read. */
    const char *type_name;
    void *stream; /* with <paramlog/cuda.h>, the cudaStream_t whose work comes first */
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
 * dense tensor over a plain buffer, with 1 to 8 integer extents, slowest first. Its key and name
 * are the pointer's text, unless PARAMLOG_NAMED gives another. It is no field of a description and
 * no operand of a check.
 *
 * Its dtype is that of the elements: any integer, enum, bool, floating or complex type, and in C++
 * CUDA's __half and __nv_bfloat16. A number of over 64 bits, such as x86's long double, has none.
 * It gets error= wherever values are read, and so does a negative or overflowing extent. */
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
