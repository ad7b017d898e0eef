/* Packs values into a record, in the caller's own code, for C and C++ alike.
 *
 * These functions read refs and fields, and write their values with encode.h. Given a constant ref,
 * the optimiser leaves only the loads and stores for that type. Each returns 0 to give up on
 * something rare, and the call then starts again in the library. None runs the program's own
 * functions, so to start again is harmless. A description's packer is made in the same way from its
 * constant fields, and only in files that log the type.
 *
 * src/plan and src/capture make the same decisions at run time, and alone handle what is rare, such
 * as a list that is cut. Where a plan would decide otherwise than this file, it clears
 * `suits_packers`. tests/capture/both_paths.c compares the two. */
#ifndef PARAMLOG_DETAIL_INLINE_PACK_H
#define PARAMLOG_DETAIL_INLINE_PACK_H
#pragma GCC system_header

#include <paramlog/detail/inline/encode.h>

/* What a value takes at most, apart from the contents of a struct, a list or a string: a guard, a
 * tag and 8 bytes. A list of scalars takes at most PARAMLOG_SHORT_LIST_ more. Whoever packs values
 * first takes all that off the limit, so that only structs and strings need a check of their own.
 */
#define PARAMLOG_VALUE_ROOM_ 10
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

PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_scalar_(struct paramlog_packing_ *p, const void *from,
                                                  size_t size)
{
    return size <= 8 && (p->out = paramlog_put_bytes_(p->out, from, size), 1);
}

/* Of up to 8 bytes. An address counts too. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_is_number_(unsigned kind)
{
    return kind != PARAMLOG_KIND_OPAQUE_ && kind != PARAMLOG_KIND_STRING_ &&
           kind <= PARAMLOG_KIND_F64_;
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
        p->out = paramlog_put_null_(p->out);
        return 0;
    }
    p->out = paramlog_put_count_(p->out, 1);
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
    if (!text) {
        return paramlog_put_null_text_(out);
    }
    size_t length = 0;
    if (most == PARAMLOG_SHORT_TEXT_) { /* a constant bound lets the loop be unrolled well */
#pragma GCC unroll 8
        for (; length < PARAMLOG_SHORT_TEXT_; length++) {
            if ((out[PARAMLOG_LENGTH_SIZE_ + length] = text[length]) == 0) {
                return paramlog_put_length_(out, length, 0) + length;
            }
        }
        return 0;
    }
    while (length < most && (out[PARAMLOG_LENGTH_SIZE_ + length] = text[length]) != 0) {
        length++;
    }
    return paramlog_put_length_(out, length, 0) + length;
}

/* One item. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_one_(struct paramlog_packing_ *p,
                                               const struct paramlog_ref_ *ref,
                                               const unsigned char *from, unsigned depth)
{
    if (ref->kind == PARAMLOG_KIND_POINTER_ ? paramlog_is_followed_(ref)
                                            : paramlog_is_composite_(ref)) {
        paramlog_packer_ *pack = ref->type->pack;
        if (!pack) {
            return 0;
        }
        if (ref->kind == PARAMLOG_KIND_POINTER_) {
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
    if (ref->kind == PARAMLOG_KIND_STRING_) {
        p->out = paramlog_pack_text_(p->out, p->limit, paramlog_pointer_at_(from), SIZE_MAX);
        return p->out != 0;
    }
    return ref->kind == PARAMLOG_KIND_OPAQUE_ ||
           (ref->kind <= PARAMLOG_KIND_F64_ && paramlog_pack_scalar_(p, from, ref->size));
}

/* An array or a list, of `count` items if it is `counted`. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_list_(struct paramlog_packing_ *p,
                                                const struct paramlog_ref_ *ref,
                                                const unsigned char *from, int counted,
                                                uint64_t count)
{
    const int is_text = paramlog_is_text_(ref);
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
        p->out = paramlog_put_count_(p->out, 1);
        return paramlog_pack_scalar_(p, items, ref->size);
    }
    /* A struct's packer calls nothing for a list, so that it need not save its registers. */
    const uint64_t most = is_plain && p->in_struct ? PARAMLOG_SHORT_LIST_ / ref->size
                          : is_text                ? PARAMLOG_TEXT_LIMIT_
                                                   : PARAMLOG_ITEM_LIMIT_;
    if (__builtin_expect(count > (ref->extent && ref->extent < most ? ref->extent : most) ||
                             (ref->indirect && !items && count),
                         0)) {
        return 0;
    }
    p->out = is_text ? paramlog_put_length_(p->out, count, 0) : paramlog_put_count_(p->out, count);
    if (is_plain) {
        const size_t size = count * ref->size;
        if (p->in_struct || size <= PARAMLOG_SHORT_LIST_) {
            p->out = paramlog_put_few_bytes_(p->out, items, size, ref->size);
            return 1;
        }
        return p->limit - p->out >= (ptrdiff_t)size &&
               (p->out = paramlog_put_bytes_(p->out, items, size)) != 0;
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
                   paramlog_pack_scalar_(p, from, sizeof(void *));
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
        p->out = paramlog_put_presence_(p->out, 1);
        return 0;
    }
    p->out = paramlog_put_presence_(p->out, 0);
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

#endif
