/* The types that a C file has described so far, and how a value finds its description.
 *
 * _Generic picks by type, but all its arms must be written in one place, and a macro cannot add to
 * another. So the arms have names that are known in advance. Each description takes the next
 * numbered slot, and declares two of them:
 *
 *     typedef const struct pool *paramlog_s001selector;
 *     static const struct paramlog_type_ paramlog_s001type[] = {...};
 *
 * A lookup is then a _Generic over the slots below a counter:
 *
 *     _Generic((selector)0, paramlog_s001selector: paramlog_s001type, ..., default: (void *)0)
 *
 * Only a directive can change a macro such as that counter. That is why a description is made by
 * including a header. */
#ifndef PARAMLOG_DETAIL_C_SLOTS_H
#define PARAMLOG_DETAIL_C_SLOTS_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/c/slot_table.h>
#include <paramlog/detail/file_state.h>
#include <paramlog/detail/pp/each.h>

/* The counter: the next free slot, as three digits that can be pasted into a name. slot_advance.h
 * adds one to it. */
#define PARAMLOG_DIGIT2_ 0
#define PARAMLOG_DIGIT1_ 0
#define PARAMLOG_DIGIT0_ 1
#define PARAMLOG_LAST_SLOT_ paramlog_s000

#define PARAMLOG_SLOT_(a, b, c) PARAMLOG_SLOT_NAME_(a, b, c)
#define PARAMLOG_SLOT_NAME_(a, b, c) paramlog_s##a##b##c
#define PARAMLOG_BEFORE_(digit) PARAMLOG_PASTE_(PARAMLOG_BEFORE_, digit)
#define PARAMLOG_FREE_SLOT_ PARAMLOG_SLOT_(PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_DIGIT0_)

#define PARAMLOG_STATIC_ static const __attribute__((__unused__))
#define PARAMLOG_DESCRIPTOR_(s)                                                                    \
    PARAMLOG_FILE_VARIABLE_(PARAMLOG_STATIC_ struct paramlog_type_, s##type)[]

/* Slot 000 matches no type, so every description has a slot before it. PARAMLOG_HEX selects it. */
typedef struct paramlog_s000unused *paramlog_s000selector;
PARAMLOG_STATIC_ struct paramlog_enumerator_ paramlog_s000enumerators[1] = {{0, 0}};
PARAMLOG_DESCRIPTOR_(paramlog_s000) = {
    {.enumerators = paramlog_s000enumerators, .flags = PARAMLOG_IN_HEX_}};

/* The descriptor for a selector, or a null void pointer. A compiler compares every pair of arms in
 * a _Generic, which is slow for hundreds. So each ten slots get their own, whose default is the
 * next. With the counter at 023:
 *
 *     _Generic(x, <000 to 009> default:
 *     _Generic(x, <010 to 019> default:
 *     _Generic(x, <020 to 022> default: (void *)0)))
 */
#define PARAMLOG_LOOKUP_(selector)                                                                 \
    PARAMLOG_LOOKUP_IN_(selector, PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_DIGIT0_)
#define PARAMLOG_LOOKUP_IN_(selector, a, b, c) PARAMLOG_LOOKUP_BELOW_(selector, a, b, c)
/* clang-format off */
#define PARAMLOG_LOOKUP_BELOW_(selector, a, b, c)                                                  \
    PARAMLOG_EACH_TEN_(PARAMLOG_OPEN_TEN_, selector, a, b)                                         \
    _Generic((selector)0,                                                                          \
             PARAMLOG_ONES_##c(PARAMLOG_ARM_, ~, paramlog_s##a##b) default: (void *)0)             \
    PARAMLOG_EACH_TEN_(PARAMLOG_CLOSE_TEN_, ~, a, b)
#define PARAMLOG_EACH_TEN_(m, context, a, b)                                                       \
    PARAMLOG_HUNDREDS_##a(m, context, PARAMLOG_ARMS_) PARAMLOG_TENS_##b(m, context, PARAMLOG_ARMS_##a)
#define PARAMLOG_OPEN_TEN_(selector, arms) _Generic((selector)0, arms default:
#define PARAMLOG_CLOSE_TEN_(context, ten) )
#define PARAMLOG_ARM_(context, slot) slot##selector: slot##type,
/* clang-format on */
#define PARAMLOG_IS_DESCRIBED_(selector)                                                           \
    (!PARAMLOG_SAME_(__typeof__(PARAMLOG_LOOKUP_(selector)), void *))

/* The selector of T is `const T *`, which exists for an incomplete T too.
 *
 * Plain integers are the exception. C makes `unsigned` compatible with every enum that is stored in
 * one, so it would match the arms of all those. Two enums are never compatible with each other, so
 * a type that matches one of these private enums is a plain integer, and its selector is void *. */
/* clang-format off */
enum __attribute__((__packed__)) paramlog_u8_ { PARAMLOG_U8_PROBE_ = 0xff };
enum __attribute__((__packed__)) paramlog_s8_ { PARAMLOG_S8_PROBE_ = -0x7f };
enum __attribute__((__packed__)) paramlog_u16_ { PARAMLOG_U16_PROBE_ = 0xffff };
enum __attribute__((__packed__)) paramlog_s16_ { PARAMLOG_S16_PROBE_ = -0x7fff };
enum paramlog_u32_ { PARAMLOG_U32_PROBE_ = 0x7fffffff };
enum paramlog_s32_ { PARAMLOG_S32_PROBE_ = -0x7fffffff };
enum paramlog_u64_ { PARAMLOG_U64_PROBE_ = 0x7fffffffffffffff };
enum paramlog_s64_ { PARAMLOG_S64_PROBE_ = -0x7fffffffffffffff };
#define PARAMLOG_HOLDS_ENUMS_(T)                                                                   \
    (PARAMLOG_SAME_(T, enum paramlog_u8_) || PARAMLOG_SAME_(T, enum paramlog_s8_) ||               \
     PARAMLOG_SAME_(T, enum paramlog_u16_) || PARAMLOG_SAME_(T, enum paramlog_s16_) ||             \
     PARAMLOG_SAME_(T, enum paramlog_u32_) || PARAMLOG_SAME_(T, enum paramlog_s32_) ||             \
     PARAMLOG_SAME_(T, enum paramlog_u64_) || PARAMLOG_SAME_(T, enum paramlog_s64_))
#define PARAMLOG_SELECTOR_OF_(T)                                                                   \
    __typeof__(__builtin_choose_expr(PARAMLOG_HOLDS_ENUMS_(T), (void *)0, (const T *)0))

/* Whether T is void or one of C's common arithmetic types. */
#define PARAMLOG_IS_BASIC_(T)                                                                      \
    (PARAMLOG_HOLDS_ENUMS_(T) ||                                                                   \
     PARAMLOG_SAME_(T, PARAMLOG_SPARE_LONG_) || PARAMLOG_SAME_(T, unsigned PARAMLOG_SPARE_LONG_) ||\
     PARAMLOG_SAME_(T, void) || PARAMLOG_SAME_(T, char) || PARAMLOG_SAME_(T, _Bool) ||             \
     PARAMLOG_SAME_(T, float) || PARAMLOG_SAME_(T, double) || PARAMLOG_SAME_(T, long double))
/* The integer type that holds no enum, because another of its size does. */
#if __SIZEOF_LONG__ == __SIZEOF_LONG_LONG__
#define PARAMLOG_SPARE_LONG_ long long
#else
#define PARAMLOG_SPARE_LONG_ long
#endif
/* clang-format on */

#endif
