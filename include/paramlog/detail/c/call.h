/* PARAMLOG_CALL in C. It evaluates the arguments into variables, logs them, makes the call, and
 * logs the result. No variable can be void, so for a void function the result is a 0 that nobody
 * sees: the exit site has no values, and the macro's own value is (void)0. */
#ifndef PARAMLOG_DETAIL_C_CALL_H
#define PARAMLOG_DETAIL_C_CALL_H
#pragma GCC system_header

#include <paramlog/detail/c/values.h>

#define PARAMLOG_CALL_(written, fn, ...)                                                           \
    PARAMLOG_CALL_OF_N_(written, fn, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_CALL_OF_N_(written, fn, count, ...)                                               \
    __extension__({                                                                                \
        struct paramlog_scope_ paramlog_scope_ = {0};                                              \
        PARAMLOG_DECLARE_TYPES_(count, __VA_ARGS__)                                                \
        PARAMLOG_EACH_VALUE_(count, PARAMLOG_BIND_, __VA_ARGS__)                                   \
        typedef PARAMLOG_TYPE_OF_(PARAMLOG_INVOKE_(fn, count, __VA_ARGS__)) paramlog_returned_;    \
        enum { paramlog_void_ = PARAMLOG_SAME_(paramlog_returned_, void) };                        \
        PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_ENTER_, PARAMLOG_INFO, written, 1, count,     \
                       __VA_ARGS__);                                                               \
        PARAMLOG_SITE_(paramlog_exit_site_, PARAMLOG_ROLE_EXIT_, PARAMLOG_INFO, written, 1,        \
                       !paramlog_void_, );                                                         \
        const __auto_type paramlog_result_ =                                                       \
            (PARAMLOG_WANTED_(paramlog_here_, PARAMLOG_INFO, PARAMLOG_INFO)                        \
                 ? paramlog_enter_(&paramlog_scope_, &paramlog_here_, &paramlog_exit_site_,        \
                                   paramlog_refs_, PARAMLOG_BOUND_ADDRESSES_(count, __VA_ARGS__))  \
                 : (void)0,                                                                        \
             PARAMLOG_CHOOSE_(paramlog_void_, (PARAMLOG_INVOKE_(fn, count, __VA_ARGS__), 0),       \
                              PARAMLOG_INVOKE_(fn, count, __VA_ARGS__)));                          \
        if (PARAMLOG_COMPILED_IN_(PARAMLOG_INFO) && paramlog_scope_.exit) {                        \
            PARAMLOG_PASS_(paramlog_exit_, (&paramlog_scope_), 1, paramlog_result_);               \
        }                                                                                          \
        PARAMLOG_CHOOSE_(paramlog_void_, (void)0, paramlog_result_);                               \
    })

/* fn(bound arguments). `fn` may be a macro, so the list is expanded before it meets `fn`. Each item
 * comes with a comma in front, and the empty item before the first comma is dropped. */
#define PARAMLOG_INVOKE_(fn, count, ...)                                                           \
    PARAMLOG_INVOKE_LIST_(fn, PARAMLOG_EACH_VALUE_(count, PARAMLOG_CALL_ARGUMENT_, __VA_ARGS__))
#define PARAMLOG_CALL_ARGUMENT_(n, form, key, e, ...) , PARAMLOG_BOUND_(n, e)
#define PARAMLOG_INVOKE_LIST_(fn, ...)                                                             \
    PARAMLOG_FIRST_(__VA_OPT__(PARAMLOG_INVOKE_REST_, ) PARAMLOG_INVOKE_NONE_, ~)(fn, __VA_ARGS__)
#define PARAMLOG_INVOKE_REST_(fn, empty, ...) fn(__VA_ARGS__)
#define PARAMLOG_INVOKE_NONE_(fn, empty) fn()

#endif
