/* The steps that pack a call's values into a record. src/plan works them out for each site, and
 * src/capture runs them. */
#ifndef PLG_STEPS_H
#define PLG_STEPS_H

#include "os/sizes.h"

#include <stddef.h>
#include <stdint.h>

/* For text, a `size` is that of its wide characters. A view without a `size` lends its result. */
enum plg_op {
    PLG_END,
    PLG_COPY,       /* `size` bytes */
    PLG_COPY_BITS,  /* `size` bits from bit `operand`, widened to `extent` bytes */
    PLG_COPY_TEXT,  /* a counted run of characters, or else one that ends at a NUL or its extent */
    PLG_COPY_LIST,  /* items of `size` bytes, as they are */
    PLG_EACH,       /* runs `target` on items that are `size` bytes apart */
    PLG_FOLLOW,     /* runs `target` on what a pointer points to; `operand` adds to the depth */
    PLG_VIEW,       /* runs `target` on the `size` bytes that `operand` makes from `extent` */
    PLG_PRINT,      /* the text that the function `operand` makes of `extent` bytes */
    PLG_PACK,       /* its `packer`, if that succeeds, stands for the next `target` steps */
    PLG_FIELD_BITS, /* bits `operand` of `size` bytes, `extent` times at a distance of `target` */
    PLG_IF_NONZERO, /* skips `target` steps if all `size` bytes are zero; see below */
    PLG_IF_EQUAL    /* skips them unless the integer of `size` bytes is `operand` */
};

/* Where some bits of an optional value belong to no field, its PLG_IF_NONZERO is followed by
 * `extent` steps of PLG_FIELD_BITS. They list the bits that count, and never run by themselves. */

/* The commonest steps have a quicker way, for when there is room and pointers are trusted. */
enum plg_shortcut {
    PLG_NO_SHORTCUT,
    PLG_COPY_1,
    PLG_COPY_4,
    PLG_COPY_8,
    PLG_COPY_FEW,      /* up to PARAMLOG_SHORT_LIST_ bytes */
    PLG_PACK_POINTEE,  /* a PLG_FOLLOW that has a packer */
    PLG_PACK_IN_PLACE, /* a PLG_PACK, or a PLG_VIEW that has a packer */
    PLG_PACK_STRING    /* a plain pointer to char */
};

/* On a microcontroller the steps are the largest part of the library's RAM. */
#if PLG_SMALL
typedef intptr_t plg_operand;
#else
typedef int64_t plg_operand;
#endif

struct plg_step {
    uint8_t op;
    uint8_t value;    /* which of the routine's values it reads */
    uint8_t indirect; /* the items are behind a pointer */
    uint8_t count_size : 7;
    uint8_t is_signed : 1; /* the count, or the bits */
    uint32_t offset;
    uint32_t size;
    uint32_t target; /* a routine's first step */
    uint32_t extent; /* the count if there is no other; else its limit, unless 0 */
    uint32_t count_offset;
#if !PLG_SMALL
    int32_t packer; /* the function that its description was compiled to, or 0 */
    uint32_t shortcut;
#endif
    /* A function is a distance from the site: the same wherever a module loads. */
    plg_operand operand;
};

/* As a distance from the site, or 0. */
static inline int32_t plg_packer_of(const struct plg_step *step)
{
#if PLG_SMALL
    (void)step;
    return 0;
#else
    return step->packer;
#endif
}

/* A scope's lines take two values before the site's own: its id (64 bits) and depth (32 bits). An
 * exit also takes its duration (64 bits), after its result and before its outputs. */
enum { PLG_SPAN_VALUES = 2 };

/* The room for the results of views during one call. */
#define PLG_SCRATCH_SIZE ((size_t)PLG_FULL_OR_SMALL(64 << 10, PARAMLOG_MAX_LINE))

#endif
