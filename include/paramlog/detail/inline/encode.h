/* The bytes of a record's values. src/record/layout.h says which of these each type has.
 *
 * Nothing else writes them. A site's own code and a description's packer call these functions with
 * constants (pack.h), which the optimiser reduces to a few stores. The library calls them with the
 * steps of a plan (src/capture/capture.c). Each writes at `out`, where its caller has made sure of
 * room, and returns the end. Recorder files hold these bytes, so a change needs a new version. */
#ifndef PARAMLOG_DETAIL_INLINE_ENCODE_H
#define PARAMLOG_DETAIL_INLINE_ENCODE_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/inline/choice.h>

#define PARAMLOG_LEVEL_SHIFT_ 15   /* in a record's header */
#define PARAMLOG_DEPTH_LIMIT_ 4    /* pointers followed in a row */
#define PARAMLOG_ITEM_LIMIT_ 64    /* items of one list */
#define PARAMLOG_TEXT_LIMIT_ 16384 /* bytes of one string */
#define PARAMLOG_SHORT_LIST_ 64    /* bytes that are copied without a call */

/* A pointer and a list start with a tag. That is a byte: the count of what follows, or one of
 * these. */
#define PARAMLOG_UNREADABLE_TAG_ 0xfc /* a 64-bit address follows */
#define PARAMLOG_UNFOLLOWED_TAG_ 0xfd /* the same */
#define PARAMLOG_PART_TAG_                                                                         \
    0xfe /* the count kept follows in a byte, then the true one in 64 bits                         \
          */
#define PARAMLOG_NULL_TAG_ 0xff

/* A text starts with 16 bits: its length, to which the first of these may be added, or another. */
#define PARAMLOG_CUT_TEXT_ 0x8000
#define PARAMLOG_UNREADABLE_TEXT_ 0xfffe /* a 64-bit address follows */
#define PARAMLOG_NULL_TEXT_ 0xffff
#define PARAMLOG_LENGTH_SIZE_ 2

/* Numbers, and runs of them, are stored as they are in memory. */

PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_bytes_(unsigned char *out, const void *from,
                                                           size_t size)
{
    __builtin_memcpy(out, from, size);
    return out + size;
}

PARAMLOG_ALWAYS_INLINE_ void paramlog_copy_ends_(unsigned char *out, const unsigned char *from,
                                                 size_t size, size_t piece)
{
    __builtin_memcpy(out, from, piece);
    __builtin_memcpy(out + size - piece, from + size - piece, piece);
}

/* The same for at most PARAMLOG_SHORT_LIST_ bytes, which are a multiple of `item`. Two moves that
 * overlap serve a range of sizes, and beat a call. */
PARAMLOG_ALWAYS_INLINE_ unsigned char *
paramlog_put_few_bytes_(unsigned char *out, const unsigned char *from, size_t size, size_t item)
{
    if (size > 16) {
        if (__builtin_expect(size <= 32, 1)) {
            paramlog_copy_ends_(out, from, size, 16);
        } else {
            paramlog_copy_ends_(out, from, size, 32);
        }
    } else if (size >= 8) {
        paramlog_copy_ends_(out, from, size, 8);
    } else if (item < 8 && size >= 4) {
        paramlog_copy_ends_(out, from, size, 4);
    } else if (item < 4 && size) {
        out[size / 2] = from[size / 2];
        paramlog_copy_ends_(out, from, size, 1);
    }
    return out + size;
}

/* Before an optional value. */
PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_presence_(unsigned char *out, int is_there)
{
    *out = (unsigned char)is_there;
    return out + 1;
}

/* Pointers and lists. A pointer that is followed is a list of one. */

PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_count_(unsigned char *out, size_t count)
{
    *out = (unsigned char)count;
    return out + 1;
}

PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_null_(unsigned char *out)
{
    return paramlog_put_count_(out, PARAMLOG_NULL_TAG_);
}

/* For a list of which only the first `kept` items follow. */
PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_part_(unsigned char *out, size_t kept,
                                                          int64_t count)
{
    out = paramlog_put_count_(paramlog_put_count_(out, PARAMLOG_PART_TAG_), kept);
    return paramlog_put_bytes_(out, &count, 8);
}

/* In the place of what was not read, for the reason that the tag gives. */
PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_address_(unsigned char *out, size_t tag,
                                                             const void *pointer)
{
    const uint64_t address = (uintptr_t)pointer;
    return paramlog_put_bytes_(paramlog_put_count_(out, tag), &address, 8);
}

/* Text. Its bytes follow the length, and are UTF-8. */

PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_length_(unsigned char *out, size_t length,
                                                            int is_cut)
{
    const uint16_t stored = (uint16_t)(length | (is_cut ? PARAMLOG_CUT_TEXT_ : 0));
    return paramlog_put_bytes_(out, &stored, PARAMLOG_LENGTH_SIZE_);
}

PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_null_text_(unsigned char *out)
{
    return paramlog_put_length_(out, PARAMLOG_NULL_TEXT_, 0);
}

PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_put_unreadable_text_(unsigned char *out,
                                                                     const void *text)
{
    const uint64_t address = (uintptr_t)text;
    return paramlog_put_bytes_(paramlog_put_length_(out, PARAMLOG_UNREADABLE_TEXT_, 0), &address,
                               8);
}

/* Rules for which encoding a ref gets, which the library's planner follows too. */

/* Whether an array or a list of its items is text. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_is_text_(const struct paramlog_ref_ *ref)
{
    return ref->kind == PARAMLOG_KIND_CHAR_ && !ref->type;
}

/* Whether the items, or what they point to, have a description other than an enum's. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_is_composite_(const struct paramlog_ref_ *ref)
{
    return ref->type && !ref->type->enumerators;
}

/* Whether a pointer is stored as what it points to. One to an enum may be a list or an output. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_is_followed_(const struct paramlog_ref_ *pointer)
{
    return paramlog_is_composite_(pointer) && !(pointer->type->flags & PARAMLOG_NOT_FOLLOWED_);
}

#endif
