/* Works out the steps that capture a draft's nodes. Structs held by value are inlined, and
 * neighbouring fields become one copy. What is behind a pointer gets a routine of its own. */
#include "plan/draft.h"

struct routine {
    struct plg_draft *draft;
    uint32_t sealed; /* the steps before this one cannot grow */
    uint8_t value;
};

static void add_step(struct routine *r, struct plg_step step, uint32_t base)
{
    struct plg_draft *d = r->draft;
    step.value = r->value;
    step.offset += base;
    step.count_offset += base;
    if (step.op == PLG_COPY && d->step_count > r->sealed) {
        struct plg_step *last = d->steps + d->step_count - 1;
        if (last->op == PLG_COPY && last->value == step.value &&
            last->offset + last->size == step.offset && last->size < 1024) {
            last->size += step.size;
            return;
        }
    }
    if (d->step_count == PLG_DRAFT_STEPS) {
        d->overflowed = true;
        return;
    }
    d->steps[d->step_count++] = step;
}

static struct plg_step guard_step(struct plg_draft *d, const struct paramlog_field_ *field)
{
    const bool equal = field->guard != PARAMLOG_GUARD_NONZERO_;
    const plg_operand value = (plg_operand)field->tag_value;
    d->overflowed |= field->tag_size > sizeof value && value != field->tag_value;
    return (struct plg_step){.op = equal ? PLG_IF_EQUAL : PLG_IF_NONZERO,
                             .offset = field->tag_offset,
                             .size = equal && field->tag_size > 8 ? 8 : field->tag_size,
                             .operand = value};
}

static unsigned whole_byte_if(bool condition)
{
    return condition ? 0xff : 0;
}

/* Which bits of a byte of the node's parent decide whether the node is zero. Padding does not, nor
 * does what follows the end of an empty text, nor an arm of a union that a tag of 0 rules out.
 * `byte` wraps around in the subtractions, so one comparison tests both ends of a range. */
static unsigned field_bits(const struct plg_draft *d, uint32_t at, uint32_t byte)
{
    const struct plg_node *node = d->nodes + at;
    const struct plg_source *source = d->sources + at;
    const struct plg_step *step = &source->step;
    const struct paramlog_field_ *guarded = source->guarded;
    const bool has_tag = guarded && guarded->tag_offset != step->offset;
    if ((has_tag && byte - guarded->tag_offset < guarded->tag_size) ||
        byte - step->count_offset < step->count_size) {
        return 0xff;
    }
    if (has_tag && guarded->tag_value != 0) {
        return 0;
    }
    byte -= step->offset;
    if (step->indirect) {
        return whole_byte_if(byte < sizeof(void *));
    }
    unsigned bits = 0;
    switch (step->op) {
    case PLG_COPY:
        return whole_byte_if(byte < step->size);
    case PLG_COPY_BITS:
        for (uint32_t i = 0; i < step->size; i++) {
            const uint32_t bit = (uint32_t)step->operand + i;
            bits |= bit / 8 == byte ? 1U << bit % 8 : 0;
        }
        return bits;
    case PLG_COPY_TEXT:
        return whole_byte_if(byte / (step->size ? step->size : 1) <
                             (step->count_size ? step->extent : 1));
    case PLG_EACH:
        return byte < step->extent * step->size ? field_bits(d, node->first, byte % step->size) : 0;
    /* Nothing says where the fields are of a type that has a view, a printer or no description. */
    case PLG_VIEW:
    case PLG_PRINT:
        return whole_byte_if(byte < step->extent);
    default:
        break;
    }
    if (node->encoding == PLG_OPAQUE) {
        return whole_byte_if(byte < node->count);
    }
    if (node->encoding == PLG_COMPLEX) {
        return byte < 2 * step->size ? field_bits(d, node->first, byte % step->size) : 0;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        bits |= field_bits(d, node->first + i, byte);
    }
    return bits;
}

/* Follows the guard of an optional node with the runs of bits that belong to its fields, and
 * returns their number. That is 0 if all bits do. The items of an array share their runs. */
static uint32_t add_field_bits(struct routine *r, uint32_t at)
{
    struct plg_draft *d = r->draft;
    const struct plg_source *source = d->sources + at;
    const struct paramlog_field_ *field = source->guarded;
    const bool is_array = source->step.op == PLG_EACH && !source->step.indirect;
    const uint32_t size = is_array ? source->step.size : field->tag_size;
    const uint32_t first = d->step_count;
    for (uint32_t start = 0, end = 0; start < size; start = end) {
        const unsigned bits = field_bits(d, at, field->tag_offset + start);
        while (++end < size && field_bits(d, at, field->tag_offset + end) == bits) {
        }
        if (bits && (bits != 0xff || end - start < size)) {
            add_step(r,
                     (struct plg_step){.op = PLG_FIELD_BITS,
                                       .offset = start,
                                       .size = end - start,
                                       .target = size,
                                       .extent = field->tag_size / size,
                                       .operand = (plg_operand)bits},
                     0);
        }
    }
    /* A packer tests all the bytes. */
    d->suits_packers &= d->step_count == first;
    return d->step_count - first;
}

static void add_node(struct routine *r, uint32_t at, uint32_t base, unsigned nesting)
{
    struct plg_draft *d = r->draft;
    const struct plg_node *node = d->nodes + at;
    const struct plg_source *source = d->sources + at;
    const uint32_t guard = d->step_count;
    d->overflowed |= nesting > PLG_NESTING_MAX;
    if (d->overflowed) {
        return;
    }
    if (source->guarded) {
        add_step(r, guard_step(d, source->guarded), base);
        if (source->guarded->guard == PARAMLOG_GUARD_NONZERO_ && !d->overflowed) {
            d->steps[guard].extent = add_field_bits(r, at);
        }
    }
    if (source->step.op != PLG_END) {
        struct plg_step step = source->step;
        step.target = node->first; /* a node for now; link_step makes it a routine */
        add_step(r, step, base);
    } else if (node->encoding == PLG_COMPLEX) {
        add_node(r, node->first, base + source->step.offset, nesting);
        add_node(r, node->first, base + source->step.offset + source->step.size, nesting);
    } else if (node->encoding != PLG_OPAQUE) {
        for (uint32_t i = 0; i < node->count; i++) {
            add_node(r, node->first + i, base + source->step.offset, nesting + 1);
        }
    }
    if (source->guarded && !d->overflowed) {
        d->steps[guard].target = d->step_count - guard - 1;
        r->sealed = d->step_count;
    }
}

#if !PLG_SMALL
/* A struct that is passed by value is worth a call of its packer unless it takes few steps. */
static void add_value(struct routine *r, uint32_t at, uint32_t base)
{
    struct plg_draft *d = r->draft;
    const struct plg_step *own = &d->sources[at].step;
    const uint32_t first = d->step_count;
    if (own->op == PLG_END && own->packer) {
        add_step(r, (struct plg_step){.op = PLG_PACK, .packer = own->packer}, base);
        add_node(r, at, base, 0);
        if (!d->overflowed && d->step_count - first > 3) {
            d->steps[first].target = d->step_count - first - 1;
            r->sealed = d->step_count;
            return;
        }
        d->step_count = first;
        r->sealed = r->sealed < first ? r->sealed : first;
    }
    add_node(r, at, base, 0);
}
#endif

/* A routine whose values are `count` nodes from `first`. Those of a frame share the first one's
 * pointer. */
static uint32_t add_routine(struct plg_draft *d, uint32_t first, uint32_t count)
{
    const uint32_t start = d->step_count;
    struct routine r = {d, start, 0};
    for (uint32_t i = 0; i < count; i++) {
        const struct plg_source *source = d->sources + first + i;
        if (i > 0 && !(source->frame && source[-1].frame)) {
            r.value = (uint8_t)i;
        }
        const uint32_t base = source->frame ? source->frame->offset : 0;
#if !PLG_SMALL
        if (start == 0) {
            add_value(&r, first + i, base);
            continue;
        }
#endif
        add_node(&r, first + i, base, 0);
    }
    add_step(&r, (struct plg_step){.op = PLG_END}, 0);
    return start;
}

static bool is_one_copy(const struct plg_step *routine)
{
    return routine->op == PLG_COPY && routine->size <= PARAMLOG_SHORT_LIST_ &&
           routine[1].op == PLG_END;
}

/* Where the routine for a node is noted. All that are the same plain struct share one, at its first
 * field, which never has a routine of its own. */
static uint32_t *routine_of(struct plg_draft *d, uint32_t at)
{
    const struct plg_node *node = d->nodes + at;
    const struct plg_source *source = d->sources + at;
    const bool is_plain_struct = node->encoding == PLG_STRUCT && node->count > 0 &&
                                 source->step.op == PLG_END && source->step.offset == 0 &&
                                 !source->guarded;
    return &d->sources[is_plain_struct ? node->first : at].routine;
}

static void link_step(struct plg_draft *d, struct plg_step *step)
{
    if (step->op != PLG_EACH && step->op != PLG_FOLLOW && step->op != PLG_VIEW) {
        return;
    }
    uint32_t *routine = routine_of(d, step->target);
    if (!*routine) {
        *routine = add_routine(d, step->target, 1);
    }
    step->target = *routine;
    const struct plg_step *first = d->steps + step->target;
    if (step->op == PLG_EACH && !d->overflowed && is_one_copy(first) && first->size == step->size) {
        step->op = PLG_COPY_LIST;
    }
}

/* Whether each run of the routine meets a printer, or a view that has no packer, unless a pointer
 * is null. */
static bool meets_host_code(const struct plg_draft *d, uint32_t routine, unsigned depth)
{
    for (const struct plg_step *step = d->steps + routine; step->op != PLG_END; step++) {
        if ((step->op == PLG_VIEW && !plg_packer_of(step)) || step->op == PLG_PRINT ||
            (step->op == PLG_FOLLOW && depth == 0 && meets_host_code(d, step->target, 1))) {
            return true;
        }
        step += step->op == PLG_IF_NONZERO || step->op == PLG_IF_EQUAL ? step->target : 0;
    }
    return false;
}

#if !PLG_SMALL
static enum plg_shortcut shortcut_for(const struct plg_step *step)
{
    if (step->packer) {
        return step->op == PLG_FOLLOW ? PLG_PACK_POINTEE : PLG_PACK_IN_PLACE;
    }
    if (step->op == PLG_COPY && step->size <= PARAMLOG_SHORT_LIST_) {
        return step->size == 1   ? PLG_COPY_1
               : step->size == 4 ? PLG_COPY_4
               : step->size == 8 ? PLG_COPY_8
                                 : PLG_COPY_FEW;
    }
    const bool is_string = step->op == PLG_COPY_TEXT && step->indirect && !step->size &&
                           !step->extent && !step->count_size;
    return is_string ? PLG_PACK_STRING : PLG_NO_SHORTCUT;
}
#endif

void plg_draft_steps(struct plg_draft *d)
{
    add_routine(d, 0, d->layout.own_count + d->layout.argument_count);
    for (uint32_t i = 0; i < d->step_count && !d->overflowed; i++) {
        link_step(d, d->steps + i);
    }
#if !PLG_SMALL
    for (struct plg_step *step = d->steps; step < d->steps + d->step_count; step++) {
        step->packer = d->suits_packers ? step->packer : 0;
        step->shortcut = shortcut_for(step);
    }
#endif
    d->needs_host_code = !PLG_SMALL && !d->overflowed && meets_host_code(d, 0, 0);
    d->suits_packers &= !d->needs_host_code; /* they would only give up, call after call */
}
