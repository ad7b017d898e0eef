/* How a wrapper such as PARAMLOG_ARRAY(p, n) travels through an argument list.
 *
 * A wrapper is no C expression. It expands to a marker, and then its seven parts in brackets:
 *
 *     ()()()()()()(form, key, e, count, guard, tag, tag value)
 *
 *     form       a paramlog_form_
 *     key        the string literal of PARAMLOG_NAMED, or empty
 *     e          the expression, or the field
 *     count      of PARAMLOG_ARRAY or PARAMLOG_SHAPE; the extents of PARAMLOG_TENSOR, in brackets
 *     guard      a paramlog_guard_, which with `tag` and `tag value` says when a field is logged
 *
 * `~` fills a part that is not used. The library finds the marker, `key` and `e` in the site's text
 * too (src/plan/keys.c), so it depends on their spelling and order. */
#ifndef PARAMLOG_DETAIL_PP_WRAPPERS_H
#define PARAMLOG_DETAIL_PP_WRAPPERS_H
#pragma GCC system_header

#include <paramlog/detail/pp/each_table.h>
#include <paramlog/detail/pp/split.h>

#define PARAMLOG_WRAP_(...) ()()()()()()(__VA_ARGS__)

/* Expands m(context, parts...) for any argument x. One that is no wrapper gets default parts.
 *
 * The only thing that the preprocessor can ask about arbitrary tokens is whether they start with a
 * bracket: a function-like macro put before them expands only then. An expression may start with a
 * few pairs, as (int)(long)(x) does, so the marker has more than a real one would. Each PEEL eats
 * one pair, and only the seventh yields a comma, which moves the defaults out of second place:
 *
 *     PEEL1 n + 1, (defaults)                 stays as it is
 *     PEEL1 (int)n, (defaults)                PEEL2 n, (defaults)
 *     PEEL1 ()()()()()()(parts), (defaults)   ~, (parts), (defaults)
 */
#define PARAMLOG_WITH_PARTS_(m, context, x)                                                        \
    PARAMLOG_WITH_SECOND_(m, context, PARAMLOG_PEEL1_ x,                                           \
                          (PARAMLOG_FORM_ONE_, , x, ~, PARAMLOG_GUARD_ALWAYS_, ~, 0), ~)
#define PARAMLOG_PEEL1_(...) PARAMLOG_PEEL2_
#define PARAMLOG_PEEL2_(...) PARAMLOG_PEEL3_
#define PARAMLOG_PEEL3_(...) PARAMLOG_PEEL4_
#define PARAMLOG_PEEL4_(...) PARAMLOG_PEEL5_
#define PARAMLOG_PEEL5_(...) PARAMLOG_PEEL6_
#define PARAMLOG_PEEL6_(...) PARAMLOG_PEEL7_
#define PARAMLOG_PEEL7_(...) ~, (__VA_ARGS__)
/* A comma that an argument expands to separates arguments only in the next macro call. Hence the
 * steps that seem to do nothing but pass theirs on. */
#define PARAMLOG_WITH_SECOND_(...) PARAMLOG_TAKE_SECOND_(__VA_ARGS__)
#define PARAMLOG_TAKE_SECOND_(m, context, first, parts, ...)                                       \
    PARAMLOG_APPLY_(m, context, PARAMLOG_SPREAD_ parts)
#define PARAMLOG_APPLY_(m, ...) m(__VA_ARGS__)

/* PARAMLOG_ARRAY, _SHAPE, _ADDRESS and _TEXT make a wrapper. */
#define PARAMLOG_COUNTED_(form, pointer, count)                                                    \
    PARAMLOG_WRAP_(PARAMLOG_FORM_##form##_, , pointer, count, PARAMLOG_GUARD_ALWAYS_, ~, 0)
#define PARAMLOG_UNFOLLOWED_(pointer) PARAMLOG_COUNTED_(ADDRESS, pointer, ~)
#define PARAMLOG_AS_TEXT_(pointer) PARAMLOG_COUNTED_(TEXT, pointer, ~)
#define PARAMLOG_NO_TEXT_ "paramlog: text is made of integers of 1, 2 or 4 bytes"

/* PARAMLOG_HEX, _NAMED, _WHEN and _OPTIONAL take x apart, and wrap it again with some parts
 * replaced. */
#define PARAMLOG_AS_HEX_(x) PARAMLOG_WITH_PARTS_(PARAMLOG_SET_HEX_, ~, x)
#define PARAMLOG_SET_HEX_(unused, form, ...) PARAMLOG_WRAP_(form##IN_HEX_, __VA_ARGS__)
#define PARAMLOG_NO_HEX_ "paramlog: PARAMLOG_HEX takes an integer, or an array of them"
#define PARAMLOG_RENAMED_(key, x) PARAMLOG_WITH_PARTS_(PARAMLOG_SET_KEY_, key, x)
#define PARAMLOG_SET_KEY_(key, form, old_key, ...) PARAMLOG_WRAP_(form, key, __VA_ARGS__)
#define PARAMLOG_GUARDED_(guard, tag, value, x)                                                    \
    PARAMLOG_WITH_PARTS_(PARAMLOG_SET_GUARD_, (PARAMLOG_GUARD_##guard##_, tag, value), x)
#define PARAMLOG_SET_GUARD_(guard, form, key, e, count, ...)                                       \
    PARAMLOG_WRAP_(form, key, e, count, PARAMLOG_SPREAD_ guard)

/* PARAMLOG_OUT replaces the guard. An exit's site has no text but that of its wrappers, so a plain
 * x gets its own text as its key. */
#define PARAMLOG_AS_OUTPUT_(text, x) PARAMLOG_WITH_PARTS_(PARAMLOG_SET_OUTPUT_, text, x)
#define PARAMLOG_SET_OUTPUT_(text, form, key, e, count, ...)                                       \
    PARAMLOG_WRAP_(form, PARAMLOG_IF_PLAIN_(form, PARAMLOG_KEY_OR_(text, key), key), e, count,     \
                   PARAMLOG_GUARD_AT_EXIT_, ~, 0)
#define PARAMLOG_NO_TENSOR_FIELD_ "paramlog: PARAMLOG_TENSOR is no field; give the type a view"
#define PARAMLOG_NO_EXIT_ "paramlog: PARAMLOG_OUT is for PARAMLOG_SCOPE and PARAMLOG_CALL only"

/* Three wrappers for the fields of our own types. The first two log a field only if another one is
 * not zero, or is a null pointer. The third logs it by the description of the type U, whose view
 * gets the field's address. U takes the place of the count. */
#define PARAMLOG_IF_SET_(tag, field) PARAMLOG_GUARDED_(NONZERO, tag, 0, field)
#define PARAMLOG_IF_NULL_(pointer, field) PARAMLOG_GUARDED_(NULL_POINTER, pointer, 0, field)
#define PARAMLOG_AS_(U, field) PARAMLOG_COUNTED_(AS, field, U)

/* x without its wrapper, if it has one. */
#define PARAMLOG_EXPRESSION_(x) PARAMLOG_WITH_PARTS_(PARAMLOG_GET_EXPRESSION_, ~, x)
#define PARAMLOG_GET_EXPRESSION_(unused, form, key, e, ...) e

/* The string literal that follows `text`, or `text` if none does. */
#define PARAMLOG_KEY_OR_(text, ...) PARAMLOG_FIRST_(__VA_OPT__("" __VA_ARGS__, ) text, ~)

/* The preprocessor's `switch` is to paste a suffix to a form or a guard, and to define a macro for
 * each result. This one gives `counted` for the forms that have a count, and else `single`. */
#define PARAMLOG_IF_COUNTED_(form, counted, single) form##PICK_(counted, single)
#define PARAMLOG_FORM_ONE_PICK_(counted, single) single
#define PARAMLOG_FORM_ADDRESS_PICK_(counted, single) single
#define PARAMLOG_FORM_AS_PICK_(counted, single) single
#define PARAMLOG_FORM_TENSOR_PICK_(counted, single) single
#define PARAMLOG_FORM_TEXT_PICK_(counted, single) single
#define PARAMLOG_FORM_LIST_PICK_(counted, single) counted
#define PARAMLOG_FORM_SHAPE_PICK_(counted, single) counted
#define PARAMLOG_FORM_ONE_IN_HEX_PICK_(counted, single) single
#define PARAMLOG_FORM_LIST_IN_HEX_PICK_(counted, single) counted
/* The same choice between two macros, with their arguments. */
#define PARAMLOG_BY_FORM_(form, counted, single, ...) form##PICK_(counted, single)(__VA_ARGS__)

/* Gives `hex` for the forms of PARAMLOG_HEX, and else `plain`. */
#define PARAMLOG_IF_HEX_(form, hex, plain) form##BASE_(hex, plain)
#define PARAMLOG_FORM_ONE_BASE_(hex, plain) plain
#define PARAMLOG_FORM_ADDRESS_BASE_(hex, plain) plain
#define PARAMLOG_FORM_AS_BASE_(hex, plain) plain
#define PARAMLOG_FORM_TENSOR_BASE_(hex, plain) plain
#define PARAMLOG_FORM_TEXT_BASE_(hex, plain) plain
#define PARAMLOG_FORM_LIST_BASE_(hex, plain) plain
#define PARAMLOG_FORM_SHAPE_BASE_(hex, plain) plain
#define PARAMLOG_FORM_ONE_IN_HEX_BASE_(hex, plain) hex
#define PARAMLOG_FORM_LIST_IN_HEX_BASE_(hex, plain) hex

/* Gives `as` for the form of PARAMLOG_AS_, and else `plain`. Only for that form is the pasted name
 * a macro, which adds an item to the list. */
#define PARAMLOG_IF_AS_(form, as, plain) PARAMLOG_SECOND_OF_(form##TYPED_(as), plain, ~)
#define PARAMLOG_FORM_AS_TYPED_(as) ~, as

/* The same for no wrapper's form, for that of PARAMLOG_TENSOR, and for the guard of PARAMLOG_OUT.
 */
#define PARAMLOG_IF_PLAIN_(form, plain, other) PARAMLOG_SECOND_OF_(form##PLAIN_(plain), other, ~)
#define PARAMLOG_FORM_ONE_PLAIN_(plain) ~, plain
#define PARAMLOG_IF_TENSOR_(form, tensor, other) PARAMLOG_SECOND_OF_(form##DENSE_(tensor), other, ~)
#define PARAMLOG_FORM_TENSOR_DENSE_(tensor) ~, tensor
#define PARAMLOG_IF_OUTPUT_(guard, output, other)                                                  \
    PARAMLOG_SECOND_OF_(guard##LATE_(output), other, ~)
#define PARAMLOG_GUARD_AT_EXIT_LATE_(output) ~, output

/* The expression that is logged: e, or the tensor over it that <paramlog/detail/dense.h> makes. */
#define PARAMLOG_LOGGED_(form, key, e, count)                                                      \
    PARAMLOG_IF_TENSOR_(form, PARAMLOG_DENSE_, PARAMLOG_ITSELF_)(key, e, count)
#define PARAMLOG_ITSELF_(key, e, count) e

/* For a field of a description: gives `none`, `field` or `constant`, by what its count is.
 *
 * The preprocessor has to decide, since `object->4` is a syntax error even where it is not used. It
 * can recognise a leading bracket, and the numbers for which each_table.h has a
 * PARAMLOG_NUMBER_<n>. Either expands PARAMLOG_FOUND_CONSTANT_, which takes second place in the
 * list. */
#define PARAMLOG_BY_COUNT_(form, count, none, field, constant)                                     \
    PARAMLOG_IF_COUNTED_(form, PARAMLOG_TRY_BRACKET_, PARAMLOG_NO_COUNT_)                          \
    (count, none, field, constant)
#define PARAMLOG_TRY_BRACKET_(count, ...)                                                          \
    PARAMLOG_SECOND_OF_(PARAMLOG_FOUND_CONSTANT_ count, PARAMLOG_TRY_NUMBER_, ~)(count, __VA_ARGS__)
#define PARAMLOG_TRY_NUMBER_(count, ...)                                                           \
    PARAMLOG_SECOND_OF_(PARAMLOG_NUMBER_##count, PARAMLOG_FIELD_COUNT_, ~)(count, __VA_ARGS__)
#define PARAMLOG_FOUND_CONSTANT_(...) ~, PARAMLOG_CONSTANT_COUNT_,
#define PARAMLOG_NO_COUNT_(count, none, field, constant) none
#define PARAMLOG_FIELD_COUNT_(count, none, field, constant) field
#define PARAMLOG_CONSTANT_COUNT_(count, none, field, constant) constant

/* Any other number is taken for a field. Both languages say so ahead of the syntax error. */
#define PARAMLOG_IS_NAME_(count) (__builtin_strcmp(#count, ":") > 0) /* ':' follows '9' */
#define PARAMLOG_BARE_COUNT_ "paramlog: put this constant count in round brackets"
#define PARAMLOG_BAD_COUNT_                                                                        \
    "paramlog: a constant count is at least 1, and at most its array's length"

#endif
