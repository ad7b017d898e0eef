/* A part of <paramlog/arm_compute.h>: tensors, and the types that their infos are made of.
 *
 * The library counts *dimensions* from the fastest. An *axis* is an index in our shape, which
 * starts with the slowest. */
#ifndef PARAMLOG_DETAIL_ARM_COMPUTE_TENSORS_H
#define PARAMLOG_DETAIL_ARM_COMPUTE_TENSORS_H
#pragma GCC system_header

#include <algorithm>
#include <arm_compute/core/ITensor.h>
#include <arm_compute/core/ITensorPack.h>
#include <arm_compute/core/TensorInfo.h>
#include <arm_compute/core/Types.h>
#include <paramlog/tensor.h>
#include <string>
#include <vector>

/* The enumerators that a tensor holds, each with ours. Their numbers differ between releases. */
/* clang-format off */
#define PARAMLOG_ACL_DATA_TYPES_(X)                                                                \
    X(DataType::U8, PARAMLOG_U8),                                                                  \
    X(DataType::S8, PARAMLOG_S8),                                                                  \
    X(DataType::QSYMM8, PARAMLOG_QSYMM8),                                                          \
    X(DataType::QASYMM8, PARAMLOG_QASYMM8),                                                        \
    X(DataType::QASYMM8_SIGNED, PARAMLOG_QASYMM8_SIGNED),                                          \
    X(DataType::QSYMM8_PER_CHANNEL, PARAMLOG_QSYMM8_PER_CHANNEL),                                  \
    X(DataType::U16, PARAMLOG_U16),                                                                \
    X(DataType::S16, PARAMLOG_S16),                                                                \
    X(DataType::QSYMM16, PARAMLOG_QSYMM16),                                                        \
    X(DataType::QASYMM16, PARAMLOG_QASYMM16),                                                      \
    X(DataType::U32, PARAMLOG_U32),                                                                \
    X(DataType::S32, PARAMLOG_S32),                                                                \
    X(DataType::U64, PARAMLOG_U64),                                                                \
    X(DataType::S64, PARAMLOG_S64),                                                                \
    X(DataType::BFLOAT16, PARAMLOG_BF16),                                                          \
    X(DataType::F16, PARAMLOG_F16),                                                                \
    X(DataType::F32, PARAMLOG_F32),                                                                \
    X(DataType::F64, PARAMLOG_F64),                                                                \
    X(DataType::SIZET, PARAMLOG_SIZET)

#define PARAMLOG_ACL_DATA_LAYOUTS_(X)                                                              \
    X(DataLayout::NCHW, PARAMLOG_NCHW),                                                            \
    PARAMLOG_ACL_IF_RECENT_(X(DataLayout::NCDHW, PARAMLOG_NCDHW),                                  \
                            X(DataLayout::NDHWC, PARAMLOG_NDHWC),)                                 \
    X(DataLayout::NHWC, PARAMLOG_NHWC)

#define PARAMLOG_ACL_FORMATS_(X)                                                                   \
    X(Format::U8, PARAMLOG_FORMAT_U8),                                                             \
    X(Format::S16, PARAMLOG_FORMAT_S16),                                                           \
    X(Format::U16, PARAMLOG_FORMAT_U16),                                                           \
    X(Format::S32, PARAMLOG_FORMAT_S32),                                                           \
    X(Format::U32, PARAMLOG_FORMAT_U32),                                                           \
    PARAMLOG_ACL_IF_RECENT_(X(Format::S64, PARAMLOG_FORMAT_S64),                                   \
                            X(Format::U64, PARAMLOG_FORMAT_U64),)                                  \
    X(Format::BFLOAT16, PARAMLOG_FORMAT_BFLOAT16),                                                 \
    X(Format::F16, PARAMLOG_FORMAT_F16),                                                           \
    X(Format::F32, PARAMLOG_FORMAT_F32),                                                           \
    X(Format::UV88, PARAMLOG_FORMAT_UV88),                                                         \
    X(Format::RGB888, PARAMLOG_FORMAT_RGB888),                                                     \
    X(Format::RGBA8888, PARAMLOG_FORMAT_RGBA8888),                                                 \
    X(Format::YUV444, PARAMLOG_FORMAT_YUV444),                                                     \
    X(Format::YUYV422, PARAMLOG_FORMAT_YUYV422),                                                   \
    X(Format::NV12, PARAMLOG_FORMAT_NV12),                                                         \
    X(Format::NV21, PARAMLOG_FORMAT_NV21),                                                         \
    X(Format::IYUV, PARAMLOG_FORMAT_IYUV),                                                         \
    X(Format::UYVY422, PARAMLOG_FORMAT_UYVY422)

#define PARAMLOG_ACL_PAIR_(theirs, ours) {arm_compute::theirs, ours}
/* clang-format on */
/* With PARAMLOG_BUILTIN_, the name is shortened as that of our own enumerator is. */
#define PARAMLOG_ACL_NAME_(theirs, ours) PARAMLOG_NAMED(#ours, arm_compute::theirs)

namespace paramlog_acl_
{
namespace
{

/* Our enumerator, or else zero, which is the one for "unknown". */
template <class Theirs, class Ours>
Ours translate(Theirs value, std::initializer_list<std::pair<Theirs, Ours>> pairs)
{
    for (const auto &pair : pairs) {
        if (pair.first == value) {
            return pair.second;
        }
    }
    return Ours();
}

/* A shape that has not been set has no dimensions and no elements. It gets one axis, of extent 0,
 * since with none it would print as a scalar. */
inline size_t rank_of(const arm_compute::TensorShape &shape)
{
    return shape.num_dimensions() == 0 && shape[0] == 0 ? 1 : shape.num_dimensions();
}

inline paramlog_tensor_shape view_shape(const arm_compute::TensorShape *shape)
{
    paramlog_tensor_shape ours = {{}, rank_of(*shape)};
    std::reverse_copy(shape->begin(), shape->begin() + ours.num_dimensions, ours.values);
    return ours;
}

/* The anchor is reversed with the shape, so that their entries still belong together. */
inline paramlog_valid_region view_region(const arm_compute::ValidRegion *region)
{
    const size_t rank = std::max<size_t>(rank_of(region->shape), region->anchor.num_dimensions());
    paramlog_valid_region ours = {{{}, rank}, {{}, rank}};
    std::reverse_copy(region->anchor.begin(), region->anchor.begin() + rank, ours.anchor.values);
    std::reverse_copy(region->shape.begin(), region->shape.begin() + rank, ours.shape.values);
    return ours;
}

template <class T_> std::vector<T_> view_dimensions(const arm_compute::Dimensions<T_> *list)
{
    return std::vector<T_>(list->begin(), list->begin() + list->num_dimensions());
}

/* Most getters of a default SubTensorInfo follow its null parent. It has no dimensions, so without
 * any only a TensorInfo is asked for more. */
inline bool has_safe_getters(const arm_compute::ITensorInfo &info)
{
#ifdef __cpp_rtti
    if (dynamic_cast<const arm_compute::TensorInfo *>(&info)) {
        return true;
    }
#endif
    return info.num_dimensions() != 0;
}

/* A paramlog_tensor, with all that it points to. */
class tensor_view : public paramlog_tensor
{
  public:
    /* `theirs` may be null. `owner` is, for an info alone, whose values nothing asks for. */
    tensor_view(const arm_compute::ITensorInfo *theirs, const arm_compute::ITensor *owner)
        : paramlog_tensor(), tensor(owner)
    {
        info.rank = 1;
        if (!theirs || !has_safe_getters(*theirs)) {
            return;
        }
        take_type(theirs->data_type());
        take_shape(*theirs);
        take_quantization(*theirs);
        take_details(*theirs);
        /* The getters for the storage raise errors until the type and the shape have been set. */
        if (info.dtype != PARAMLOG_DTYPE_UNKNOWN && theirs->num_channels() != 0 &&
            theirs->total_size() != 0) {
            take_storage(*theirs);
        }
    }
    tensor_view(const tensor_view &) = delete;

  private:
    const arm_compute::ITensor *tensor;
    std::string type_number;
    arm_compute::QuantizationInfo quantization;
    paramlog_tensor_details details = PARAMLOG_TENSOR_DETAILS_DEFAULT;
    std::vector<int32_t> dims_state;
    paramlog_padding_info padding[PARAMLOG_MAX_RANK] = {};
    int64_t strides[PARAMLOG_MAX_RANK] = {};
    bool needs_copy = false;
    std::vector<uint8_t> copy;

    int axis_of(int dimension) const
    {
        return info.rank - 1 - dimension;
    }

    void take_type(arm_compute::DataType type)
    {
        info.dtype = translate<arm_compute::DataType, paramlog_data_type>(
            type, {PARAMLOG_ACL_DATA_TYPES_(PARAMLOG_ACL_PAIR_)});
        if (info.dtype == PARAMLOG_DTYPE_UNKNOWN && type != arm_compute::DataType::UNKNOWN) {
            type_number = std::to_string(static_cast<int>(type));
            type_name = type_number.c_str();
        }
    }

    /* The library drops the slowest dimensions while they are 1. A layout names the axes only if
     * all are there, so they are put back. NCHW is left alone: it is the default, and every vector
     * and matrix has it. */
    void take_shape(const arm_compute::ITensorInfo &theirs)
    {
        const arm_compute::TensorShape &shape = theirs.tensor_shape();
        info.layout = translate<arm_compute::DataLayout, paramlog_data_layout>(
            theirs.data_layout(), {PARAMLOG_ACL_DATA_LAYOUTS_(PARAMLOG_ACL_PAIR_)});
        const bool has_depth = info.layout == PARAMLOG_NCDHW || info.layout == PARAMLOG_NDHWC;
        const size_t layout_rank = has_depth ? 5 : info.layout == PARAMLOG_NHWC ? 4 : 0;
        const size_t rank = shape.num_dimensions() == 0
                                ? rank_of(shape)
                                : std::max<size_t>(shape.num_dimensions(), layout_rank);
        info.rank = static_cast<int32_t>(rank);
        std::reverse_copy(shape.begin(), shape.begin() + rank, info.shape);
    }

    /* An info often keeps the quantization of the one that it was cloned from. The library applies
     * scales only to quantized types, and offsets only to asymmetric ones. */
    void take_quantization(const arm_compute::ITensorInfo &theirs)
    {
        const paramlog_data_type type = info.dtype;
        const bool is_symmetric = type == PARAMLOG_QSYMM8 || type == PARAMLOG_QSYMM16 ||
                                  type == PARAMLOG_QSYMM8_PER_CHANNEL;
        const bool is_asymmetric = type == PARAMLOG_QASYMM8 || type == PARAMLOG_QASYMM16 ||
                                   type == PARAMLOG_QASYMM8_SIGNED;
        if (!is_symmetric && !is_asymmetric) {
            return;
        }
        quantization = theirs.quantization_info();
        paramlog_quantization_info &ours = info.quantization;
        ours.scale = quantization.scale().data();
        ours.scale_count = quantization.scale().size();
        if (is_asymmetric) {
            ours.offset = quantization.offset().data();
            ours.offset_count = quantization.offset().size();
        }
        /* With a list for any other type, a convolution applies every scale to its weights, while
         * a dequantization takes only the first. So the values are not known. */
        if (ours.scale_count > 1 || ours.offset_count > 1) {
            ours.axis =
                type == PARAMLOG_QSYMM8_PER_CHANNEL ? axis_of_scales(theirs.num_dimensions()) : -1;
        }
    }

    /* The library does not store this. It is the only axis with an entry for each scale. Among
     * several, it is the one that a convolution takes: that of the kernels, or for depthwise
     * weights, which have three dimensions, that of the channels. Otherwise it is -1. */
    ptrdiff_t axis_of_scales(size_t dimensions) const
    {
        const int64_t count = static_cast<int64_t>(info.quantization.scale_count);
        const int64_t *const end = info.shape + info.rank;
        if (std::count(info.shape, end, count) == 1) {
            return std::find(info.shape, end, count) - info.shape;
        }
        const int channels = info.layout == PARAMLOG_NHWC ? 0 : 2;
        const int axis = dimensions == 4 ? axis_of(3) : dimensions == 3 ? axis_of(channels) : -1;
        return axis >= 0 && info.shape[axis] == count ? axis : -1;
    }

    /* They would treble the length of most lines, so only a tensor that is unusual has them. */
    void take_details(const arm_compute::ITensorInfo &theirs)
    {
#if PARAMLOG_ACL_IS_RECENT_
        details.are_values_constant = theirs.are_values_constant();
#endif
        if (theirs.num_channels() <= 1 && !theirs.is_dynamic() && details.are_values_constant) {
            return;
        }
        const arm_compute::ValidRegion region = theirs.valid_region();
        details.num_channels = theirs.num_channels();
        details.format = translate<arm_compute::Format, paramlog_format>(
            theirs.format(), {PARAMLOG_ACL_FORMATS_(PARAMLOG_ACL_PAIR_)});
        details.total_size = theirs.total_size();
        details.valid_region = view_region(&region);
        details.is_resizable = theirs.is_resizable();
#if PARAMLOG_ACL_IS_RECENT_
        dims_state.assign(theirs.tensor_dims_state().begin(), theirs.tensor_dims_state().end());
        dims_state.resize(static_cast<size_t>(info.rank));
        std::reverse(dims_state.begin(), dims_state.end());
        details.lock_paddings = theirs.lock_paddings();
        details.id = theirs.id();
#else
        dims_state.assign(static_cast<size_t>(info.rank), theirs.is_dynamic() ? -1 : 0);
#endif
        details.dims_state = dims_state.data();
        details.dims_state_count = dims_state.size();
        info.details = &details;
    }

    /* The strides and the offset print only where the shape and the padding do not imply them. */
    void take_storage(const arm_compute::ITensorInfo &theirs)
    {
        const arm_compute::PaddingSize border = theirs.padding();
        const paramlog_padding_info around[] = {{border.left, border.right},
                                                {border.top, border.bottom}};
        const size_t element = theirs.element_size();
        const size_t first = theirs.offset_first_element_in_bytes();
        needs_copy = first % element != 0;
        info.offset = static_cast<int64_t>(first / element);
        int64_t implied = 1;
        for (int dimension = 0; dimension < info.rank; dimension++) {
            const int axis = axis_of(dimension);
            padding[axis] = dimension < 2 ? around[dimension] : paramlog_padding_info();
            const size_t bytes = theirs.strides_in_bytes()[static_cast<size_t>(dimension)];
            const bool is_unstated = bytes == 0 && info.shape[axis] == 1; /* a dropped dimension */
            strides[axis] = is_unstated ? implied : static_cast<int64_t>(bytes / element);
            needs_copy |= bytes % element != 0;
            info.strides = strides[axis] != implied ? strides : info.strides;
            info.offset -= padding[axis].before * strides[axis];
            implied =
                strides[axis] * (padding[axis].before + info.shape[axis] + padding[axis].after);
        }
        info.padding = border.empty() ? nullptr : padding;
        size = theirs.total_size();
        if (needs_copy) {
            info.padding = nullptr;
            info.strides = nullptr;
            info.offset = 0;
        }
        map = find_data;
        user = this;
    }

    /* This is a hook, so that a line without values never asks a tensor for its buffer. */
    static const void *find_data(void *user)
    {
        tensor_view &self = *static_cast<tensor_view *>(user);
        PARAMLOG_TRY_
        {
            const uint8_t *const buffer = self.tensor->buffer();
            return buffer && self.needs_copy ? self.dense_copy(buffer) : buffer;
        }
        PARAMLOG_CATCH_
        {
            paramlog_cxx_::pass_on_thread_exit();
            return nullptr;
        }
    }

    /* Our strides and offset count elements, and the library's bytes need not be whole ones. It
     * gives null if an element lies outside the buffer. */
    const uint8_t *dense_copy(const uint8_t *buffer)
    {
        const arm_compute::ITensorInfo &theirs = *tensor->info();
        const arm_compute::TensorShape &shape = theirs.tensor_shape();
        const size_t element = theirs.element_size(), count = shape.total_size();
        copy.clear();
        for (size_t i = 0; i < count; i++) {
            size_t at = theirs.offset_first_element_in_bytes();
            for (size_t d = 0, rest = i; d < shape.num_dimensions(); rest /= shape[d++]) {
                at += rest % shape[d] * theirs.strides_in_bytes()[d];
            }
            if (at + element > size) {
                return nullptr;
            }
            copy.insert(copy.end(), buffer + at, buffer + at + element);
        }
        return copy.data();
    }
};

/* It prints as a tensor but is none, so that PARAMLOG_OUT does not look for its values. */
struct info_view {
    tensor_view description;
};

/* With braces, the result is made in place. */
inline info_view view_info(const arm_compute::ITensorInfo *info)
{
    return {{info, nullptr}};
}

inline tensor_view view_tensor(const arm_compute::ITensor *tensor)
{
    return {tensor->info(), tensor};
}

struct pack_entry {
    int id;
    const arm_compute::ITensor *tensor;
};

struct pack_view {
    size_t size;
    std::vector<pack_entry> entries;
};

/* A pack cannot list what it holds, so it is asked for each id. The library's last range of ids
 * starts at 1024. */
inline pack_view view_pack(const arm_compute::ITensorPack *pack)
{
    const int id_count = 2048;
    pack_view ours = {pack->size(), {}};
    for (int id = 0; id < id_count && ours.entries.size() < ours.size; id++) {
        if (const arm_compute::ITensor *const tensor = pack->get_const_tensor(id)) {
            ours.entries.push_back({id, tensor});
        }
    }
    return ours;
}

} // namespace
} // namespace paramlog_acl_

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    arm_compute::DataType, PARAMLOG_NAMED("unknown", arm_compute::DataType::UNKNOWN),              \
        PARAMLOG_ACL_DATA_TYPES_(PARAMLOG_ACL_NAME_)
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    arm_compute::DataLayout, PARAMLOG_NAMED("unknown", arm_compute::DataLayout::UNKNOWN),          \
        PARAMLOG_ACL_DATA_LAYOUTS_(PARAMLOG_ACL_NAME_)
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    arm_compute::Format, PARAMLOG_NAMED("unknown", arm_compute::Format::UNKNOWN),                  \
        PARAMLOG_ACL_FORMATS_(PARAMLOG_ACL_NAME_)
#include <paramlog/describe.h>

#define PARAMLOG_VIEW arm_compute::TensorShape, paramlog_tensor_shape, paramlog_acl_::view_shape
#include <paramlog/describe.h>

#define PARAMLOG_VIEW arm_compute::ValidRegion, paramlog_valid_region, paramlog_acl_::view_region
#include <paramlog/describe.h>

/* Coordinates, Strides and Steps keep their order, since some are lists of dimensions. */
#define PARAMLOG_TEMPLATE class T_
#define PARAMLOG_VIEW arm_compute::Dimensions<T_>, std::vector<T_>, paramlog_acl_::view_dimensions
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    arm_compute::QuantizationInfo, scale(),                                                        \
        offset() PARAMLOG_ACL_IF_RECENT_(, PARAMLOG_OPTIONAL(is_dynamic()))
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT arm_compute::UniformQuantizationInfo, scale, offset
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT paramlog_acl_::info_view, PARAMLOG_NAMED("", description)
#include <paramlog/describe.h>

/* These two cover the classes derived from them, OpenCL's among them. */
#define PARAMLOG_VIEW arm_compute::ITensorInfo, paramlog_acl_::info_view, paramlog_acl_::view_info
#include <paramlog/describe.h>

#define PARAMLOG_VIEW arm_compute::ITensor, paramlog_acl_::tensor_view, paramlog_acl_::view_tensor
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT paramlog_acl_::pack_entry, id, tensor
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT paramlog_acl_::pack_view, size, entries
#include <paramlog/describe.h>

#define PARAMLOG_VIEW arm_compute::ITensorPack, paramlog_acl_::pack_view, paramlog_acl_::view_pack
#include <paramlog/describe.h>

#endif
