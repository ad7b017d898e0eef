/* What the macros of <paramlog/values.h> expand to: an ordinary site with its own entry point. */
#ifndef PARAMLOG_DETAIL_TASKS_H
#define PARAMLOG_DETAIL_TASKS_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <paramlog.h>
#include <paramlog/tensor.h>

#if PARAMLOG_LOGS_
enum paramlog_task_ { PARAMLOG_TASK_STATS_, PARAMLOG_TASK_GRID_, PARAMLOG_TASK_DUMP_ };

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* As paramlog_write_, with the tensor as the first value. */
void paramlog_tensor_task_(struct paramlog_site_ *site, int level, int task,
                           paramlog_cuda_finder_ *find, const struct paramlog_ref_ *refs,
                           const void *const *values);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#define PARAMLOG_TASK_(task, level, written, ...)                                                  \
    PARAMLOG_TASK_OF_N_(PARAMLOG_TASK_##task, level, written, PARAMLOG_COUNT_(__VA_ARGS__),        \
                        __VA_ARGS__)
#define PARAMLOG_TASK_OF_N_(task, level, written, count, ...)                                      \
    __extension__({                                                                                \
        PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_VALUES_, level, written, 0, count,            \
                       __VA_ARGS__);                                                               \
        const int paramlog_level_ = (level);                                                       \
        if (PARAMLOG_WANTED_(paramlog_here_, level, paramlog_level_)) {                            \
            PARAMLOG_PASS_TENSOR_((&paramlog_here_, paramlog_level_, task, PARAMLOG_CUDA_FINDER_), \
                                  count, __VA_ARGS__);                                             \
        }                                                                                          \
        (void)0;                                                                                   \
    })

/* The compiler rejects a type that has no description, and a tensor's info. Where a view leads, the
 * library finds out. */
#define PARAMLOG_NO_TENSOR_ "paramlog: this takes a paramlog_tensor, or a type with a view to one"
#ifdef __cplusplus
extern "C++" {
namespace paramlog_cxx_
{
namespace
{
/* An assignment needs no brackets around its right side, which may have a comma. */
template <bool IsPlain> struct tensor_check {
    template <class T_> const T_ &operator=(const T_ &tensor) const
    {
        using U_ = std::remove_cv_t<std::remove_pointer_t<T_>>;
        constexpr family is = standard<U_>::is;
        constexpr bool holds_one = is == family::optional || is == family::owner ||
                                   is == family::reference || is == family::atomic;
        static_assert(IsPlain && (is_described<U_> || has_described_base<U_> || holds_one) &&
                          !std::is_same<U_, paramlog_tensor_info>::value,
                      PARAMLOG_NO_TENSOR_);
        return tensor;
    }
};
} // namespace
} // namespace paramlog_cxx_
}
#define PARAMLOG_PASS_TENSOR_(leading, count, tensor, ...)                                         \
    PARAMLOG_PASS_(paramlog_tensor_task_, leading, count,                                          \
                   PARAMLOG_WITH_PARTS_(PARAMLOG_CHECKED_TENSOR_, ~, tensor) __VA_OPT__(, )        \
                       __VA_ARGS__)
#define PARAMLOG_CHECKED_TENSOR_(unused, form, key, e, count, guard, ...)                          \
    ::paramlog_cxx_::tensor_check<(form == PARAMLOG_FORM_ONE_ &&                                   \
                                   guard == PARAMLOG_GUARD_ALWAYS_)>() =                           \
        PARAMLOG_LOGGED_(form, key, e, count)
#else
#define PARAMLOG_PASS_TENSOR_(leading, count, ...)                                                 \
    PARAMLOG_PASS_(paramlog_tensor_task_, leading, count, __VA_ARGS__);                            \
    __extension__({                                                                                \
        PARAMLOG_WITH_PARTS_(PARAMLOG_EXPECT_TENSOR_, paramlog_a##count##_,                        \
                             PARAMLOG_FIRST_(__VA_ARGS__, ~));                                     \
    })
#define PARAMLOG_EXPECT_TENSOR_(n, form, ...)                                                      \
    _Static_assert(form == PARAMLOG_FORM_ONE_ && !n##array &&                                      \
                       PARAMLOG_IS_DESCRIBED_(n##selector) &&                                      \
                       !PARAMLOG_SAME_(n##target, paramlog_tensor_info),                           \
                   PARAMLOG_NO_TENSOR_)
#endif
#else
#define PARAMLOG_TASK_(task, level, written, ...) PARAMLOG_IGNORE_(level, __VA_ARGS__)
#endif

#endif
