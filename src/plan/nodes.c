/* Turns the descriptors of a site into nodes. The fields of a type are made once and shared, so
 * cycles end. The list of nodes is its own work queue, so the stack stays small. */
#include "plan/draft.h"

#include "os/memory.h"

static uint32_t add_nodes(struct plg_draft *d, uint32_t count)
{
    const uint32_t first = d->layout.node_count;
    if (count > PLG_DRAFT_NODES - first) {
        d->overflowed = true;
        return 0;
    }
    memset(d->nodes + first, 0, count * sizeof *d->nodes);
    memset(d->sources + first, 0, count * sizeof *d->sources);
    d->layout.node_count += count;
    return first;
}

/* Makes `at` a node that leads to one other, and returns that. */
static uint32_t add_child(struct plg_draft *d, uint32_t at, enum plg_node_encoding encoding,
                          enum plg_op op)
{
    d->nodes[at].encoding = (uint8_t)encoding;
    d->sources[at].step.op = (uint8_t)op;
    return d->nodes[at].first = add_nodes(d, 1);
}

static void set_scalar(struct plg_draft *d, uint32_t at, enum plg_node_encoding encoding,
                       uint32_t size)
{
    struct plg_node *node = d->nodes + at;
    node->encoding = (uint8_t)encoding;
    if (encoding == PLG_OPAQUE) {
        node->count = size;
    } else {
        /* The rest of an x87 number is padding. */
        node->size = (uint16_t)(encoding == PLG_F80 ? 10 : size);
        d->sources[at].step.op = PLG_COPY;
        d->sources[at].step.size = node->size;
    }
}

static enum plg_node_encoding scalar_encoding(unsigned kind, uint32_t size)
{
    switch (size > 16 || size == 0 ? PARAMLOG_KIND_OPAQUE_ : kind) {
    case PARAMLOG_KIND_SIGNED_:
        return PLG_SIGNED;
    case PARAMLOG_KIND_UNSIGNED_:
        return PLG_UNSIGNED;
    case PARAMLOG_KIND_CHAR_:
        return (char)-1 < 1 ? PLG_SIGNED : PLG_UNSIGNED;
    case PARAMLOG_KIND_BOOL_:
        return PLG_BOOL;
    case PARAMLOG_KIND_POINTER_:
        return PLG_ADDRESS;
    case PARAMLOG_KIND_OPAQUE_:
        return PLG_OPAQUE;
    default:
        return (enum plg_node_encoding)(PLG_F16 + kind - PARAMLOG_KIND_F16_);
    }
}

static void set_text(struct plg_draft *d, uint32_t at, uint32_t character_size)
{
    d->suits_packers &= character_size <= 1;
    d->sources[at].step.size = character_size > 1 ? character_size : 0;
    d->nodes[at].encoding = PLG_TEXT;
    d->sources[at].step.op = PLG_COPY_TEXT;
}

/* For a value of this type, or a pointer that is followed to one. The type may be NULL. */
static void offer_packer(struct plg_draft *d, uint32_t at, const struct paramlog_type_ *type)
{
#if PLG_SMALL
    (void)d, (void)at, (void)type;
#else
    if (type && type->pack) {
        const intptr_t distance = (intptr_t)((uintptr_t)type->pack - (uintptr_t)d->site);
        d->sources[at].step.packer = distance == (int32_t)distance ? (int32_t)distance : 0;
    }
#endif
}

static void set_item(struct plg_draft *d, uint32_t at, const struct paramlog_ref_ *ref)
{
    struct plg_step *step = &d->sources[at].step;
    const uint32_t character_size = ref->kind == PARAMLOG_KIND_STRING32_ ? 4
                                    : ref->kind == PARAMLOG_KIND_STRING16_
                                        ? 2
                                        : ref->kind == PARAMLOG_KIND_STRING_;
    if (character_size) {
        set_text(d, at, character_size);
        step->indirect = 1;
    } else if (ref->kind == PARAMLOG_KIND_POINTER_ && paramlog_is_followed_(ref)) {
        step->indirect = 1;
        step->operand = 1;
        offer_packer(d, at, ref->type);
        d->sources[add_child(d, at, PLG_POINTER, PLG_FOLLOW)].type = ref->type;
    } else if (ref->kind & PARAMLOG_KIND_COMPLEX_) {
        const uint32_t part = ref->size / 2;
        step->size = part;
        set_scalar(d, add_child(d, at, PLG_COMPLEX, PLG_END),
                   scalar_encoding(ref->kind & ~(unsigned)PARAMLOG_KIND_COMPLEX_, part), part);
    } else {
        set_scalar(d, at, scalar_encoding(ref->kind, ref->size), ref->size);
        d->sources[at].type = ref->kind == PARAMLOG_KIND_POINTER_ ? NULL : ref->type;
    }
}

/* `extent` items or rows, or as many as the count that the step already has. */
static void set_sequence(struct plg_draft *d, uint32_t at, const struct paramlog_ref_ *ref,
                         uint32_t extent, uint32_t row)
{
    struct plg_step *step = &d->sources[at].step;
    step->extent = extent;
    if (paramlog_is_text_(ref) && !row && (extent || step->count_size)) {
        set_text(d, at, ref->size);
        return;
    }
    step->size = ref->size * (row ? row : 1);
    const uint32_t item = add_child(d, at, PLG_LIST, PLG_EACH);
    if (row) {
        set_sequence(d, item, ref, row, 0);
    } else {
        const bool is_hex = ref->type && (ref->type->flags & PARAMLOG_IN_HEX_);
        d->nodes[at].flags |= is_hex && ref->size == 1 ? PLG_IN_HEX : 0;
        set_item(d, item, ref);
    }
}

static void set_value(struct plg_draft *d, uint32_t at, const struct paramlog_ref_ *ref)
{
    struct plg_step *step = &d->sources[at].step;
    /* Rows of a length known only at run time have no size, so they cannot be walked. */
    const bool walkable = ref->size > 0 || !ref->indirect;
    if (ref->form == PARAMLOG_FORM_ONE_) {
        set_item(d, at, ref);
    } else if (ref->form == PARAMLOG_FORM_ADDRESS_ || !walkable) {
        set_scalar(d, at, PLG_ADDRESS, sizeof(void *));
    } else if (ref->form == PARAMLOG_FORM_TEXT_) {
        step->indirect = ref->indirect;
        step->extent = ref->extent;
        set_text(d, at, ref->size);
    } else if (ref->form == PARAMLOG_FORM_MAYBE_) {
        step->indirect = 1;
        offer_packer(d, at, ref->kind == PARAMLOG_KIND_OPAQUE_ ? ref->type : NULL);
        set_item(d, add_child(d, at, PLG_POINTER, PLG_FOLLOW), ref);
    } else {
        step->indirect = ref->indirect;
        set_sequence(d, at, ref, ref->extent, ref->row);
        if (ref->form == PARAMLOG_FORM_SHAPE_ && d->nodes[at].encoding == PLG_LIST) {
            d->nodes[at].encoding = PLG_SHAPE;
        }
    }
}

const struct paramlog_type_ *plg_field_type(const struct paramlog_site_ *site,
                                            const struct paramlog_field_ *field)
{
    const uint32_t waiting = field->waiting;
    if (!waiting) {
        return field->ref.type;
    }
    const struct paramlog_type_ *found = NULL;
    for (const struct paramlog_link_ *link = site->links; link; link = link->previous) {
        if (link->waiting - waiting < link->match_count && link->matches[link->waiting - waiting]) {
            found = link->type;
        }
    }
    return found;
}

/* An integer field may be a bit-field, which has no address. It is found by setting bits in an
 * otherwise zero object until the field notices. */
struct probe {
    const struct paramlog_type_ *type;
    unsigned char *object;
    uint32_t hint;    /* the next field is most likely at or after this byte */
    bool has_getters; /* it may: it is a class of C++ */
};

static bool notices(const struct probe *p, uint32_t field, uint32_t byte, unsigned bits)
{
    p->object[byte] = (unsigned char)bits;
    const bool noticed = p->type->is_set(p->object, p->type->count - field);
    p->object[byte] = 0;
    return noticed;
}

static void locate(struct plg_draft *d, uint32_t at, struct probe *p, uint32_t field)
{
    const uint32_t size = p->type->size;
    uint32_t byte = p->hint, tried = 0;
    while (tried++ < size && !notices(p, field, byte, 0xff)) {
        byte = (byte + 1) % size;
    }
    while (byte > 0 && notices(p, field, byte - 1, 0xff)) {
        byte--;
    }
    uint32_t first = 0, width = 0;
    for (uint32_t bit = 0; bit < 17 * 8 && byte + bit / 8 < size; bit++) {
        if (notices(p, field, byte + bit / 8, 1U << bit % 8)) {
            first = width ? first : bit;
            width = bit - first + 1;
        }
    }
    p->hint = byte;
    struct plg_node *node = d->nodes + at;
    struct plg_source *source = d->sources + at;
    source->step.offset = byte;
    if (first == 0 && width == 8 * source->step.size) {
        return;
    }
    if (width == 0 || width > 64) {
        *node = (struct plg_node){.encoding = PLG_OPAQUE, .count = (width + 7) / 8};
        *source = (struct plg_source){0};
        d->suits_packers = false;
        return;
    }
    source->step.op = PLG_COPY_BITS;
    source->step.size = width;
    source->step.operand = (plg_operand)first;
    source->step.is_signed = node->encoding == PLG_SIGNED;
    source->step.extent = node->size = node->size < 8 ? node->size : 8;
    if (source->type && !source->type->enumerators) {
        source->type = NULL; /* a view or a printer needs an address */
    }
}

/* A shape that is an array has room for the highest rank. So no other list that the rank counts,
 * such as a tensor's strides, can have more items than that. 0 if the field is no such list. */
static uint32_t limit_by_rank(struct plg_draft *d, const struct paramlog_type_ *type,
                              const struct paramlog_field_ *list)
{
    for (uint32_t i = 0; list->count_size && list->ref.indirect && i < type->count; i++) {
        const struct paramlog_field_ *shape = type->fields + i;
        if (shape->ref.form == PARAMLOG_FORM_SHAPE_ && !shape->ref.indirect && shape->count_size &&
            shape->count_offset == list->count_offset) {
            /* A packer notices too high a rank only if it packs the shape. */
            d->suits_packers &= shape->guard == PARAMLOG_GUARD_ALWAYS_;
            return shape->ref.extent;
        }
    }
    return 0;
}

/* info()->rank() becomes info.rank. */
static struct plg_text name_without_calls(struct plg_draft *d, const char *text)
{
    char name[PLG_NAME_MAX];
    size_t length = 0;
    while (*text && length < sizeof name) {
        if (text[0] == '(' && text[1] == ')') {
            text += 2;
        } else {
            name[length++] = *text++;
        }
    }
    return plg_draft_name(d, (struct plg_slice){name, length});
}

static void set_field(struct plg_draft *d, uint32_t at, struct probe *probe, uint32_t index)
{
    const struct paramlog_field_ *field = probe->type->fields + index;
    struct plg_source *source = d->sources + at;
    struct paramlog_ref_ ref = field->ref;
    ref.type = plg_field_type(d->site, field);
    ref.extent = ref.extent ? ref.extent : limit_by_rank(d, probe->type, field);
    d->suits_packers &= ref.type == field->ref.type;
    source->step.offset = field->offset;
    source->step.count_offset = field->count_offset;
    source->step.count_size = field->count_size < 8 ? field->count_size & 7 : 8;
    source->step.is_signed = field->count_signed != 0;
    set_value(d, at, &ref);
    if (field->offset == PARAMLOG_FIND_OFFSET_) {
        probe->object = probe->object ? probe->object : plg_map(probe->type->size);
        if (!probe->object) {
            d->overflowed = true;
            return;
        }
        locate(d, at, probe, index);
    }
    if (field->guard != PARAMLOG_GUARD_ALWAYS_) {
        d->nodes[at].flags |= PLG_OPTIONAL;
        source->guarded = field;
    }
    /* An unnamed field that turns out to hold no struct still needs a key. */
    if (!field->name[0]) {
        d->nodes[at].flags |= PLG_FLAT;
    }
    const char *name = field->name[0] ? field->name : "value";
    d->nodes[at].name =
        probe->has_getters ? name_without_calls(d, name) : plg_draft_name(d, plg_slice_of(name));
}

static uint32_t add_fields(struct plg_draft *d, const struct paramlog_type_ *type)
{
    if (type->find_offsets) {
        type->find_offsets();
    }
    struct probe probe = {type, NULL, 0, type->find_offsets != NULL};
    const uint32_t first = add_nodes(d, type->count);
    for (uint32_t i = 0; i < type->count && !d->overflowed; i++) {
        set_field(d, first + i, &probe, i);
    }
    if (probe.object) {
        plg_unmap(probe.object, type->size);
    }
    return first;
}

/* The length of what our enumerators start with, to its last underscore. A name that was given
 * in lower case has no part in it. */
static size_t common_prefix(const struct paramlog_type_ *type, const struct plg_slice prefix)
{
    struct plg_slice common = {NULL, 0};
    for (uint32_t i = 0; i < type->count; i++) {
        const struct plg_slice name = plg_slice_of(type->enumerators[i].name);
        if (plg_starts_with(name, prefix)) {
            common = common.text ? common : name;
            while (!plg_starts_with(name, common) || common.text[common.length - 1] != '_') {
                common.length--;
            }
        }
    }
    return common.length;
}

static uint32_t add_enumerators(struct plg_draft *d, const struct paramlog_type_ *type)
{
    const struct plg_slice ours = plg_slice_of("PARAMLOG_");
    const size_t prefix = type->flags & PARAMLOG_SHORT_NAMES_ ? common_prefix(type, ours) : 0;
    const uint32_t first = d->layout.enumerator_count;
    d->overflowed |= type->count > PLG_DRAFT_ENUMERATORS - first;
    for (uint32_t i = 0; i < type->count && !d->overflowed; i++) {
        const struct paramlog_enumerator_ *given = type->enumerators + i;
        uint32_t same = first;
        while (same < d->layout.enumerator_count && d->enumerators[same].value != given->value) {
            same++;
        }
        if (same < d->layout.enumerator_count) {
            continue; /* the first name of a value is the one shown */
        }
        const struct plg_slice text = plg_slice_of(given->name);
        const bool shorten = prefix && plg_starts_with(text, ours);
        const struct plg_text name = plg_draft_name(d, plg_slice_from(text, shorten ? prefix : 0));
        for (uint32_t k = 0; shorten && k < name.length; k++) {
            d->text[name.at + k] = plg_lower(d->text[name.at + k]);
        }
        d->enumerators[d->layout.enumerator_count++] = (struct plg_enumerator){given->value, name};
    }
    return first;
}

/* Points the node at the type's fields or enumerators. */
static void share_members(struct plg_draft *d, struct plg_node *node,
                          const struct paramlog_type_ *type)
{
    uint32_t i = 0;
    while (i < d->type_count && d->types[i].type != type) {
        i++;
    }
    if (i == PLG_DRAFT_TYPES) {
        d->overflowed = true;
        return;
    }
    if (i == d->type_count) {
        d->type_count++;
        d->types[i].type = type;
        d->types[i].first = type->enumerators ? add_enumerators(d, type) : add_fields(d, type);
        d->types[i].count =
            type->enumerators ? d->layout.enumerator_count - d->types[i].first : type->count;
    }
    node->first = d->types[i].first;
    node->count = d->types[i].count;
}

static void apply_description(struct plg_draft *d, uint32_t at, const struct paramlog_type_ *type)
{
    struct plg_node *node = d->nodes + at;
    struct plg_step *step = &d->sources[at].step;
    if (type->flags & PARAMLOG_IN_HEX_) {
        if (node->encoding <= PLG_BOOL) {
            node->encoding = PLG_UNSIGNED;
            node->flags |= PLG_IN_HEX;
        }
        return;
    }
    if (type->enumerators) {
        if (node->encoding <= PLG_BOOL && node->size <= 8) {
            node->encoding = node->encoding == PLG_SIGNED ? PLG_SIGNED_ENUM : PLG_UNSIGNED_ENUM;
            node->flags |= type->flags & PARAMLOG_OF_BITS_ ? PLG_OF_BITS : 0;
            share_members(d, node, type);
        }
        return;
    }
    /* The size of the object, if it is held by value. */
    const uint32_t size = node->encoding == PLG_OPAQUE ? node->count : node->size;
    node->size = 0;
    node->count = 0;
    *step = (struct plg_step){.offset = step->offset};
    if (type->print) {
        node->encoding = PLG_TEXT;
        step->op = PLG_PRINT;
        step->extent = size;
        step->operand = (intptr_t)((uintptr_t)type->print - (uintptr_t)d->site);
        return;
    }
    share_members(d, node, type);
    offer_packer(d, at, type);
    node->flags |= type->flags & PARAMLOG_CHOICE_ ? PLG_CHOICE : 0;
    const bool wraps_one = type->count == 1 && !type->fields->name[0] && !type->fields->guard;
    node->encoding = wraps_one ? PLG_ALIAS : PLG_STRUCT;
    if (type->view || type->lend) {
        const uintptr_t function = type->view ? (uintptr_t)type->view : (uintptr_t)type->lend;
        step->op = PLG_VIEW;
        step->size = type->view ? (type->size ? type->size : 1) : 0;
        step->extent = type->viewed_size ? type->viewed_size : size;
        step->operand = (intptr_t)(function - (uintptr_t)d->site);
    }
}

/* Whether a value ends in a flexible array, whose items a copy of the value lacks. */
static bool is_open_ended(const struct plg_draft *d, const struct paramlog_type_ *type)
{
    for (uint32_t i = 0; type && type->is_set && i < type->count; i++) {
        const struct paramlog_field_ *field = type->fields + i;
        const struct paramlog_ref_ *ref = &field->ref;
        if (field->count_size && !ref->indirect && !ref->extent) {
            return true;
        }
        if (ref->form == PARAMLOG_FORM_ONE_ && ref->kind == PARAMLOG_KIND_OPAQUE_ &&
            is_open_ended(d, plg_field_type(d->site, field))) {
            return true;
        }
    }
    return false;
}

void plg_draft_nodes(struct plg_draft *d, const struct paramlog_ref_ *const *refs, uint32_t count)
{
    add_nodes(d, count);
    for (uint32_t i = 0; i < count; i++) {
        if (refs[i]->form == PARAMLOG_FORM_LIST_ || refs[i]->form == PARAMLOG_FORM_SHAPE_) {
            d->sources[i].step = (struct plg_step){
                .count_offset = offsetof(struct paramlog_items_, count), .count_size = 8};
        }
        d->sources[i].frame = refs[i]->framed ? refs[i] : NULL;
        set_value(d, i, refs[i]);
        if (is_open_ended(d, d->sources[i].type)) {
            d->sources[i].type = NULL;
            d->suits_packers = false;
        }
    }
    for (uint32_t at = 0; at < d->layout.node_count && !d->overflowed; at++) {
        if (d->sources[at].type) {
            apply_description(d, at, d->sources[at].type);
        }
    }
}
