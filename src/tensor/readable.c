#include "tensor/readable.h"

#include "runtime/pointers.h"

/* A NULL list is for its reader to judge. */
static bool can_read_list(struct plg_pages *pages, const void *items, size_t count, size_t size)
{
    return !items || (count <= SIZE_MAX / size && plg_can_read(pages, items, count * size));
}

const char *plg_unreadable_in_info(const paramlog_tensor_info *info)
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
    return plg_unreadable_in_info(&t->info);
}

/* The elements at two offsets, and all between them. */
static bool can_read_between(struct plg_pages *pages, const struct plg_reader *r, int64_t one,
                             int64_t other)
{
    const int64_t first_bit = (one < other ? one : other) * r->type->bits;
    const int64_t last_bit = ((one < other ? other : one) + 1) * r->type->bits - 1;
    const int64_t first = first_bit >> 3, last = last_bit >> 3; /* these round down */
    return plg_can_read(pages, (const void *)((uintptr_t)r->data + (uintptr_t)first),
                        (size_t)(last - first + 1));
}

static bool can_read_each_run(struct plg_pages *pages, const struct plg_reader *r)
{
    const int64_t page = PLG_PAGE_MIN * 8 / r->type->bits;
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
    const bool sparse = (g->highest - g->lowest) * r->type->bits / 8 / PLG_PAGE_MIN > g->count;
    return (!sparse && can_read_between(pages, r, g->lowest, g->highest)) ||
                   can_read_each_run(pages, r)
               ? NULL
               : "the data is unreadable, or smaller than the description";
}
