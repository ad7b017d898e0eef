/* Tells the arguments of a scope that are in PARAMLOG_OUT from the rest, which are its inputs. The
 * entry logs only the inputs. The outputs are kept in a variable, and are the exit's values. */
#ifndef PARAMLOG_DETAIL_PP_OUTPUTS_H
#define PARAMLOG_DETAIL_PP_OUTPUTS_H
#pragma GCC system_header

#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/wrappers.h>

/* Expands m(n, parts...) for each output, or for each input. n is the argument's prefix in C. */
#define PARAMLOG_EACH_OUTPUT_(count, m, ...)                                                       \
    PARAMLOG_EACH_(count, PARAMLOG_SORT_, (m, PARAMLOG_NOTHING_), __VA_ARGS__)
#define PARAMLOG_EACH_INPUT_(count, m, ...)                                                        \
    PARAMLOG_EACH_(count, PARAMLOG_SORT_, (PARAMLOG_NOTHING_, m), __VA_ARGS__)
#define PARAMLOG_SORT_(macros, i, rest, x)                                                         \
    PARAMLOG_WITH_PARTS_(PARAMLOG_SORT_PARTS_, (paramlog_a##i##_, PARAMLOG_SPREAD_ macros), x)
#define PARAMLOG_SORT_PARTS_(context, ...)                                                         \
    PARAMLOG_SORT_LIST_(PARAMLOG_SPREAD_ context, __VA_ARGS__)
#define PARAMLOG_SORT_LIST_(...) PARAMLOG_SORT_BY_GUARD_(__VA_ARGS__)
#define PARAMLOG_SORT_BY_GUARD_(n, output, input, form, key, e, count, guard, ...)                 \
    PARAMLOG_IF_OUTPUT_(guard, output, input)(n, form, key, e, count, guard, __VA_ARGS__)

/* The number of outputs, as a constant expression. */
#define PARAMLOG_OUTPUT_COUNT_(count, ...)                                                         \
    (0 PARAMLOG_EACH_OUTPUT_(count, PARAMLOG_PLUS_ONE_, __VA_ARGS__))
#define PARAMLOG_PLUS_ONE_(...) +1

/* Gives `some` if there are outputs, and else `none`. */
#define PARAMLOG_IF_OUTPUTS_(some, none, count, ...)                                               \
    PARAMLOG_JOIN_(PARAMLOG_NO_OUTPUTS_, PARAMLOG_IS_EMPTY_(PARAMLOG_EACH_OUTPUT_(                 \
                                             count, PARAMLOG_PLUS_ONE_, __VA_ARGS__)))             \
    (some, none)
#define PARAMLOG_NO_OUTPUTS_0(some, none) some
#define PARAMLOG_NO_OUTPUTS_1(some, none) none

/* The inputs as a list of arguments. Each comes with a comma in front, and the empty item before
 * the first comma is dropped. */
#define PARAMLOG_INPUTS_(count, ...)                                                               \
    PARAMLOG_AFTER_FIRST_(PARAMLOG_EACH_(count, PARAMLOG_NEXT_INPUT_, ~, __VA_ARGS__))
#define PARAMLOG_NEXT_INPUT_(unused, i, rest, x)                                                   \
    PARAMLOG_WITH_PARTS_(PARAMLOG_INPUT_MACRO_, ~, x)(x)
#define PARAMLOG_INPUT_MACRO_(unused, form, key, e, count, guard, ...)                             \
    PARAMLOG_IF_OUTPUT_(guard, PARAMLOG_NOTHING_, PARAMLOG_AFTER_COMMA_)
#define PARAMLOG_AFTER_COMMA_(x) , x
#define PARAMLOG_AFTER_FIRST_(...) PARAMLOG_REST_(__VA_ARGS__)
#define PARAMLOG_REST_(first, ...) __VA_ARGS__

/* Declares the site of an entry that has these inputs. */
#define PARAMLOG_ENTRY_SITE_(name, written, skipped, ...)                                          \
    PARAMLOG_SITE_(name, PARAMLOG_ROLE_ENTER_, PARAMLOG_INFO, written, skipped,                    \
                   PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

/* Declares the site of an exit. In its text each output is a wrapper, and the result is not. */
#define PARAMLOG_EXIT_SITE_(name, has_result, written, skipped, count, ...)                        \
    PARAMLOG_IF_OUTPUTS_(PARAMLOG_UNSHARED_SITE_, PARAMLOG_STATIC_SITE_, count, __VA_ARGS__)       \
    (name, PARAMLOG_COMPILED_IN_(PARAMLOG_INFO), PARAMLOG_ROLE_EXIT_, skipped,                     \
     (has_result) + PARAMLOG_OUTPUT_COUNT_(count, __VA_ARGS__), written,                           \
     PARAMLOG_EXIT_TEXT_(has_result,                                                               \
                         PARAMLOG_EACH_OUTPUT_(count, PARAMLOG_OUTPUT_TEXT_, __VA_ARGS__)))
#define PARAMLOG_EXIT_TEXT_(has_result, text) (has_result ? "result," text : "" text)
#define PARAMLOG_OUTPUT_TEXT_(n, form, key, e, ...) "()()()()()()(," #key "," #e "),"

/* Declares the variable `name`, with room for the outputs and for the tensors of PARAMLOG_TENSOR.
 */
#define PARAMLOG_DECLARE_OUTPUTS_(name, count, ...)                                                \
    struct {                                                                                       \
        struct paramlog_output_ paramlog_list_[PARAMLOG_OUTPUT_COUNT_(count, __VA_ARGS__)];        \
        PARAMLOG_EACH_OUTPUT_(count, PARAMLOG_OUTPUT_MEMBER_, __VA_ARGS__)                         \
    } name;
#define PARAMLOG_OUTPUT_MEMBER_(n, form, ...) PARAMLOG_IF_TENSOR_(form, paramlog_tensor n;, )

/* Evaluates the outputs into that variable, and gives them to the scope. m(n, parts...) is a
 * statement that stores one in *paramlog_next_++. */
#define PARAMLOG_KEEP_OUTPUTS_(scope, name, count, ...)                                            \
    PARAMLOG_KEEP_EACH_(PARAMLOG_KEEP_, scope, name, count, __VA_ARGS__)
#define PARAMLOG_KEEP_EACH_(m, scope, name, count, ...)                                            \
    {                                                                                              \
        __typeof__(name) *const paramlog_all_kept_ = &name;                                        \
        struct paramlog_output_ *paramlog_next_ = scope.outputs =                                  \
            paramlog_all_kept_->paramlog_list_;                                                    \
        scope.output_count = PARAMLOG_OUTPUT_COUNT_(count, __VA_ARGS__);                           \
        PARAMLOG_EACH_OUTPUT_(count, m, __VA_ARGS__)                                               \
    }
#define PARAMLOG_NO_HEX_OUTPUT_ "paramlog: an output in hexadecimal is a PARAMLOG_ARRAY"

#endif
