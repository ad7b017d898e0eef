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

static inline paramlog_fault_ paramlog_same_dtype_(const paramlog_tensor_info *a,
                                                   const paramlog_tensor_info *b)
{
    const char *const cause = paramlog_incomparable_(a, b);
    return paramlog_fault_of_(cause ? cause : a->dtype != b->dtype ? "dtype" : NULL);
}

static inline paramlog_fault_ paramlog_same_layout_(const paramlog_tensor_info *a,
                                                    const paramlog_tensor_info *b)
{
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

static inline paramlog_fault_ paramlog_same_shape_(const paramlog_tensor_info *a,
                                                   const paramlog_tensor_info *b)
{
    return paramlog_compare_extents_(a, b, true);
}

static inline paramlog_fault_ paramlog_no_larger_(const paramlog_tensor_info *a,
                                                  const paramlog_tensor_info *b)
{
    return paramlog_compare_extents_(a, b, false);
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
