/* How a C site gets its line into a record, and how a description gets its packer.
 *
 * PARAMLOG_WRITE_(site, level, count, values...) is declarations, and then one expression, so that
 * temporaries live until the values are copied. */
#ifndef PARAMLOG_DETAIL_C_CAPTURE_H
#define PARAMLOG_DETAIL_C_CAPTURE_H
#pragma GCC system_header

#include <paramlog/detail/c/values.h>
#include <paramlog/detail/inline/choice.h>

#if !PARAMLOG_INLINE_
#if PARAMLOG_FOR_SIZE_
#include <paramlog/detail/c/small.h>
#else
#define PARAMLOG_WRITE_(site, level, count, ...)                                                   \
    PARAMLOG_PASS_(paramlog_write_, (&site, level), count, __VA_ARGS__)
#endif
#define PARAMLOG_DEFINE_PACKER_(...)
#define PARAMLOG_PACKER_OF_(s) 0
#else
#include <paramlog/detail/inline/record.h>

PARAMLOG_ONE_COPY_ void paramlog_fall_back_(struct paramlog_site_ *site, int level,
                                            const struct paramlog_ref_ *refs, const void *frame,
                                            uint64_t *ticket)
{
    paramlog_write_and_renew_(site, level, ticket, refs, &frame);
}

/* For a site that leaves its values to the library. */
PARAMLOG_ONE_COPY_ void paramlog_write_frame_(struct paramlog_site_ *site, int level,
                                              const struct paramlog_ref_ *refs, const void *frame)
{
    paramlog_write_(site, level, refs, &frame);
}

PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_framed_(struct paramlog_packing_ *p,
                                                  const struct paramlog_ref_ *ref,
                                                  const void *frame)
{
    return paramlog_pack_argument_(p, ref, (const char *)frame + ref->offset);
}

/* The same for a number, with far less for the optimiser to throw away. If its description is a
 * view or a printer, the site gets no ticket. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_pack_number_(struct paramlog_packing_ *p,
                                                  const struct paramlog_ref_ *ref,
                                                  const void *frame)
{
    return paramlog_is_number_(ref->kind) &&
           paramlog_pack_scalar_(p, (const char *)frame + ref->offset, ref->size);
}

/* For (a, b), which are few, in outline:
 *
 *     frame = &(struct paramlog_frame_){a, b},
 *     cursor = begin(...), cursor && end(cursor, pack(frame->a) && pack(frame->b) ? out : 0)
 *         ? (void)0 : fall_back(..., frame)
 */
/* clang-format off */
#define PARAMLOG_WRITE_(site, level, count, ...)                                                   \
    PARAMLOG_DECLARE_FRAME_(count, __VA_ARGS__)                                                    \
    PARAMLOG_QUIET_                                                                                \
    static uint64_t paramlog_ticket_;                                                              \
    const struct paramlog_frame_ *paramlog_values_of_;                                             \
    struct paramlog_cursor_ *paramlog_at_;                                                         \
    struct paramlog_packing_ paramlog_room_;                                                       \
    PARAMLOG_END_QUIET_                                                                            \
    (void)(paramlog_values_of_ = PARAMLOG_FRAME_(count, __VA_ARGS__)),                             \
    PARAMLOG_QUIET_                                                                                \
    PARAMLOG_CHOOSE_(                                                                              \
        count PARAMLOG_EACH_(count, PARAMLOG_LESS_SIMPLE_, ~, __VA_ARGS__)                         \
            <= PARAMLOG_MOST_STRUCTS_(count),                                                      \
        (paramlog_at_ = paramlog_begin_(&site, &paramlog_ticket_, paramlog_capped_(level))) \
            && (paramlog_room_ = paramlog_room_for_(paramlog_at_, count),                          \
                paramlog_end_(paramlog_at_,                                                        \
                              1 PARAMLOG_EACH_(count, PARAMLOG_AND_PACK_, count, __VA_ARGS__)      \
                                  ? paramlog_room_.out : 0))                                       \
            ? (void)0                                                                              \
            : paramlog_fall_back_(&site, level, paramlog_refs_, paramlog_values_of_,               \
                                  &paramlog_ticket_),                                              \
        paramlog_write_frame_(&site, level, paramlog_refs_, paramlog_values_of_))                  \
    PARAMLOG_END_QUIET_
#define PARAMLOG_LESS_SIMPLE_(unused, i, rest, x)                                                  \
    - (paramlog_a##i##_points ? PARAMLOG_SAME_(paramlog_a##i##_target, char)                       \
                              : (unsigned)paramlog_a##i##_class <= PARAMLOG_REAL_CLASS_)
#define PARAMLOG_AND_PACK_(count, i, rest, x)                                                      \
    && PARAMLOG_CHOOSE_(paramlog_a##i##_points || paramlog_a##i##_class > PARAMLOG_REAL_CLASS_,    \
                        paramlog_pack_framed_, paramlog_pack_number_)(                             \
           &paramlog_room_, paramlog_refs_ + (count - i), paramlog_values_of_)

/* A description's packer, for the slot s, whose table of fields has been declared. An integer field
 * has no offset there, so it is read by name. If the struct lies in a packed one, only the vector
 * instructions that a large alignment allows would fault on that. */
#define PARAMLOG_PACKER_OF_(s) s##pack
#define PARAMLOG_DEFINE_PACKER_(s, total, ...)                                                     \
    __attribute__((__no_sanitize__("undefined"), __no_instrument_function__, __flatten__))         \
    static inline unsigned char *s##pack(unsigned char *__restrict paramlog_out_,                  \
                                         unsigned char *paramlog_limit_,                           \
                                         const void *__restrict paramlog_object_,                  \
                                         unsigned paramlog_depth_)                                 \
    {                                                                                              \
        const struct paramlog_field_ *const paramlog_past_ = s##fields + total;                    \
        struct paramlog_packing_ paramlog_room_ = {paramlog_out_, paramlog_limit_,                 \
                                                   paramlog_depth_, 1};                            \
        return (__alignof__(s##self) <= 8 ||                                                       \
                (uintptr_t)paramlog_object_ % __alignof__(s##self) == 0) &&                        \
               paramlog_reserve_(&paramlog_room_, total,                                           \
                                 0 PARAMLOG_EACH_(total, PARAMLOG_PLUS_LIST_, ~, __VA_ARGS__))     \
               PARAMLOG_EACH_(total, PARAMLOG_AND_PACK_FIELD_, s, __VA_ARGS__)                     \
                   ? paramlog_room_.out : 0;                                                       \
    }
#define PARAMLOG_PLUS_LIST_(unused, i, rest, x) + PARAMLOG_IS_SEVERAL_(paramlog_past_[-i].ref.form)
#define PARAMLOG_AND_PACK_FIELD_(s, i, rest, x)                                                    \
    && PARAMLOG_WITH_PARTS_(PARAMLOG_IN_FIELD_, (PARAMLOG_PACK_FIELD_, s, s##f##i##_, i), x)
#define PARAMLOG_PACK_FIELD_(s, n, i, form, key, e, count, how, ...)                               \
    (PARAMLOG_CHOOSE_(how == PARAMLOG_GUARD_ALWAYS_, 0,                                            \
                      paramlog_skips_(&paramlog_room_, paramlog_past_ - i, paramlog_object_)) ||   \
     PARAMLOG_CHOOSE_(n##array || PARAMLOG_IS_SEVERAL_(form),                                      \
         paramlog_pack_list_field_(&paramlog_room_, paramlog_past_ - i, paramlog_object_),         \
         paramlog_pack_field_(&paramlog_room_, paramlog_past_ - i, paramlog_object_,               \
             (uint64_t)PARAMLOG_CHOOSE_(n##integer, ((s##self *)paramlog_object_)->e, 0))))
/* clang-format on */
#endif

#endif
