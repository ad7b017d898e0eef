/* PARAMLOG_CALL in C. It evaluates the arguments into variables, logs them, makes the call, and
 * logs the result. No variable can be void, so for a void function the result is a 0 that nobody
 * sees: the exit site has no values, and the macro's own value is (void)0. */
#ifndef PARAMLOG_DETAIL_C_CALL_H
#define PARAMLOG_DETAIL_C_CALL_H
#pragma GCC system_header

#include <paramlog/detail/c/outputs.h>
#include <paramlog/detail/c/values.h>

#define PARAMLOG_CALL_(written, fn, ...)                                                           \
    PARAMLOG_CALL_OF_N_(written, fn, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_CALL_OF_N_(written, fn, count, ...)                                               \
    __extension__({                                                                                \
        struct paramlog_scope_ paramlog_scope_ = {0};                                              \
        PARAMLOG_QUIET_                                                                            \
        _Static_assert(count <= PARAMLOG_MAX_ARGUMENTS_, "paramlog: at most 64 arguments");        \
        PARAMLOG_EACH_INPUT_(count, PARAMLOG_INSPECT_VALUE_, __VA_ARGS__)                          \
        PARAMLOG_EACH_OUTPUT_(count, PARAMLOG_TYPE_OF_OUTPUT_, __VA_ARGS__)                        \
        static const struct paramlog_ref_ paramlog_refs_[] PARAMLOG_TIGHT_ = {                     \
            PARAMLOG_EACH_INPUT_(count, PARAMLOG_BOUND_REF_, __VA_ARGS__)};                        \
        PARAMLOG_END_QUIET_                                                                        \
        PARAMLOG_EACH_VALUE_(count, PARAMLOG_BIND_, __VA_ARGS__)                                   \
        PARAMLOG_IF_OUTPUTS_(PARAMLOG_DECLARE_OUTPUTS_, PARAMLOG_NOTHING_, count, __VA_ARGS__)     \
        (paramlog_kept_, count, __VA_ARGS__) typedef PARAMLOG_TYPE_OF_(                            \
            PARAMLOG_INVOKE_(fn, count, __VA_ARGS__)) paramlog_returned_;                          \
        enum { paramlog_void_ = PARAMLOG_SAME_(paramlog_returned_, void) };                        \
        PARAMLOG_ENTRY_SITE_(paramlog_here_, written, 1, PARAMLOG_INPUTS_(count, __VA_ARGS__));    \
        PARAMLOG_EXIT_SITE_(paramlog_exit_site_, !paramlog_void_, written, 1, count, __VA_ARGS__); \
        const __auto_type paramlog_result_ =                                                       \
            (PARAMLOG_WANTED_(paramlog_here_, PARAMLOG_INFO, PARAMLOG_INFO)                        \
                 ? (PARAMLOG_IF_OUTPUTS_(PARAMLOG_KEEP_BOUND_OUTPUTS_, PARAMLOG_NOTHING_, count,   \
                                         __VA_ARGS__)(count, __VA_ARGS__)                          \
                        paramlog_enter_(&paramlog_scope_, &paramlog_here_, &paramlog_exit_site_,   \
                                        paramlog_refs_,                                            \
                                        (const void *const[count + !count]){PARAMLOG_EACH_INPUT_(  \
                                            count, PARAMLOG_BOUND_ADDRESS_, __VA_ARGS__)}))        \
                 : (void)0,                                                                        \
             PARAMLOG_CHOOSE_(paramlog_void_, ((void)PARAMLOG_INVOKE_(fn, count, __VA_ARGS__), 0), \
                              PARAMLOG_INVOKE_(fn, count, __VA_ARGS__)));                          \
        if (PARAMLOG_COMPILED_IN_(PARAMLOG_INFO) && paramlog_scope_.exit) {                        \
            PARAMLOG_PASS_(paramlog_exit_, (&paramlog_scope_), 1, paramlog_result_);               \
        }                                                                                          \
        PARAMLOG_CHOOSE_(paramlog_void_, (void)0, paramlog_result_);                               \
    })

#define PARAMLOG_TYPE_OF_OUTPUT_(n, form, key, e, ...) typedef PARAMLOG_DECAYED_(e) n##value;
#define PARAMLOG_KEEP_BOUND_OUTPUTS_(count, ...)                                                   \
    __extension__({PARAMLOG_KEEP_EACH_(PARAMLOG_KEEP_BOUND_, paramlog_scope_, paramlog_kept_,      \
                                       count, __VA_ARGS__)}),
#define PARAMLOG_KEEP_BOUND_(n, form, key, e, count, ...)                                          \
    PARAMLOG_KEEP_FROM_(n, form, key, e, n##bound, count)

/* fn(bound arguments). `fn` may be a macro, so the list is expanded before it meets `fn`. Each item
 * comes with a comma in front, and the empty item before the first comma is dropped. */
#define PARAMLOG_INVOKE_(fn, count, ...)                                                           \
    PARAMLOG_INVOKE_LIST_(fn, PARAMLOG_EACH_VALUE_(count, PARAMLOG_CALL_ARGUMENT_, __VA_ARGS__))
#define PARAMLOG_CALL_ARGUMENT_(n, form, key, e, ...)                                              \
    , PARAMLOG_IF_TENSOR_(form, n##bound, PARAMLOG_BOUND_(n, e))
#define PARAMLOG_INVOKE_LIST_(fn, ...)                                                             \
    PARAMLOG_FIRST_(__VA_OPT__(PARAMLOG_INVOKE_REST_, ) PARAMLOG_INVOKE_NONE_, ~)(fn, __VA_ARGS__)
#define PARAMLOG_INVOKE_REST_(fn, empty, ...) fn(__VA_ARGS__)
#define PARAMLOG_INVOKE_NONE_(fn, empty) fn()

#endif
