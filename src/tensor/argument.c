/* What stands between the host's values and the reader: views, and pointers that may be bad. */
#include "tensor/argument.h"

#include "plan/draft.h"
#include "runtime/pointers.h"
#include "tensor/geometry.h"

#include <string.h>

#define VIEWS_IN_A_ROW_MAX 16
/* From this size on, to ask about a whole range is quicker than to ask about each page. */
#define LARGE_RANGE ((size_t)256 << 10)

/* Each file has its own copy of a description, so ours is known by its private last member. */
static bool describes_tensor(const struct paramlog_type_ *type)
{
    const struct paramlog_field_ *last = type->fields + type->count - 1;
    return type->size == sizeof(paramlog_tensor) &&
           last->ref.size == sizeof(paramlog_dlpack_rest_) && strcmp(last->name, "dlpack") == 0;
}

/* Whether it is one object, or a pointer to one, that is a struct or has a view. */
static bool may_lead_to_tensor(struct paramlog_ref_ ref)
{
    return ref.type && ref.type->fields &&
           (ref.form == PARAMLOG_FORM_ONE_ || ref.form == PARAMLOG_FORM_MAYBE_);
}

bool plg_leads_to_tensor(const struct paramlog_site_ *site, struct paramlog_ref_ ref)
{
    for (int views = 0; views < VIEWS_IN_A_ROW_MAX && may_lead_to_tensor(ref); views++) {
        if (!ref.type->view && !ref.type->lend) {
            return describes_tensor(ref.type);
        }
        const struct paramlog_field_ *result = ref.type->fields;
        ref = result->ref;
        ref.type = plg_field_type(site, result);
    }
    return false;
}

struct search {
    const struct paramlog_site_ *site;
    struct plg_view_results *results;
    plg_tensor_user *use;
    void *context;
    struct plg_pages *pages;
    int views;
    const struct paramlog_field_ *result_field; /* of the last view */
};

static const char *search_in(struct search *s, struct paramlog_ref_ ref, const void *value);

/* Goes on from the result of a view. */
static void search_result(void *search, const void *result)
{
    struct search *s = search;
    struct paramlog_ref_ ref = s->result_field->ref;
    ref.type = plg_field_type(s->site, s->result_field);
    const char *error = search_in(s, ref, (const char *)result + s->result_field->offset);
    if (error) {
        s->use(s->context, NULL, error);
    }
}

/* The tensor may be unaligned. Not inlined, so that a chain of views has one copy on the stack. */
static __attribute__((noinline)) void use_copy(const struct search *s, const void *tensor)
{
    paramlog_tensor copy;
    memcpy(&copy, tensor, sizeof copy);
    s->use(s->context, &copy, NULL);
}

void *plg_take_room(struct plg_view_results *results, size_t size)
{
    if (size > sizeof results->bytes - results->used) {
        return NULL;
    }
    void *room = results->bytes + results->used;
    results->used += (size + 63) & ~(size_t)63;
    return room;
}

/* Returns what is wrong, or NULL once `use` has been called. */
static const char *search_in(struct search *s, struct paramlog_ref_ ref, const void *value)
{
    static const char unreadable[] = "the tensor is unreadable";
    static const char no_tensor[] = "not a paramlog_tensor, nor a type with a view to one";
    if (!may_lead_to_tensor(ref) || s->views++ == VIEWS_IN_A_ROW_MAX) {
        return no_tensor;
    }
    int pointers = (ref.form == PARAMLOG_FORM_MAYBE_) + (ref.kind == PARAMLOG_KIND_POINTER_);
    for (; pointers && value; pointers--) {
        if (!plg_can_read(s->pages, value, sizeof value)) {
            return unreadable;
        }
        memcpy(&value, value, sizeof value);
    }
    if (!value) {
        return "the tensor is null";
    }
    const struct paramlog_type_ *type = ref.type;
    const size_t size = type->view || type->lend ? type->viewed_size : type->size;
    if (!plg_can_read(s->pages, value, size ? size : 1)) {
        return unreadable;
    }
    s->result_field = type->fields;
    if (type->lend) {
        type->lend(value, search_result, s);
    } else if (type->view) {
        void *result = plg_take_room(s->results, type->size);
        if (!result) {
            return "the result of a view is too large";
        }
        type->view(value, result);
        search_result(s, result);
    } else if (describes_tensor(type)) {
        use_copy(s, value);
    } else {
        return no_tensor;
    }
    return NULL;
}

void plg_find_tensor(const struct paramlog_site_ *site, struct paramlog_ref_ ref, const void *value,
                     struct plg_view_results *results, plg_tensor_user *use, void *context)
{
    struct plg_pages room;
    struct search s = {.site = site,
                       .results = results,
                       .use = use,
                       .context = context,
                       .pages = plg_begin_checks(&room)};
    const char *error = search_in(&s, ref, value);
    if (error) {
        use(context, NULL, error);
    }
}

/* The checks of pointers=check. */

/* A NULL list is for its reader to judge. */
static bool can_read_list(struct plg_pages *pages, const void *items, size_t count, size_t size)
{
    return !items || (count <= SIZE_MAX / size && plg_can_read(pages, items, count * size));
}

/* What plg_measure reads. */
static const char *unreadable_in_info(const paramlog_tensor_info *info)
{
    struct plg_pages room, *pages = plg_begin_checks(&room);
    if (!pages || info->rank < 0 || info->rank > PARAMLOG_MAX_RANK) {
        return NULL;
    }
    if (!can_read_list(pages, info->strides, (size_t)info->rank, sizeof *info->strides)) {
        return "the strides are unreadable";
    }
    if (!can_read_list(pages, info->padding, (size_t)info->rank, sizeof *info->padding)) {
        return "the padding is unreadable";
    }
    return info->blocking && !plg_can_read_string(pages, info->blocking, SIZE_MAX)
               ? "the blocking is unreadable"
               : NULL;
}

const char *plg_unreadable_in_name(const paramlog_tensor *t)
{
    struct plg_pages room, *pages = plg_begin_checks(&room);
    return t->name && !plg_can_read_string(pages, t->name, SIZE_MAX) ? "the name is unreadable"
                                                                     : NULL;
}

const char *plg_unreadable_in_tensor(const paramlog_tensor *t)
{
    struct plg_pages room, *pages = plg_begin_checks(&room);
    const paramlog_quantization_info *q = &t->info.quantization;
    if (!pages || t->read) { /* with that hook, only the shape is used */
        return NULL;
    }
    if (!can_read_list(pages, t->info.details, 1, sizeof *t->info.details)) {
        return "the details are unreadable";
    }
    if (!can_read_list(pages, q->scale, q->scale_count, sizeof *q->scale) ||
        !can_read_list(pages, q->offset, q->offset_count, sizeof *q->offset)) {
        return "a list of the quantization is unreadable";
    }
    return unreadable_in_info(&t->info);
}

/* The elements at two offsets, and all between them. */
static bool can_read_between(struct plg_pages *pages, const struct plg_reader *r, int64_t one,
                             int64_t other)
{
    const int64_t first_bit = (one < other ? one : other) * r->stored_bits;
    const int64_t last_bit = ((one < other ? other : one) + 1) * r->stored_bits - 1;
    const int64_t first = first_bit >> 3, last = last_bit >> 3; /* these round down */
    const void *start = (const void *)((uintptr_t)r->data + (uintptr_t)first);
    const size_t size = (size_t)(last - first + 1);
    const bool is_large = size >= LARGE_RANGE;
    return (PLG_OS_HAS_READ_CHECK && is_large && plg_os_vouches_for(start, size)) ||
           plg_can_read(pages, start, size);
}

static bool can_read_each_run(struct plg_pages *pages, const struct plg_reader *r)
{
    const int64_t page = PLG_PAGE_MIN * 8 / r->stored_bits;
    struct plg_cursor cursor;
    plg_seek(&cursor, &r->geometry, 0);
    for (int64_t left = r->geometry.count; left > 0;) {
        const struct plg_run run = plg_next_run(&cursor, left);
        /* A run that steps over whole pages is asked about element by element. */
        const int64_t piece = run.stride > page || run.stride < -page ? 1 : run.length;
        for (int64_t i = 0; i < run.length; i += piece) {
            const int64_t first = run.offset + i * run.stride;
            if (!can_read_between(pages, r, first, first + (piece - 1) * run.stride)) {
                return false;
            }
        }
        left -= run.length;
    }
    return true;
}

/* Asking about the whole span is quickest, unless the elements are fewer than its pages. A page
 * that holds no element may be unreadable, so a no is not yet the answer. */
const char *plg_unreadable_in_data(const struct plg_reader *r)
{
    struct plg_pages room, *pages = plg_begin_checks(&room);
    const struct plg_geometry *g = &r->geometry;
    if (!pages) {
        return NULL;
    }
    const bool sparse = (g->highest - g->lowest) * r->stored_bits / 8 / PLG_PAGE_MIN > g->count;
    return (!sparse && can_read_between(pages, r, g->lowest, g->highest)) ||
                   can_read_each_run(pages, r)
               ? NULL
               : "the data is unreadable, or smaller than the description";
}

/* The entry point of <paramlog/detail/blocks.h>. */

void paramlog_measure_blocks_(paramlog_blocks_ *blocks, const paramlog_tensor_info *info)
{
    struct plg_geometry g;
    memset(blocks, 0, sizeof *blocks);
    blocks->rank = unreadable_in_info(info) || plg_measure(&g, info) ? 0 : g.rank;
    for (int d = 0; d < blocks->rank; d++) {
        blocks->padded_shape[d] = g.axes[d].padded;
        blocks->outer_strides[d] = g.axes[d].stride;
    }
}
