/* DLTensor, DLManagedTensor and DLManagedTensorVersioned log as tensors. It takes DLPack 0.6 or
 * later: your own copy if you include that first, and otherwise <dlpack/dlpack.h>.
 *
 * The layout is unknown, since DLPack has none, and dense strides are left out. What a
 * paramlog_tensor_info cannot hold follows it under key.dlpack., with DLPack's numbers:
 *
 * device_type, device_id  For any device but the CPU. Only pinned CUDA and ROCm memory still counts
 *                         as the host's.
 * byte_offset             If it is no whole number of elements. Otherwise it prints as key.offset.
 * code, bits, lanes       With dtype=unknown, for several lanes or a type that has no name here.
 *                         Lanes are read as one more dimension, the last, so PyTorch's FP4 has two
 *                         values for each element. kDLUInt of 1 bit is read once you set info.dtype
 *                         to PARAMLOG_BIN or PARAMLOG_BOOL.
 * padded                  Narrow elements take a byte each, and are read from its low bits.
 * ndim, shape             For over 8 dimensions, of which key.shape has the first 8. A negative
 *                         ndim or a missing shape gives key.shape="<count -1>".
 * major_version           For another major version, of which nothing else is read. */
#ifndef PARAMLOG_DLPACK_H
#define PARAMLOG_DLPACK_H

#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif
#include <paramlog/detail/compiler.h>
#include <paramlog/detail/readable.h>
#include <paramlog/tensor.h>

/* The type of one lane. Codes, devices and flags are numbers here, since older headers lack the
 * names of newer ones. An unsigned type of 1 bit is left unknown: DLPack packs it, but TVM's takes
 * a byte. */
static inline paramlog_data_type paramlog_dlpack_dtype_(DLDataType type)
{
    static const struct {
        uint8_t code;
        uint8_t bits;
        paramlog_data_type dtype;
    } known[] = {
        {2, 32, PARAMLOG_F32},        {2, 16, PARAMLOG_F16},
        {2, 64, PARAMLOG_F64},        {4, 16, PARAMLOG_BF16},
        {0, 4, PARAMLOG_S4},          {0, 8, PARAMLOG_S8},
        {0, 16, PARAMLOG_S16},        {0, 32, PARAMLOG_S32},
        {0, 64, PARAMLOG_S64},        {1, 4, PARAMLOG_U4},
        {1, 8, PARAMLOG_U8},          {1, 16, PARAMLOG_U16},
        {1, 32, PARAMLOG_U32},        {1, 64, PARAMLOG_U64},
        {5, 64, PARAMLOG_COMPLEX64},  {5, 128, PARAMLOG_COMPLEX128},
        {6, 8, PARAMLOG_BOOL},        {7, 8, PARAMLOG_F8_E3M4},
        {8, 8, PARAMLOG_F8_E4M3},     {9, 8, PARAMLOG_F8_E4M3B11FNUZ},
        {10, 8, PARAMLOG_F8_E4M3FN},  {11, 8, PARAMLOG_F8_E4M3FNUZ},
        {12, 8, PARAMLOG_F8_E5M2},    {13, 8, PARAMLOG_F8_E5M2FNUZ},
        {14, 8, PARAMLOG_F8_E8M0FNU}, {15, 6, PARAMLOG_F6_E2M3FN},
        {16, 6, PARAMLOG_F6_E3M2FN},  {17, 4, PARAMLOG_F4_E2M1FN},
    };
    size_t i;
    for (i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].code == type.code && known[i].bits == type.bits) {
            return known[i].dtype;
        }
    }
    return PARAMLOG_DTYPE_UNKNOWN;
}

/* False if the product does not fit. */
static inline bool paramlog_dlpack_multiply_(int64_t *product, int64_t factor)
{
#if PARAMLOG_GNU_
    return !__builtin_mul_overflow(*product, factor, product);
#else
    if (factor < 0 || (factor > 0 && *product > INT64_MAX / factor)) {
        return false;
    }
    *product *= factor;
    return true;
#endif
}

/* From DLPack 1.2 a dense tensor has strides too. That of an extent of 1 is never used. */
static inline bool paramlog_dlpack_is_dense_(const DLTensor *from)
{
    int64_t step = 1;
    int32_t i;
    for (i = from->ndim - 1; from->strides && i >= 0; i--) {
        if ((from->shape[i] != 1 && from->strides[i] != step) ||
            !paramlog_dlpack_multiply_(&step, from->shape[i])) {
            return false;
        }
    }
    return true;
}

static inline bool paramlog_dlpack_can_read_(const int64_t *list, int32_t count)
{
    return (size_t)count <= SIZE_MAX / sizeof *list &&
           PARAMLOG_READABLE_(list, (size_t)count * sizeof *list);
}

static inline void paramlog_dlpack_take_shape_(paramlog_tensor *to, const DLTensor *from)
{
    int32_t i;
    if (from->ndim < 0 || (from->ndim > 0 && !from->shape) ||
        !paramlog_dlpack_can_read_(from->shape, from->ndim)) {
        to->info.rank = -1;
        to->from_dlpack_.ndim = from->ndim;
        to->from_dlpack_.shape = from->ndim > 0 ? from->shape : NULL;
        return;
    }
    to->info.rank = from->ndim;
    for (i = 0; i < from->ndim && i < PARAMLOG_MAX_RANK; i++) {
        to->info.shape[i] = from->shape[i];
    }
    if (from->ndim > PARAMLOG_MAX_RANK) {
        to->from_dlpack_.ndim = from->ndim;
        to->from_dlpack_.shape = from->shape;
    }
    if (from->strides && (!paramlog_dlpack_can_read_(from->strides, from->ndim) ||
                          !paramlog_dlpack_is_dense_(from))) {
        to->info.strides = from->strides;
    }
}

static inline void paramlog_dlpack_take_type_(paramlog_tensor *to, DLDataType type, bool padded)
{
    const bool takes_byte = padded && type.bits < 8;
    paramlog_data_type lane = paramlog_dlpack_dtype_(type);
    if (takes_byte) {
        to->from_dlpack_.padded = 1;
        lane = type.lanes != 1                    ? PARAMLOG_DTYPE_UNKNOWN
               : type.code == 1 && type.bits == 1 ? PARAMLOG_BIN
                                                  : lane;
    }
    to->info.dtype = type.lanes == 1 ? lane : PARAMLOG_DTYPE_UNKNOWN;
    if (to->info.dtype == PARAMLOG_DTYPE_UNKNOWN) {
        to->from_dlpack_.lane_type = (uint16_t)(1 + lane);
        to->from_dlpack_.code = type.code;
        to->from_dlpack_.bits = type.bits;
        to->from_dlpack_.lanes = type.lanes;
    }
}

static inline void paramlog_dlpack_take_device_(paramlog_tensor *to, const DLDevice *device)
{
    enum { paramlog_cpu_ = 1, paramlog_cuda_host_ = 3, paramlog_rocm_host_ = 11 };
    int32_t type; /* copied as bytes: C++ may not load a value that its enum cannot hold */
    paramlog_memcpy_(&type, &device->device_type, sizeof type);
    to->device =
        type != paramlog_cpu_ && type != paramlog_cuda_host_ && type != paramlog_rocm_host_;
    if (type != paramlog_cpu_) {
        to->from_dlpack_.has_device = 1;
        to->from_dlpack_.device_type = type;
        to->from_dlpack_.device_id = device->device_id;
    }
}

/* An offset of whole elements becomes info.offset. Any other moves the data, if it is the host's.
 */
static inline void paramlog_dlpack_take_data_(paramlog_tensor *to, const DLTensor *from)
{
    const uint64_t bytes = from->byte_offset;
    const unsigned bits = to->from_dlpack_.padded ? 8U : from->dtype.bits;
    to->data = from->data;
    if (to->info.dtype != PARAMLOG_DTYPE_UNKNOWN && bytes <= INT64_MAX / 8 &&
        bytes * 8 % bits == 0) {
        to->info.offset = (int64_t)(bytes * 8 / bits);
        return;
    }
    to->from_dlpack_.byte_offset = bytes;
    if (from->data && !to->device) {
        const uintptr_t start = (uintptr_t)from->data;
        to->data = bytes <= UINTPTR_MAX - start ? (const void *)(start + (uintptr_t)bytes) : NULL;
    }
}

static inline paramlog_tensor paramlog_dlpack_convert_(const DLTensor *from, bool padded)
{
    paramlog_tensor to;
    paramlog_zero_bytes_(&to, sizeof to);
    paramlog_dlpack_take_shape_(&to, from);
    paramlog_dlpack_take_type_(&to, from->dtype, padded);
    paramlog_dlpack_take_device_(&to, &from->device);
    paramlog_dlpack_take_data_(&to, from);
    return to;
}

/* For what a DLTensor cannot say: give the result a name, a layout or a stream, and log that.
 * Elements of under 8 bits are taken as packed, which is DLPack's default. So if the DLTensor is
 * part of a DLManagedTensorVersioned, give the whole to paramlog_from_dlpack_versioned. */
static inline paramlog_tensor paramlog_from_dlpack(const DLTensor *from)
{
    return paramlog_dlpack_convert_(from, false);
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW DLTensor, paramlog_tensor, paramlog_from_dlpack
#include <paramlog/describe.h>

static inline paramlog_tensor paramlog_dlpack_view_managed_(const DLManagedTensor *from)
{
    return paramlog_dlpack_convert_(&from->dl_tensor, false);
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW DLManagedTensor, paramlog_tensor, paramlog_dlpack_view_managed_
#include <paramlog/describe.h>

#ifdef DLPACK_MAJOR_VERSION
/* As paramlog_from_dlpack. Only this struct says whether elements of under 8 bits are padded.
 * Before DLPack 1.2 it has no typedef. */
static inline paramlog_tensor
paramlog_from_dlpack_versioned(const struct DLManagedTensorVersioned *from)
{
    enum { paramlog_sub_byte_padded_ = 4 };
    paramlog_tensor to;
    if (from->version.major == DLPACK_MAJOR_VERSION) {
        return paramlog_dlpack_convert_(&from->dl_tensor,
                                        (from->flags & paramlog_sub_byte_padded_) != 0);
    }
    /* Another major version may lay the rest out differently. */
    paramlog_zero_bytes_(&to, sizeof to);
    to.info.rank = -1;
    to.from_dlpack_.major_version = from->version.major;
    return to;
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW                                                                              \
    struct DLManagedTensorVersioned, paramlog_tensor, paramlog_from_dlpack_versioned
#include <paramlog/describe.h>
#endif

#endif
