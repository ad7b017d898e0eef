/* The types that a C file has described so far.
 *
 * Each description takes the next numbered slot, and declares paramlog_s<slot>key, the type that
 * selects it, and paramlog_s<slot>type, its descriptor. Slot 000 is empty. */
#ifndef PARAMLOG_DETAIL_SLOTS_H
#define PARAMLOG_DETAIL_SLOTS_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/slot_table.h>

/* The next free slot. */
#define PARAMLOG_DIGIT2_ 0
#define PARAMLOG_DIGIT1_ 0
#define PARAMLOG_DIGIT0_ 1
#define PARAMLOG_LAST_SLOT_ paramlog_s000

#define PARAMLOG_SLOT_(a, b, c) PARAMLOG_SLOT_NAME_(a, b, c)
#define PARAMLOG_SLOT_NAME_(a, b, c) paramlog_s##a##b##c
#define PARAMLOG_FREE_SLOT_ PARAMLOG_SLOT_(PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_DIGIT0_)

#define PARAMLOG_ARMS_(a, b, c) PARAMLOG_ARMS_BELOW_(a, b, c)
#define PARAMLOG_ARMS_BELOW_(a, b, c)                                                              \
    PARAMLOG_HUNDREDS_##a(PARAMLOG_ARM_, paramlog_s)                                               \
        PARAMLOG_TENS_##b(PARAMLOG_ARM_, paramlog_s##a)                                            \
            PARAMLOG_ONES_##c(PARAMLOG_ARM_, paramlog_s##a##b)
#define PARAMLOG_ARM_(slot) slot##key : &slot##type,

/* The descriptor for a key type, or a null void pointer. */
#define PARAMLOG_LOOKUP_(key)                                                                      \
    _Generic(PARAMLOG_HIDE_INTEGERS_(key),                                                         \
             PARAMLOG_ARMS_(PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_DIGIT0_) default          \
             : (void *)0)
#define PARAMLOG_IS_DESCRIBED_(key) (!PARAMLOG_SAME_(__typeof__(PARAMLOG_LOOKUP_(key)), void *))

/* A plain integer type is compatible with every enum that is stored in it, so it would match
 * several arms. Only plain integers match these private enums, and they become `int` here. */
/* clang-format off */
enum __attribute__((__packed__)) paramlog_u8_ { PARAMLOG_U8_PROBE_ = 0xff };
enum __attribute__((__packed__)) paramlog_s8_ { PARAMLOG_S8_PROBE_ = -0x7f };
enum __attribute__((__packed__)) paramlog_u16_ { PARAMLOG_U16_PROBE_ = 0xffff };
enum __attribute__((__packed__)) paramlog_s16_ { PARAMLOG_S16_PROBE_ = -0x7fff };
enum paramlog_u32_ { PARAMLOG_U32_PROBE_ = 0x7fffffff };
enum paramlog_s32_ { PARAMLOG_S32_PROBE_ = -0x7fffffff };
enum paramlog_u64_ { PARAMLOG_U64_PROBE_ = 0x7fffffffffffffff };
enum paramlog_s64_ { PARAMLOG_S64_PROBE_ = -0x7fffffffffffffff };
#define PARAMLOG_HIDE_INTEGERS_(key)                                                               \
    _Generic((key)0, const enum paramlog_u8_ *: 0, const enum paramlog_s8_ *: 0,                   \
             const enum paramlog_u16_ *: 0, const enum paramlog_s16_ *: 0,                         \
             const enum paramlog_u32_ *: 0, const enum paramlog_s32_ *: 0,                         \
             const enum paramlog_u64_ *: 0, const enum paramlog_s64_ *: 0, default: (key)0)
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
static const struct paramlog_type_ paramlog_s000type __attribute__((__unused__)) = {0};
static const struct paramlog_link_ paramlog_s000link __attribute__((__unused__)) = {0};

/* With no field waiting, a site refers to no descriptor but those of its arguments. */
#define PARAMLOG_LINKS_                                                                            \
    (PARAMLOG_JOIN_(PARAMLOG_LAST_SLOT_, waiting_0) ? &PARAMLOG_JOIN_(PARAMLOG_LAST_SLOT_, link)   \
                                                    : 0)

#endif
