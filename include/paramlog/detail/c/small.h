/* PARAMLOG_WRITE_ for C that is compiled for size. Refs are the largest part of a site, and a third
 * of each is of use only for an array. So a site keeps that third in a second table, which the
 * compiler drops if it has no arrays. The library reads refs only until the site has a plan. */
#ifndef PARAMLOG_DETAIL_C_SMALL_H
#define PARAMLOG_DETAIL_C_SMALL_H
#pragma GCC system_header

#include <paramlog/detail/c/values.h>
#include <paramlog/detail/inline/choice.h>

struct paramlog_brief_ref_ {
    const struct paramlog_type_ *type;
    uint32_t size;
    unsigned kind : 7, form : 3, indirect : 1, framed : 1, offset : 20;
};

struct paramlog_lengths_ {
    uint32_t extent, row;
};

/* `lengths` may be NULL. */
PARAMLOG_ONE_COPY_ void paramlog_write_first_(struct paramlog_site_ *site, int level,
                                              const struct paramlog_brief_ref_ *brief,
                                              const void *frame,
                                              const struct paramlog_lengths_ *lengths)
{
    struct paramlog_ref_ refs[PARAMLOG_MAX_ARGUMENTS_];
    for (unsigned i = 0; i < site->count; i++, brief++) {
        refs[i] = (struct paramlog_ref_){brief->type,
                                         brief->size,
                                         lengths ? lengths[i].extent : 0,
                                         lengths ? lengths[i].row : 0,
                                         brief->kind,
                                         brief->form,
                                         brief->indirect,
                                         brief->framed,
                                         brief->offset};
    }
    paramlog_write_(site, level, refs, &frame);
}

/* Relaxed: the library loads the plan again. */
PARAMLOG_ONE_COPY_ void paramlog_write_briefly_(struct paramlog_site_ *site, int level,
                                                const struct paramlog_brief_ref_ *brief,
                                                const void *frame,
                                                const struct paramlog_lengths_ *lengths)
{
    if (__atomic_load_n(&site->plan, __ATOMIC_RELAXED)) {
        paramlog_write_(site, level, 0, &frame);
    } else {
        paramlog_write_first_(site, level, brief, frame, lengths);
    }
}

/* clang-format off */
#define PARAMLOG_WRITE_(site, level, count, ...)                                                   \
    PARAMLOG_QUIET_                                                                                \
    PARAMLOG_DECLARE_FRAME_TYPE_(count, __VA_ARGS__)                                               \
    static const struct paramlog_brief_ref_ paramlog_refs_[] PARAMLOG_TIGHT_ = {                   \
        PARAMLOG_EACH_VALUE_(count, PARAMLOG_BRIEF_REF_, __VA_ARGS__)};                            \
    static const struct paramlog_lengths_ paramlog_lengths_[] PARAMLOG_TIGHT_ = {                  \
        PARAMLOG_EACH_VALUE_(count, PARAMLOG_LENGTHS_, __VA_ARGS__)};                              \
    enum { paramlog_has_lengths_ = 0 PARAMLOG_EACH_VALUE_(count, PARAMLOG_OR_LENGTHS_, __VA_ARGS__) };\
    paramlog_write_briefly_ PARAMLOG_END_QUIET_(                                                   \
        &site, level, paramlog_refs_, PARAMLOG_FRAME_(count, __VA_ARGS__),                         \
        PARAMLOG_CHOOSE_(paramlog_has_lengths_, paramlog_lengths_, (void *)0))
#define PARAMLOG_BRIEF_REF_(n, form, ...)                                                          \
    PARAMLOG_REF_WITH_(n, (PARAMLOG_IS_LARGE_(n) ? PARAMLOG_FORM_MAYBE_ : form), (), 1, 1,         \
                       __builtin_offsetof(struct paramlog_frame_, n)),
#define PARAMLOG_LENGTHS_(n, ...) {PARAMLOG_EXTENT_(n), PARAMLOG_ROW_LENGTH_(n)},
#define PARAMLOG_OR_LENGTHS_(n, ...) || n##sized || n##table
/* clang-format on */

#endif
