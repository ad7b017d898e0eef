/* PARAMLOG_EACH_MEMBER_(m, context, (members...)) is PARAMLOG_EACH_ for the set of a check, in
 * every build and with any preprocessor. */
#ifndef PARAMLOG_DETAIL_PP_MEMBERS_H
#define PARAMLOG_DETAIL_PP_MEMBERS_H

#include <paramlog/detail/pp/split.h>
#if PARAMLOG_GNU_
#include <paramlog/detail/pp/each_table.h>
#else
#include <paramlog/detail/pp/short_table.h>
#endif

#define PARAMLOG_EACH_MEMBER_(m, context, set)                                                     \
    PARAMLOG_MEMBER_WALK_(PARAMLOG_MEMBER_COUNT_ set, m, context, PARAMLOG_SPREAD_ set)
#define PARAMLOG_MEMBER_COUNT_(...) PARAMLOG_MEMBER_PICK_(__VA_ARGS__, PARAMLOG_COUNTDOWN_)
#define PARAMLOG_MEMBER_PICK_(...) PARAMLOG_RESCAN_(PARAMLOG_PICK_(__VA_ARGS__))
#define PARAMLOG_MEMBER_WALK_(count, ...) PARAMLOG_MEMBER_WALK_OF_(count, (__VA_ARGS__))
#define PARAMLOG_MEMBER_WALK_OF_(count, arguments) PARAMLOG_EACH_##count arguments

#endif
