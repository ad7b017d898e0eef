/* Packs values into a record, in the caller's own code, for C and C++ alike.
 *
 * These functions read refs and fields as the library's planner does, and write the bytes that its
 * steps would (src/record/layout.h). Given a constant ref, the optimiser leaves only the loads and
 * stores for that type. Each returns 0 to give up on something rare, and the call then starts again
 * on the general path. None runs the program's own functions, so to start again is harmless. */
#ifndef PARAMLOG_DETAIL_INLINE_PACK_H
#define PARAMLOG_DETAIL_INLINE_PACK_H
#pragma GCC system_header

#include <paramlog/detail/inline/choice.h>
#include <paramlog/detail/inline/cursor.h>

/* What a value takes at most, apart from the contents of a struct, a list or a string: a guard, a
 * tag and 8 bytes. A list of scalars takes at most PARAMLOG_SHORT_LIST_ more. Whoever packs values
 * first takes all that off the limit, so that only structs and strings need a check of their own.
 */
#define PARAMLOG_VALUE_ROOM_ 10
#define PARAMLOG_SHORT_LIST_ 64
#define PARAMLOG_SHORT_TEXT_ 256

#define PARAMLOG_IS_SEVERAL_(form) (form >= PARAMLOG_FORM_ARRAY_ && form <= PARAMLOG_FORM_SHAPE_)

struct paramlog_packing_ {
    unsigned char *out;
    unsigned char *limit;
    unsigned depth; /* the pointers and lists that lead here */
    int in_struct;
};

PARAMLOG_ALWAYS_INLINE_ int paramlog_reserve_(struct paramlog_packing_ *p, size_t values,
                                              size_t lists)
{
    p->limit -= values * PARAMLOG_VALUE_ROOM_ + lists * PARAMLOG_SHORT_LIST_;
    return __builtin_expect(p->out <= p->limit, 1);
}

PARAMLOG_ALWAYS_INLINE_ void paramlog_copy_ends_(unsigned char *out, const unsigned char *from,
                                                 size_t size, size_t piece)
{
    __builtin_memcpy(out, from, piece);
    __builtin_memcpy(out + size - piece, from + size - piece, piece);
}

/* Up to 64 bytes of items, without a call: two moves that overlap serve a range of sizes. */
PARAMLOG_ALWAYS_INLINE_ void paramlog_put_items_(struct paramlog_packing_ *p,
                                                 const unsigned char *from, size_t count,
                                                 size_t item)
{
    const size_t size = count * item;
    if (size > 16) {
        if (__builtin_expect(size <= 32, 1)) {
            paramlog_copy_ends_(p->out, from, size, 16);
        } else {
            paramlog_copy_ends_(p->out, from, size, 32);
        }
    } else if (size >= 8) {
        paramlog_copy_ends_(p->out, from, size, 8);
    } else if (item < 8 && size >= 4) {
        paramlog_copy_ends_(p->out, from, size, 4);
    } else if (item < 4 && size) {
        p->out[size / 2] = from[size / 2];
        paramlog_copy_ends_(p->out, from, size, 1);
    }
    p->out += size;
}

/* 1, 2, 4 or 8 bytes. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_put_scalar_(struct paramlog_packing_ *p, const void *from,
                                                 size_t size)
{
    if (size == 4) {
        __builtin_memcpy(p->out, from, 4);
    } else if (size == 8) {
        __builtin_memcpy(p->out, from, 8);
    } else if (size == 1) {
        __builtin_memcpy(p->out, from, 1);
    } else if (size == 2) {
        __builtin_memcpy(p->out, from, 2);
    } else {
        return 0;
    }
    p->out += size;
    return 1;
}

/* The lowest 8 bytes of an integer, without its sign. */
PARAMLOG_ALWAYS_INLINE_ uint64_t paramlog_load_(const unsigned char *from, size_t size)
{
    uint64_t value = 0;
    __builtin_memcpy(&value, from, size < 8 ? size : 8);
    return value;
}

PARAMLOG_ALWAYS_INLINE_ const unsigned char *paramlog_pointer_at_(const unsigned char *from)
{
    return (const unsigned char *)(uintptr_t)paramlog_load_(from, sizeof(void *));
}

/* Writes the tag of the pointer at `*from`, and moves on to what it points to, if anything. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_follow_(struct paramlog_packing_ *p,
                                             const unsigned char **from)
{
    *from = paramlog_pointer_at_(*from);
    if (__builtin_expect(!*from, 0)) {
        *p->out++ = PARAMLOG_NULL_TAG_;
        return 0;
    }
    *p->out++ = 1;
    return 1;
}

/* Text that ends at a NUL or after `extent` bytes. The end of what it wrote, or NULL. It calls
 * nothing, so that its callers need not save their registers. */
PARAMLOG_ONE_COPY_ unsigned char *paramlog_pack_text_(unsigned char *out, unsigned char *limit,
                                                      const unsigned char *text, size_t extent)
{
    const size_t most = extent < PARAMLOG_SHORT_TEXT_ ? extent : PARAMLOG_SHORT_TEXT_;
    if (limit - out < (ptrdiff_t)most) {
        return 0;
    }
    size_t length = 0;
    while (text && length < most && (out[2 + length] = text[length]) != 0) {
        length++;
    }
    const uint16_t stored = text ? (uint16_t)length : PARAMLOG_NULL_TEXT_;
    __builtin_memcpy(out, &stored, 2);
    return length < PARAMLOG_SHORT_TEXT_ ? out + 2 + length : 0;
}

/* Whether the items, or what they point to, have a description other than an enum's. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_is_composite_(const struct paramlog_ref_ *ref)
{
    return ref->type && !ref->type->enumerators;
}

/* One item. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_one_(struct paramlog_packing_ *p,
                                               const struct paramlog_ref_ *ref,
                                               const unsigned char *from, unsigned depth)
{
    if (ref->type && ref->type->pack) {
        paramlog_packer_ *pack = ref->type->pack;
        if (ref->kind == PARAMLOG_KIND_POINTER_) {
            if (ref->type->flags & PARAMLOG_NOT_FOLLOWED_) {
                return paramlog_put_scalar_(p, from, sizeof(void *));
            }
            if (!paramlog_follow_(p, &from)) {
                return 1;
            }
            if (depth++ >= PARAMLOG_DEPTH_LIMIT_) {
                return 0;
            }
            if (p->in_struct) {
                PARAMLOG_HIDE_(pack); /* so that only structs held by value are inlined */
            }
        }
        return (p->out = pack(p->out, p->limit, from, depth)) != 0;
    }
    if (paramlog_is_composite_(ref)) {
        return 0;
    }
    if (ref->kind == PARAMLOG_KIND_STRING_) {
        p->out = paramlog_pack_text_(p->out, p->limit, paramlog_pointer_at_(from), SIZE_MAX);
        return p->out != 0;
    }
    return ref->kind == PARAMLOG_KIND_OPAQUE_ ||
           (ref->kind <= PARAMLOG_KIND_F64_ && paramlog_put_scalar_(p, from, ref->size));
}

/* An array or a list, of `count` items if it is `counted`. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_list_(struct paramlog_packing_ *p,
                                                const struct paramlog_ref_ *ref,
                                                const unsigned char *from, int counted,
                                                uint64_t count)
{
    const int is_text = ref->kind == PARAMLOG_KIND_CHAR_ && !ref->type;
    const int is_plain = !paramlog_is_composite_(ref) && ref->kind != PARAMLOG_KIND_OPAQUE_ &&
                         ref->kind != PARAMLOG_KIND_STRING_;
    const unsigned char *items = ref->indirect ? paramlog_pointer_at_(from) : from;
    if (ref->row || !ref->size || (!counted && !ref->extent) ||
        (is_plain && (ref->kind > PARAMLOG_KIND_F64_ || ref->size > 8))) {
        return 0;
    }
    if (is_text && !counted) {
        return (p->out = paramlog_pack_text_(p->out, p->limit, items, ref->extent)) != 0;
    }
    count = counted ? count : ref->extent;
    /* Such a list often has one item, such as the scale of a whole tensor. */
    if (is_plain && !is_text && ref->indirect && __builtin_expect(count == 1 && items, 1)) {
        *p->out++ = 1;
        return paramlog_put_scalar_(p, items, ref->size);
    }
    const uint64_t most = is_plain ? PARAMLOG_SHORT_LIST_ / ref->size : PARAMLOG_ITEM_LIMIT_;
    if (__builtin_expect(count > (ref->extent && ref->extent < most ? ref->extent : most) ||
                             (ref->indirect && !items && count),
                         0)) {
        return 0;
    }
    paramlog_put_scalar_(p, &count, is_text ? 2 : 1);
    if (is_plain) {
        paramlog_put_items_(p, items, count, ref->size);
        return 1;
    }
    for (; count; count--, items += ref->size) {
        if (p->limit - p->out < PARAMLOG_VALUE_ROOM_ || p->depth >= PARAMLOG_DEPTH_LIMIT_ ||
            !paramlog_pack_one_(p, ref, items, p->depth + 1)) {
            return 0;
        }
    }
    return 1;
}

/* A value of any form that is not an array or a list. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_single_(struct paramlog_packing_ *p,
                                                  const struct paramlog_ref_ *ref,
                                                  const unsigned char *from)
{
    unsigned depth = p->depth;
    if (ref->form != PARAMLOG_FORM_ONE_) {
        if (ref->form != PARAMLOG_FORM_MAYBE_ || !ref->size) {
            return ref->form == PARAMLOG_FORM_ADDRESS_ &&
                   paramlog_put_scalar_(p, from, sizeof(void *));
        }
        if (!paramlog_follow_(p, &from)) {
            return 1;
        }
        if (depth++ >= PARAMLOG_DEPTH_LIMIT_) {
            return 0;
        }
    }
    return paramlog_pack_one_(p, ref, from, depth);
}

/* Writes the byte of a field's guard, if it has one. True if the field is then left out. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_skips_(struct paramlog_packing_ *p,
                                            const struct paramlog_field_ *field,
                                            const unsigned char *object)
{
    if (field->guard == PARAMLOG_GUARD_ALWAYS_) {
        return 0;
    }
    const unsigned char *tag = object + field->tag_offset;
    uint64_t bits = paramlog_load_(tag, field->tag_size);
    if (field->guard != PARAMLOG_GUARD_NONZERO_) {
        bits = bits == paramlog_load_((const unsigned char *)&field->tag_value, field->tag_size);
    } else if (field->tag_size > 8) {
        bits |= paramlog_load_(tag + field->tag_size - 8, 8);
#pragma GCC unroll 8
        for (uint32_t at = 8; at + 8 < field->tag_size; at += 8) {
            bits |= paramlog_load_(tag + at, 8);
        }
    }
    if (field->guard == PARAMLOG_GUARD_NONZERO_ ? __builtin_expect(bits != 0, 0) : bits != 0) {
        *p->out++ = 1;
        return 0;
    }
    *p->out++ = 0;
    return 1;
}

/* An optional pointer to more structs is mostly null. To give up on it spares the usual case the
 * cost of being ready for a call. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_is_rare_(const struct paramlog_field_ *field)
{
    return field->guard == PARAMLOG_GUARD_NONZERO_ && paramlog_is_composite_(&field->ref) &&
           (field->ref.kind == PARAMLOG_KIND_POINTER_ || PARAMLOG_IS_SEVERAL_(field->ref.form));
}

/* A description's packer calls one of these two for each field that is not left out. `integer` is
 * the value of a field that has no offset. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_field_(struct paramlog_packing_ *p,
                                                 const struct paramlog_field_ *field,
                                                 const unsigned char *object, uint64_t integer)
{
    return !paramlog_is_rare_(field) && paramlog_pack_single_(p, &field->ref,
                                                              field->offset == PARAMLOG_FIND_OFFSET_
                                                                  ? (const unsigned char *)&integer
                                                                  : object + field->offset);
}

PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_list_field_(struct paramlog_packing_ *p,
                                                      const struct paramlog_field_ *field,
                                                      const unsigned char *object)
{
    return !paramlog_is_rare_(field) &&
           paramlog_pack_list_(p, &field->ref, object + field->offset, field->count_size != 0,
                               paramlog_load_(object + field->count_offset, field->count_size));
}

/* Lists are seldom arguments, so a file's sites share one copy of this. */
PARAMLOG_ONE_COPY_ unsigned char *paramlog_pack_list_argument_(unsigned char *out,
                                                               unsigned char *limit,
                                                               const struct paramlog_ref_ *ref,
                                                               const unsigned char *from)
{
    struct paramlog_packing_ p = {out, limit, 0, 0};
    const int counted = ref->form != PARAMLOG_FORM_ARRAY_;
    const uint64_t count =
        counted ? paramlog_load_(from + offsetof(struct paramlog_items_, count), 8) : 0;
    return paramlog_reserve_(&p, 0, 1) && paramlog_pack_list_(&p, ref, from, counted, count) ? p.out
                                                                                             : 0;
}

PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_argument_(struct paramlog_packing_ *p,
                                                    const struct paramlog_ref_ *ref,
                                                    const void *value)
{
    const unsigned char *from = (const unsigned char *)value;
    if (ref->form != PARAMLOG_FORM_ONE_ && PARAMLOG_IS_SEVERAL_(ref->form)) {
        return (p->out = paramlog_pack_list_argument_(p->out, p->limit, ref, from)) != 0;
    }
    if (ref->type && ref->kind == PARAMLOG_KIND_OPAQUE_) {
        PARAMLOG_HIDE_(from); /* or gcc warns of reads past it, on paths that are never taken */
    }
    return paramlog_pack_single_(p, ref, from);
}

PARAMLOG_ONE_COPY_ unsigned char *paramlog_pack_other_(unsigned char *out, unsigned char *limit,
                                                       const struct paramlog_ref_ *ref,
                                                       const void *value)
{
    struct paramlog_packing_ p = {out, limit, 0, 0};
    return paramlog_pack_argument_(&p, ref, value) ? p.out : 0;
}

/* The same for a loop over refs, which the compiler cannot see through. The commonest cases come
 * first: a struct behind a pointer, which has this `kind` and `form`, and a plain number. */
PARAMLOG_ALWAYS_INLINE_ unsigned char *paramlog_pack_any_(unsigned char *out, unsigned char *limit,
                                                          const struct paramlog_ref_ *ref,
                                                          const unsigned char *from, unsigned kind,
                                                          unsigned form)
{
    const struct paramlog_type_ *type = ref->type;
    if (__builtin_expect(type != 0, 1)) {
        if (__builtin_expect(ref->kind == kind && ref->form == form && type->pack &&
                                 !(type->flags & PARAMLOG_NOT_FOLLOWED_) &&
                                 paramlog_pointer_at_(from),
                             1)) {
            paramlog_packer_ *pack = type->pack;
            const unsigned char *object = paramlog_pointer_at_(from);
            *out = 1;
            return pack(out + 1, limit, object, 1);
        }
    } else if (ref->form == PARAMLOG_FORM_ONE_ && ref->kind != PARAMLOG_KIND_OPAQUE_ &&
               ref->kind != PARAMLOG_KIND_STRING_ && ref->kind <= PARAMLOG_KIND_F64_) {
        struct paramlog_packing_ p = {out, limit, 0, 0};
        return paramlog_put_scalar_(&p, from, ref->size) ? p.out : 0;
    }
    return paramlog_pack_other_(out, limit, ref, from);
}

#endif
