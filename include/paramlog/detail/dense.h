/* A part of <paramlog/tensor.h>: PARAMLOG_TENSOR. The wrapper carries the pointer and the extents.
 * Only where it is logged does PARAMLOG_DENSE_(name, pointer, (extents)) make a paramlog_tensor of
 * them, since PARAMLOG_NAMED may yet change the name, and PARAMLOG_CALL passes the pointer on. */
#ifndef PARAMLOG_DETAIL_DENSE_H
#define PARAMLOG_DETAIL_DENSE_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#if PARAMLOG_LOGS_
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
paramlog_tensor_writer_ paramlog_write_tensors_;
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#undef PARAMLOG_TENSOR_WRITER_
#define PARAMLOG_TENSOR_WRITER_ paramlog_write_tensors_

/* For an element of this paramlog_kind_ and size. Those of over 64 bits have no dtype. */
static inline paramlog_data_type paramlog_dtype_of_(int kind, size_t size)
{
    const bool is_signed =
        kind == PARAMLOG_KIND_SIGNED_ || (kind == PARAMLOG_KIND_CHAR_ && (char)-1 < 1);
    switch (kind) {
    case PARAMLOG_KIND_SIGNED_:
    case PARAMLOG_KIND_UNSIGNED_:
    case PARAMLOG_KIND_CHAR_:
        return size == 1   ? (is_signed ? PARAMLOG_S8 : PARAMLOG_U8)
               : size == 2 ? (is_signed ? PARAMLOG_S16 : PARAMLOG_U16)
               : size == 4 ? (is_signed ? PARAMLOG_S32 : PARAMLOG_U32)
               : size == 8 ? (is_signed ? PARAMLOG_S64 : PARAMLOG_U64)
                           : PARAMLOG_DTYPE_UNKNOWN;
    case PARAMLOG_KIND_BOOL_:
        return PARAMLOG_BOOL;
    case PARAMLOG_KIND_F16_:
        return PARAMLOG_F16;
    case PARAMLOG_KIND_BF16_:
        return PARAMLOG_BF16;
    case PARAMLOG_KIND_F32_:
        return PARAMLOG_F32;
    case PARAMLOG_KIND_F64_:
        return PARAMLOG_F64;
    case PARAMLOG_KIND_F32_ + PARAMLOG_KIND_COMPLEX_:
        return PARAMLOG_COMPLEX64;
    case PARAMLOG_KIND_F64_ + PARAMLOG_KIND_COMPLEX_:
        return PARAMLOG_COMPLEX128;
    default:
        return PARAMLOG_DTYPE_UNKNOWN;
    }
}

/* `data` is an integer, so that no compiler takes this for a read of a buffer that is not yet
 * filled. */
static inline paramlog_tensor paramlog_dense_(const char *name, uintptr_t data,
                                              paramlog_data_type dtype, size_t rank,
                                              const int64_t *extents)
{
    paramlog_tensor tensor;
    __builtin_memset(&tensor, 0, sizeof tensor);
    __builtin_memcpy(tensor.info.shape, extents, rank * sizeof *extents);
    tensor.info.rank = (int32_t)rank;
    tensor.info.dtype = dtype;
    tensor.name = name;
    tensor.data = (const void *)data;
    return tensor;
}

#define PARAMLOG_IS_NUMBER_KIND_(kind)                                                             \
    ((kind) != PARAMLOG_KIND_OPAQUE_ && (kind) != PARAMLOG_KIND_POINTER_ &&                        \
     (kind) != PARAMLOG_KIND_STRING_ && (kind) != PARAMLOG_KIND_STRING16_ &&                       \
     (kind) != PARAMLOG_KIND_STRING32_)
#define PARAMLOG_NO_NUMBERS_                                                                       \
    "paramlog: PARAMLOG_TENSOR takes a pointer to numbers; cast the pointer"
#define PARAMLOG_BAD_RANK_ "paramlog: a tensor has 1 to 8 extents"
#define PARAMLOG_BAD_EXTENT_ "paramlog: an extent of a tensor is an integer"

#define PARAMLOG_AS_TENSOR_(text, pointer, ...)                                                    \
    PARAMLOG_WRAP_(PARAMLOG_FORM_TENSOR_, text, pointer, PARAMLOG_EXTENTS_(__VA_ARGS__),           \
                   PARAMLOG_GUARD_ALWAYS_, ~, 0)

#ifdef __cplusplus
extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* The paramlog_kind_ of an element. <paramlog/cuda.h> adds CUDA's classes of 16 bits. */
template <class T_> constexpr int element_kind()
{
    if constexpr (standard<T_>::is == family::complex) {
        return kind_of<typename standard<T_>::argument> + PARAMLOG_KIND_COMPLEX_;
    } else {
        return kind_of<T_>;
    }
}

template <class T_, class... Extent>
buffer<T_, paramlog_tensor> make_buffer(const char *name, T_ *pointer, Extent... extents)
{
    using element = std::remove_cv_t<std::remove_all_extents_t<T_>>;
    static_assert(PARAMLOG_IS_NUMBER_KIND_(element_kind<element>()), PARAMLOG_NO_NUMBERS_);
    static_assert(sizeof...(extents) - 1 < PARAMLOG_MAX_RANK, PARAMLOG_BAD_RANK_);
    static_assert((!std::is_floating_point<Extent>::value && ...), PARAMLOG_BAD_EXTENT_);
    const int64_t shape[] = {static_cast<int64_t>(extents)..., 0};
    return {pointer, paramlog_dense_(name, reinterpret_cast<uintptr_t>(pointer),
                                     paramlog_dtype_of_(element_kind<element>(), sizeof(element)),
                                     sizeof...(extents), shape)};
}

} // namespace
} // namespace paramlog_cxx_
}

#define PARAMLOG_EXTENTS_(...) (__VA_OPT__(, ) __VA_ARGS__)
#define PARAMLOG_BUFFER_(name, pointer, extents)                                                   \
    ::paramlog_cxx_::make_buffer(name, pointer PARAMLOG_SPREAD_ extents)
#define PARAMLOG_DENSE_(name, pointer, extents) PARAMLOG_BUFFER_(name, pointer, extents).tensor
#else
#define PARAMLOG_EXTENTS_(...)                                                                     \
    (PARAMLOG_EACH_(PARAMLOG_COUNT_(__VA_ARGS__), PARAMLOG_NEXT_EXTENT_, ~, __VA_ARGS__) 0)
/* A struct is the only place for an assertion within an expression. */
#define PARAMLOG_NEXT_EXTENT_(unused, i, rest, x)                                                  \
    ((void)sizeof(struct {                                                                         \
         _Static_assert(PARAMLOG_IS_INTEGER_CLASS_(PARAMLOG_CLASS_(__typeof__((x) + 0))),          \
                        PARAMLOG_BAD_EXTENT_);                                                     \
         char paramlog_unused_;                                                                    \
     }),                                                                                           \
     (int64_t)(x)),

/* Declares `to`: the type of an element of `from` if that is an array, and else `from` itself. */
#define PARAMLOG_STEP_INTO_(from, to)                                                              \
    typedef PARAMLOG_DECAYED_(*(from *)0) to##value;                                               \
    typedef PARAMLOG_POINTEE_IF_(PARAMLOG_DECAYS_(from, to##value), to##value, (from *)0) to;

/* The buffer may be an array of up to four dimensions. */
#define PARAMLOG_DENSE_(name, pointer, extents)                                                    \
    __extension__({                                                                                \
        PARAMLOG_QUIET_                                                                            \
        const __auto_type paramlog_data_ = (pointer);                                              \
        const int64_t paramlog_extents_[] = {PARAMLOG_SPREAD_ extents};                            \
        typedef PARAMLOG_POINTEE_IF_(!PARAMLOG_SAME_(__typeof__(*paramlog_data_), void),           \
                                     __typeof__(paramlog_data_), (void **)0) paramlog_in1_;        \
        PARAMLOG_STEP_INTO_(paramlog_in1_, paramlog_in2_)                                          \
        PARAMLOG_STEP_INTO_(paramlog_in2_, paramlog_in3_)                                          \
        PARAMLOG_STEP_INTO_(paramlog_in3_, paramlog_in4_)                                          \
        typedef PARAMLOG_DECAYED_(*(paramlog_in4_ *)0) paramlog_element_;                          \
        enum {                                                                                     \
            paramlog_rank_ = sizeof paramlog_extents_ / sizeof(int64_t) - 1,                       \
            paramlog_element_class_ = PARAMLOG_CLASS_(paramlog_element_),                          \
            paramlog_element_kind_ = PARAMLOG_KIND_(paramlog_element_, paramlog_element_class_)    \
        };                                                                                         \
        _Static_assert(PARAMLOG_IS_NUMBER_KIND_((int)paramlog_element_kind_),                      \
                       PARAMLOG_NO_NUMBERS_);                                                      \
        _Static_assert(paramlog_rank_ - 1U < PARAMLOG_MAX_RANK, PARAMLOG_BAD_RANK_);               \
        PARAMLOG_END_QUIET_                                                                        \
        paramlog_dense_(name, (uintptr_t)paramlog_data_,                                           \
                        paramlog_dtype_of_(paramlog_element_kind_, sizeof(paramlog_element_)),     \
                        paramlog_rank_, paramlog_extents_);                                        \
    })
#endif
#else
#define PARAMLOG_AS_TENSOR_(text, pointer, ...) (PARAMLOG_IGNORE_(__VA_ARGS__), (pointer))
#endif

#endif
