/* Counting macro arguments, walking them, and taking wrappers apart. */
#ifndef PARAMLOG_DETAIL_PP_EACH_H
#define PARAMLOG_DETAIL_PP_EACH_H
#pragma GCC system_header

#include <paramlog/detail/pp/each_table.h>
#include <paramlog/detail/pp/split.h>

/* clang warns inside the macros of a system header too. */
#ifdef __clang__
#define PARAMLOG_QUIET_                                                                            \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Weverything\"")
#define PARAMLOG_END_QUIET_ _Pragma("clang diagnostic pop")
#else
#define PARAMLOG_QUIET_
#define PARAMLOG_END_QUIET_
#endif

#define PARAMLOG_PASTE_(a, b) a##b
#define PARAMLOG_JOIN_(a, b) PARAMLOG_PASTE_(a, b)

/* The preprocessor copies a table several times to use it, so a short list gets a short table. */
#define PARAMLOG_COUNT_(...)                                                                       \
    PARAMLOG_JOIN_(PARAMLOG_COUNT_IF_, PARAMLOG_ARE_FEW_(__VA_ARGS__))(__VA_ARGS__ __VA_OPT__(, ))
#define PARAMLOG_COUNT_IF_1(...) PARAMLOG_FEW_PICK_FROM_(__VA_ARGS__ PARAMLOG_FEW_COUNTDOWN_)
#define PARAMLOG_COUNT_IF_0(...) PARAMLOG_PICK_FROM_(__VA_ARGS__ PARAMLOG_COUNTDOWN_)
#define PARAMLOG_FEW_PICK_FROM_(...) PARAMLOG_FEW_PICK_(__VA_ARGS__)
#define PARAMLOG_PICK_FROM_(...) PARAMLOG_PICK_(__VA_ARGS__)
#define PARAMLOG_ARE_FEW_(...)                                                                     \
    PARAMLOG_IS_EMPTY_(PARAMLOG_FEW_PICK_FROM_(__VA_ARGS__ PARAMLOG_FEW_EMPTY_ARGUMENTS_))

/* 1 if PARAMLOG_COUNT_ can count the arguments, and otherwise 0. */
#define PARAMLOG_AT_MOST_MAX_(...)                                                                 \
    PARAMLOG_JOIN_(PARAMLOG_FITS_IF_, PARAMLOG_ARE_FEW_(__VA_ARGS__))(__VA_ARGS__)
#define PARAMLOG_FITS_IF_1(...) 1
#define PARAMLOG_FITS_IF_0(...)                                                                    \
    PARAMLOG_IS_EMPTY_(PARAMLOG_PICK_FROM_(__VA_ARGS__ PARAMLOG_EMPTY_ARGUMENTS_))
/* Two steps, since GCC 9 decides __VA_OPT__ before it has expanded the arguments. */
#define PARAMLOG_IS_EMPTY_(...) PARAMLOG_IS_EMPTY_AS_IT_IS_(__VA_ARGS__)
#define PARAMLOG_IS_EMPTY_AS_IT_IS_(...) PARAMLOG_FIRST_(__VA_OPT__(0, ) 1, ~)

/* For #if: whether a type is followed by at least one item, and no more than can be counted. */
#define PARAMLOG_LIST_FITS_(...) PARAMLOG_REST_FITS_(__VA_ARGS__)
#define PARAMLOG_REST_FITS_(T, ...)                                                                \
    (!PARAMLOG_IS_EMPTY_(__VA_ARGS__) && PARAMLOG_AT_MOST_MAX_(__VA_ARGS__))

/* Expands m(context, i, i - 1, x) for each x, with i counting down to 1. */
#define PARAMLOG_EACH_(count, m, context, ...)                                                     \
    PARAMLOG_PASTE_(PARAMLOG_EACH_, count)(m, context, __VA_ARGS__)

/* A wrapper expands to six empty pairs of brackets, as no expression starts, and then its parts:
 *     (form, key, expression, count, guard, tag, tag value)
 * `key` is empty unless one was given. The library reads this from the argument text too. */
#define PARAMLOG_WRAP_(...) ()()()()()()(__VA_ARGS__)
#define PARAMLOG_COUNTED_(form, pointer, count)                                                    \
    PARAMLOG_WRAP_(PARAMLOG_FORM_##form##_, , pointer, count, PARAMLOG_GUARD_ALWAYS_, ~, 0)
#define PARAMLOG_UNFOLLOWED_(pointer) PARAMLOG_COUNTED_(ADDRESS, pointer, ~)
#define PARAMLOG_RENAMED_(key, x) PARAMLOG_WITH_PARTS_(PARAMLOG_SET_KEY_, key, x)
#define PARAMLOG_SET_KEY_(key, form, old_key, ...) PARAMLOG_WRAP_(form, key, __VA_ARGS__)
#define PARAMLOG_GUARDED_(guard, tag, value, x)                                                    \
    PARAMLOG_WITH_PARTS_(PARAMLOG_SET_GUARD_, (PARAMLOG_GUARD_##guard##_, tag, value), x)
#define PARAMLOG_SET_GUARD_(guard, form, key, e, count, ...)                                       \
    PARAMLOG_WRAP_(form, key, e, count, PARAMLOG_SPREAD_ guard)
#define PARAMLOG_EXPRESSION_(x) PARAMLOG_WITH_PARTS_(PARAMLOG_GET_EXPRESSION_, ~, x)
#define PARAMLOG_GET_EXPRESSION_(unused, form, key, e, ...) e

/* Expands m(context, parts...) for x, wrapped or not. */
#define PARAMLOG_WITH_PARTS_(m, context, x)                                                        \
    PARAMLOG_WITH_SECOND_(m, context, PARAMLOG_PEEL1_ x,                                           \
                          (PARAMLOG_FORM_ONE_, , x, ~, PARAMLOG_GUARD_ALWAYS_, ~, 0), ~)
#define PARAMLOG_WITH_SECOND_(...) PARAMLOG_TAKE_SECOND_(__VA_ARGS__)
#define PARAMLOG_TAKE_SECOND_(m, context, first, parts, ...)                                       \
    PARAMLOG_APPLY_(m, context, PARAMLOG_SPREAD_ parts)
#define PARAMLOG_APPLY_(m, ...) m(__VA_ARGS__)
#define PARAMLOG_PEEL1_(...) PARAMLOG_PEEL2_
#define PARAMLOG_PEEL2_(...) PARAMLOG_PEEL3_
#define PARAMLOG_PEEL3_(...) PARAMLOG_PEEL4_
#define PARAMLOG_PEEL4_(...) PARAMLOG_PEEL5_
#define PARAMLOG_PEEL5_(...) PARAMLOG_PEEL6_
#define PARAMLOG_PEEL6_(...) PARAMLOG_PEEL7_
#define PARAMLOG_PEEL7_(...) ~, (__VA_ARGS__)

/* Expands to `counted` for the forms that have a count, and to `single` for the others. */
#define PARAMLOG_IF_COUNTED_(form, counted, single) form##PICK_(counted, single)
/* The same for two macros, with their arguments. */
#define PARAMLOG_BY_FORM_(form, counted, single, ...) form##PICK_(counted, single)(__VA_ARGS__)
#define PARAMLOG_FORM_ONE_PICK_(counted, single) single
#define PARAMLOG_FORM_ADDRESS_PICK_(counted, single) single
#define PARAMLOG_FORM_LIST_PICK_(counted, single) counted
#define PARAMLOG_FORM_SHAPE_PICK_(counted, single) counted

/* The key of a field or an enumerator: the one given, or else its text. */
#define PARAMLOG_KEY_(e, ...) PARAMLOG_FIRST_(__VA_OPT__("" __VA_ARGS__, ) #e, ~)

#endif
