/* The types that a C file has described so far.
 *
 * Each description takes the next numbered slot, and declares paramlog_s<slot>key, the type that
 * selects it, and paramlog_s<slot>type, an array of its one descriptor. Slot 000 is empty. */
#ifndef PARAMLOG_DETAIL_C_SLOTS_H
#define PARAMLOG_DETAIL_C_SLOTS_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/c/slot_table.h>

/* The next free slot. */
#define PARAMLOG_DIGIT2_ 0
#define PARAMLOG_DIGIT1_ 0
#define PARAMLOG_DIGIT0_ 1
#define PARAMLOG_LAST_SLOT_ paramlog_s000

#define PARAMLOG_SLOT_(a, b, c) PARAMLOG_SLOT_NAME_(a, b, c)
#define PARAMLOG_SLOT_NAME_(a, b, c) paramlog_s##a##b##c
#define PARAMLOG_FREE_SLOT_ PARAMLOG_SLOT_(PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_DIGIT0_)

/* The descriptor for a key type, or a null void pointer. A compiler checks every pair of arms in a
 * _Generic, so each ten slots get their own, whose default is the next. */
#define PARAMLOG_LOOKUP_(key)                                                                      \
    PARAMLOG_LOOKUP_IN_(key, PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_DIGIT0_)
#define PARAMLOG_LOOKUP_IN_(key, a, b, c) PARAMLOG_LOOKUP_BELOW_(key, a, b, c)
/* clang-format off */
#define PARAMLOG_LOOKUP_BELOW_(key, a, b, c)                                                       \
    PARAMLOG_EACH_TEN_(PARAMLOG_OPEN_TEN_, key, a, b)                                              \
    _Generic((key)0, PARAMLOG_ONES_##c(PARAMLOG_ARM_, ~, paramlog_s##a##b) default: (void *)0)     \
    PARAMLOG_EACH_TEN_(PARAMLOG_CLOSE_TEN_, ~, a, b)
#define PARAMLOG_EACH_TEN_(m, context, a, b)                                                       \
    PARAMLOG_HUNDREDS_##a(m, context, PARAMLOG_ARMS_) PARAMLOG_TENS_##b(m, context, PARAMLOG_ARMS_##a)
#define PARAMLOG_OPEN_TEN_(key, arms) _Generic((key)0, arms default:
#define PARAMLOG_CLOSE_TEN_(context, ten) )
#define PARAMLOG_ARM_(context, slot) slot##key: slot##type,
/* clang-format on */
#define PARAMLOG_IS_DESCRIBED_(key) (!PARAMLOG_SAME_(__typeof__(PARAMLOG_LOOKUP_(key)), void *))

/* A plain integer type is compatible with every enum that is stored in it, so it would match
 * several arms. Only plain integers match these private enums, and their key becomes void *. */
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
#define PARAMLOG_KEY_TYPE_(T)                                                                      \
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

/* A field whose type has no description yet joins a list, made of types, of waiting fields. Each
 * later description marks the ones that it fits, and the library joins them up. */
struct paramlog_s000none {
    struct paramlog_s000none *key;
    struct paramlog_s000none *next;
};
typedef struct paramlog_s000none paramlog_s000list_0;
enum { paramlog_s000waiting_0 };
typedef struct paramlog_s000unused *paramlog_s000key;
static const struct paramlog_type_ paramlog_s000type[1] __attribute__((__unused__)) = {{0}};
static const struct paramlog_link_ paramlog_s000link __attribute__((__unused__)) = {0};

/* With no field waiting, a site refers to no descriptor but those of its arguments. */
#define PARAMLOG_LINKS_                                                                            \
    (PARAMLOG_JOIN_(PARAMLOG_LAST_SLOT_, waiting_0) ? &PARAMLOG_JOIN_(PARAMLOG_LAST_SLOT_, link)   \
                                                    : 0)

#endif
