#include "tensor/argument.h"

#include "plan/nodes.h"
#include "runtime/pointers.h"

#define VIEWS_IN_A_ROW_MAX 16

/* Each file has its own copy of a description, so ours is known by its private last member. */
static bool describes_tensor(const struct paramlog_type_ *type)
{
    const struct paramlog_field_ *last = type->fields + type->count - 1;
    return type->size == sizeof(paramlog_tensor) &&
           last->ref.size == sizeof(paramlog_dlpack_rest_) && strcmp(last->name, "dlpack") == 0;
}

struct search {
    const struct paramlog_site_ *site;
    struct plg_view_results *results;
    plg_tensor_user *use;
    void *context;
    struct plg_pages *pages;
    size_t used; /* of the results' bytes */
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

/* Returns what is wrong, or NULL once `use` has been called. */
static const char *search_in(struct search *s, struct paramlog_ref_ ref, const void *value)
{
    static const char unreadable[] = "the tensor is unreadable";
    static const char no_tensor[] = "not a paramlog_tensor, nor a type with a view to one";
    if (!ref.type || !ref.type->fields || s->views++ == VIEWS_IN_A_ROW_MAX ||
        (ref.form != PARAMLOG_FORM_ONE_ && ref.form != PARAMLOG_FORM_MAYBE_)) {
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
        if (type->size > sizeof s->results->bytes - s->used) {
            return "the result of a view is too large";
        }
        unsigned char *result = s->results->bytes + s->used;
        s->used += (type->size + 63) & ~(size_t)63;
        type->view(value, result);
        search_result(s, result);
    } else if (describes_tensor(type)) {
        memcpy(&s->results->tensor, value, sizeof s->results->tensor); /* it may be unaligned */
        s->use(s->context, &s->results->tensor, NULL);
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
