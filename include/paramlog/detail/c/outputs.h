/* Makes the struct paramlog_output_ of a PARAMLOG_OUT in C. Its value is always an address. */
#ifndef PARAMLOG_DETAIL_C_OUTPUTS_H
#define PARAMLOG_DETAIL_C_OUTPUTS_H
#pragma GCC system_header

#include <paramlog/detail/c/values.h>
#include <paramlog/detail/pp/outputs.h>

/* `e` gives the type, and `value` the value. They differ in a call, which has evaluated e already.
 */
#define PARAMLOG_KEEP_(n, form, key, e, count, ...) PARAMLOG_KEEP_FROM_(n, form, key, e, e, count)
#define PARAMLOG_KEEP_FROM_(n, form, key, e, value, count)                                         \
    {                                                                                              \
        PARAMLOG_QUIET_ form##KEEP_(n, form, key, e, value, count)                                 \
            PARAMLOG_END_QUIET_ *paramlog_next_++ = paramlog_made_;                                \
    }
#define PARAMLOG_INSPECT_OUTPUT_(n, form, key, e)                                                  \
    PARAMLOG_INSPECT_VALUE_(n, form, key, e, ~, PARAMLOG_GUARD_ALWAYS_, ~)

/* Declares paramlog_made_, for what has been inspected under the prefix n. */
#define PARAMLOG_MAKE_OUTPUT_(n, form, address)                                                    \
    static const struct paramlog_ref_ paramlog_ref_of_ PARAMLOG_TIGHT_ =                           \
        PARAMLOG_REF_(n, form, PARAMLOG_EXTENT_(n), 1, 0, 0);                                      \
    enum {                                                                                         \
        paramlog_may_be_tensor_ =                                                                  \
            PARAMLOG_IS_DESCRIBED_(n##selector) && !PARAMLOG_IS_INTEGER_CLASS_(n##class)           \
    };                                                                                             \
    struct paramlog_output_ paramlog_made_ = {                                                     \
        .ref = &paramlog_ref_of_,                                                                  \
        .value = {address, 0},                                                                     \
        .writer = PARAMLOG_CHOOSE_(paramlog_may_be_tensor_, PARAMLOG_TENSOR_WRITER_, 0),           \
        .find = PARAMLOG_CHOOSE_(paramlog_may_be_tensor_, PARAMLOG_CUDA_FINDER_, 0)};

/* Whether T, which may be incomplete, is an enum or another integer that could hold one. */
#define PARAMLOG_MAY_BE_ENUM_(T)                                                                   \
    (PARAMLOG_SAME_(T, signed char) || PARAMLOG_SAME_(T, unsigned char) ||                         \
     PARAMLOG_SAME_(T, short) || PARAMLOG_SAME_(T, unsigned short) || PARAMLOG_SAME_(T, int) ||    \
     PARAMLOG_SAME_(T, unsigned) || PARAMLOG_SAME_(T, long) || PARAMLOG_SAME_(T, unsigned long) || \
     PARAMLOG_SAME_(T, long long) || PARAMLOG_SAME_(T, unsigned long long))

/* An array, a string and a pointer to a described struct are logged as any argument is. Of any
 * other pointer the object is inspected, and of what is no pointer the address is taken. */
#define PARAMLOG_FORM_ONE_KEEP_(n, form, key, e, value, count)                                     \
    PARAMLOG_INSPECT_OUTPUT_(paramlog_given_, form, key, e)                                        \
    enum {                                                                                         \
        paramlog_as_it_is_ =                                                                       \
            paramlog_given_array ||                                                                \
            (paramlog_given_points && (PARAMLOG_SAME_(paramlog_given_target, char) ||              \
                                       PARAMLOG_SAME_(paramlog_given_target, void) ||              \
                                       (PARAMLOG_IS_DESCRIBED_(paramlog_given_selector) &&         \
                                        !PARAMLOG_MAY_BE_ENUM_(paramlog_given_target)))),          \
        paramlog_to_object_ = paramlog_given_points && !paramlog_as_it_is_                         \
    };                                                                                             \
    PARAMLOG_INSPECT_OUTPUT_(                                                                      \
        paramlog_object_, form, ,                                                                  \
        *PARAMLOG_CHOOSE_(paramlog_to_object_, PARAMLOG_ANY_(paramlog_given_value),                \
                          PARAMLOG_CHOOSE_(paramlog_given_array, (paramlog_given_whole *)0,        \
                                           (paramlog_given_value *)0)))                            \
    _Static_assert(!paramlog_to_object_ ||                                                         \
                       !PARAMLOG_SAME_(paramlog_object_value, paramlog_given_value),               \
                   "paramlog: a function is no output");                                           \
    PARAMLOG_MAKE_OUTPUT_(                                                                         \
        paramlog_object_,                                                                          \
        (paramlog_as_it_is_ || paramlog_object_array ? form : PARAMLOG_FORM_MAYBE_),               \
        PARAMLOG_CHOOSE_(paramlog_given_points, (value),                                           \
                         &PARAMLOG_CHOOSE_(paramlog_given_points, *"", (value))))

#define PARAMLOG_FORM_TENSOR_KEEP_(n, form, key, e, value, count)                                  \
    PARAMLOG_INSPECT_OUTPUT_(paramlog_object_, PARAMLOG_FORM_ONE_, key, &paramlog_all_kept_->n)    \
    PARAMLOG_MAKE_OUTPUT_(paramlog_object_, form, &paramlog_all_kept_->n)                          \
    paramlog_all_kept_->n = PARAMLOG_DENSE_(key, value, count);

#define PARAMLOG_FORM_TEXT_KEEP_(n, form, key, e, value, count)                                    \
    PARAMLOG_INSPECT_OUTPUT_(paramlog_object_, form, key, e)                                       \
    PARAMLOG_MAKE_OUTPUT_(paramlog_object_, form, (value))
#define PARAMLOG_FORM_ADDRESS_KEEP_ PARAMLOG_FORM_TEXT_KEEP_

/* The count is a number, or a pointer to one. The comma lets a bit-field through. */
#define PARAMLOG_FORM_LIST_KEEP_(n, form, key, e, items, given)                                    \
    PARAMLOG_FORM_TEXT_KEEP_(n, form, key, e, items, ~)                                            \
    const __auto_type paramlog_count_ = ((void)0, given);                                          \
    enum { paramlog_count_points_ = PARAMLOG_IS_POINTER_(__typeof__(paramlog_count_)) };           \
    typedef __typeof__(*PARAMLOG_CHOOSE_(paramlog_count_points_, paramlog_count_,                  \
                                         "")) paramlog_counter_;                                   \
    _Static_assert(PARAMLOG_IS_INTEGER_(paramlog_counter_) && sizeof(paramlog_counter_) <= 8,      \
                   "paramlog: a count is an integer");                                             \
    paramlog_made_.value.count =                                                                   \
        (int64_t)PARAMLOG_CHOOSE_(paramlog_count_points_, 0, paramlog_count_);                     \
    paramlog_made_.count = PARAMLOG_CHOOSE_(paramlog_count_points_, paramlog_count_, (void *)0);   \
    paramlog_made_.count_size = paramlog_count_points_ ? sizeof(paramlog_counter_) : 0;            \
    paramlog_made_.count_signed = (paramlog_counter_)-1 < 1;
#define PARAMLOG_FORM_SHAPE_KEEP_ PARAMLOG_FORM_LIST_KEEP_
#define PARAMLOG_FORM_LIST_IN_HEX_KEEP_ PARAMLOG_FORM_LIST_KEEP_
#define PARAMLOG_FORM_ONE_IN_HEX_KEEP_(...)                                                        \
    _Static_assert(0, PARAMLOG_NO_HEX_OUTPUT_);                                                    \
    struct paramlog_output_ paramlog_made_;

#endif
