/* The conditions on tensors and permutations, which say what is wrong. They are inline because a
 * build without logging has no library. */
#ifndef PARAMLOG_DETAIL_CHECK_FAULTS_H
#define PARAMLOG_DETAIL_CHECK_FAULTS_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <paramlog.h>
#include <paramlog/detail/compiler.h>
#include <paramlog/detail/readable.h>
#include <paramlog/tensor.h>

#define PARAMLOG_MAX_AXES_ 64

typedef struct paramlog_fault_ {
    const char *cause; /* NULL if the condition holds */
    int dim;
    int index;
    int axis;
    int missing;
    bool has_dim;
    bool has_index;
    bool has_axis;
} paramlog_fault_;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_fault_, cause, PARAMLOG_WHEN(has_dim, 1, dim), PARAMLOG_WHEN(has_index, 1, index),    \
        PARAMLOG_WHEN(has_axis, 1, axis), PARAMLOG_WHEN(has_index, 1, missing)
#include <paramlog/describe.h>

static inline paramlog_fault_ paramlog_fault_of_(const char *cause)
{
    const paramlog_fault_ fault = {cause, 0, 0, 0, 0, false, false, false};
    return fault;
}

/* Whether a C expression is a paramlog_tensor or a pointer to one. */
/* clang-format off */
#define PARAMLOG_IS_TENSOR_(x) \
    _Generic(x, paramlog_tensor: 1, paramlog_tensor *: 1, const paramlog_tensor *: 1, default: 0)
/* clang-format on */

/* Why two tensors cannot be compared, or NULL. */
static inline const char *paramlog_incomparable_(const paramlog_tensor_info *a,
                                                 const paramlog_tensor_info *b)
{
    if (!a || !b) {
        return "null_pointer";
    }
    return PARAMLOG_READABLE_(a, sizeof *a) && PARAMLOG_READABLE_(b, sizeof *b) ? NULL
                                                                                : "unreadable";
}

/* An operand of a check on tensors. */
typedef struct paramlog_subject_ {
    const paramlog_tensor_info *info;
    bool is_tensor; /* then `info` is the start of a paramlog_tensor */
} paramlog_subject_;

static inline paramlog_subject_ paramlog_subject_of_(const paramlog_tensor_info *info,
                                                     bool is_tensor)
{
    paramlog_subject_ subject;
    subject.info = info;
    subject.is_tensor = is_tensor;
    return subject;
}

/* What a tensor says of its type besides the dtype: its type_name, and DLPack's numbers. False if
 * that cannot be read. */
static inline bool paramlog_rest_of_type_(paramlog_subject_ subject, const char **name,
                                          uint64_t *numbers)
{
    const paramlog_tensor *const t = (const paramlog_tensor *)(const void *)subject.info;
    *name = "";
    *numbers = 0;
    if (!subject.is_tensor) {
        return true;
    }
    if (!PARAMLOG_READABLE_(t, sizeof *t) ||
        (t->type_name && !PARAMLOG_READABLE_(t->type_name, PARAMLOG_UP_TO_NUL_))) {
        return false;
    }
    *name = t->type_name ? t->type_name : "";
    if (t->info.dtype == PARAMLOG_DTYPE_UNKNOWN) {
        *numbers = (uint64_t)t->from_dlpack_.code << 32 | (uint64_t)t->from_dlpack_.bits << 16 |
                   t->from_dlpack_.lanes;
    }
    return true;
}

static inline paramlog_fault_ paramlog_same_dtype_(paramlog_subject_ one, paramlog_subject_ other)
{
    const char *const cause = paramlog_incomparable_(one.info, other.info);
    const char *names[2];
    uint64_t numbers[2];
    if (cause || one.info->dtype != other.info->dtype) {
        return paramlog_fault_of_(cause ? cause : "dtype");
    }
    if (!paramlog_rest_of_type_(one, names, numbers) ||
        !paramlog_rest_of_type_(other, names + 1, numbers + 1)) {
        return paramlog_fault_of_("unreadable");
    }
    return paramlog_fault_of_(
        paramlog_same_text_(names[0], names[1]) && numbers[0] == numbers[1] ? NULL : "dtype");
}

static inline paramlog_fault_ paramlog_same_layout_(paramlog_subject_ one, paramlog_subject_ other)
{
    const paramlog_tensor_info *const a = one.info, *const b = other.info;
    const char *const cause = paramlog_incomparable_(a, b);
    if (cause || a->layout != b->layout) {
        return paramlog_fault_of_(cause ? cause : "layout");
    }
    if ((a->blocking && !PARAMLOG_READABLE_(a->blocking, PARAMLOG_UP_TO_NUL_)) ||
        (b->blocking && !PARAMLOG_READABLE_(b->blocking, PARAMLOG_UP_TO_NUL_))) {
        return paramlog_fault_of_("unreadable");
    }
    return paramlog_fault_of_(
        paramlog_same_text_(a->blocking ? a->blocking : "", b->blocking ? b->blocking : "")
            ? NULL
            : "blocking");
}

static inline paramlog_fault_ paramlog_compare_extents_(const paramlog_tensor_info *a,
                                                        const paramlog_tensor_info *b, bool exact)
{
    paramlog_fault_ fault = paramlog_fault_of_(paramlog_incomparable_(a, b));
    if (fault.cause) {
        return fault;
    }
    if (a->rank != b->rank || a->rank < 0 || a->rank > PARAMLOG_MAX_RANK) {
        return paramlog_fault_of_("rank");
    }
    for (; fault.dim < a->rank; fault.dim++) {
        if (a->shape[fault.dim] > b->shape[fault.dim] ||
            (exact && a->shape[fault.dim] < b->shape[fault.dim])) {
            fault.cause = "extent";
            fault.has_dim = true;
            break;
        }
    }
    return fault;
}

static inline paramlog_fault_ paramlog_same_shape_(paramlog_subject_ one, paramlog_subject_ other)
{
    return paramlog_compare_extents_(one.info, other.info, true);
}

static inline paramlog_fault_ paramlog_no_larger_(paramlog_subject_ one, paramlog_subject_ other)
{
    return paramlog_compare_extents_(one.info, other.info, false);
}

/* Entry i of integers of any size, or PARAMLOG_MAX_AXES_ if it is negative or larger. */
static inline int paramlog_axis_at_(const unsigned char *order, size_t size, int i)
{
    const uint16_t one = 1;
    const size_t lowest = *(const unsigned char *)&one ? 0 : size - 1;
    const unsigned char *entry = order + size * (size_t)i;
    for (size_t byte = 0; byte < size; byte++) {
        if (entry[byte] >= (byte == lowest ? PARAMLOG_MAX_AXES_ : 1)) {
            return PARAMLOG_MAX_AXES_;
        }
    }
    return entry[lowest];
}

/* `room` is the length of `order` if that is an array. */
static inline paramlog_fault_ paramlog_permutes_(const void *order, size_t size, int64_t count,
                                                 int64_t room)
{
    paramlog_fault_ fault = paramlog_fault_of_(NULL);
    uint64_t seen = 0;
    if (count < 0 || count > room || count > PARAMLOG_MAX_AXES_) {
        return paramlog_fault_of_("count");
    }
    if (!order && count) {
        return paramlog_fault_of_("null_pointer");
    }
    if (!PARAMLOG_READABLE_(order, size * (size_t)count)) {
        return paramlog_fault_of_("unreadable");
    }
    for (int i = 0; i < count; i++) {
        const int axis = paramlog_axis_at_((const unsigned char *)order, size, i);
        const bool in_range = axis < count;
        if (!fault.cause && (!in_range || (seen >> axis & 1))) {
            fault.cause = in_range ? "repeated" : "out_of_range";
            fault.index = i;
            fault.axis = axis;
            fault.has_index = true;
            fault.has_axis = in_range;
        }
        seen |= in_range ? UINT64_C(1) << axis : 0;
    }
    while (fault.cause && (seen >> fault.missing & 1)) {
        fault.missing++;
    }
    return fault;
}

#endif
