/* Taking lists of macro arguments apart.
 *
 * PARAMLOG_SPLIT_(m, context, first, rest...) expands to m(context, first, rest...). When there is
 * no rest it passes an empty one, since ISO C wants an argument for every `...`. With logging off,
 * no m names its first argument, so there is nothing to add. */
#ifndef PARAMLOG_DETAIL_PP_SPLIT_H
#define PARAMLOG_DETAIL_PP_SPLIT_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <paramlog/detail/device.h>

#if PARAMLOG_LOGS_
#define PARAMLOG_SPLIT_(m, context, ...)                                                           \
    PARAMLOG_SPLIT_CALL_(m, context, __VA_ARGS__ PARAMLOG_COMMA_UNLESS_(__VA_ARGS__, )())
#else
#define PARAMLOG_SPLIT_(m, context, ...) m(context, __VA_ARGS__)
#endif

#if PARAMLOG_GNU_
#define PARAMLOG_SPLIT_CALL_(m, ...) m(__VA_ARGS__)
/* Names a macro: one that gives a comma if `first` is alone, or else one that gives nothing. */
#define PARAMLOG_COMMA_UNLESS_(first, ...)                                                         \
    PARAMLOG_FIRST_(__VA_OPT__(PARAMLOG_NOTHING_, ) PARAMLOG_COMMA_, ~)
#endif

/* MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument, unless the call is inside
 * this macro. What is compiled with logging off needs it wherever named parameters take them.
 * tests/macros/traditional_preprocessor.py holds the macros to that. */
#define PARAMLOG_RESCAN_(call) call

/* A list in brackets passes through other macros as one argument. `PARAMLOG_SPREAD_ list` takes the
 * brackets off, and `PARAMLOG_FIRST_ list` takes an item. */
#define PARAMLOG_FIRST_(first, ...) first
#define PARAMLOG_SECOND_(first, second) second
#define PARAMLOG_SPREAD_(...) __VA_ARGS__
#define PARAMLOG_NOTHING_(...)
#define PARAMLOG_COMMA_() ,

/* x without its round brackets, if it has any. They let a type hold a comma. */
#define PARAMLOG_BARE_(x) PARAMLOG_SECOND_OF_(PARAMLOG_IN_BRACKETS_ x, PARAMLOG_AS_IT_IS_, ~)(x)
#define PARAMLOG_IN_BRACKETS_(...) ~, PARAMLOG_INSIDE_
#define PARAMLOG_INSIDE_(x) PARAMLOG_SPREAD_ x
#define PARAMLOG_AS_IT_IS_(x) x

/* The second item after the list has been expanded, which may have added items to it. */
#define PARAMLOG_SECOND_OF_(...) PARAMLOG_RESCAN_(PARAMLOG_SECOND_ITEM_(__VA_ARGS__))
#define PARAMLOG_SECOND_ITEM_(first, second, ...) second

#endif
