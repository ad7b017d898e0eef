#include "tensor/argument.h"

#include "plan/nodes.h"
#include "runtime/pointers.h"

#define VIEWS_IN_A_ROW_MAX 16

/* A paramlog_tensor of release 0.1 has `from_dlpack_` here, and ends with it. */
#define OLD_DLPACK_OFFSET offsetof(paramlog_tensor, read)

/* Each file has its own copy of a description, so ours is known by its private last member. */
static bool describes_tensor(const struct paramlog_type_ *type)
{
    const struct paramlog_field_ *last = type->fields + type->count - 1;
    return !type->view && type->size == last->offset + sizeof(paramlog_dlpack_rest_) &&
           (last->offset == offsetof(paramlog_tensor, from_dlpack_) ||
            last->offset == OLD_DLPACK_OFFSET) &&
           strcmp(last->name, "dlpack") == 0;
}

/* Members that the caller's release lacks become zero. */
static void copy_tensor(paramlog_tensor *to, const unsigned char *from, size_t size)
{
    const size_t dlpack_offset = size - sizeof to->from_dlpack_;
    memset(to, 0, sizeof *to);
    memcpy(to, from, dlpack_offset);
    memcpy(&to->from_dlpack_, from + dlpack_offset, sizeof to->from_dlpack_);
}

const char *plg_find_tensor(const paramlog_tensor **tensor, const struct paramlog_site_ *site,
                            struct paramlog_ref_ ref, const void *value,
                            struct plg_view_results *results)
{
    static const char unreadable[] = "the tensor is unreadable";
    struct plg_pages room, *pages = plg_begin_checks(&room);
    size_t used = 0;
    for (int views = 0; views < VIEWS_IN_A_ROW_MAX; views++) {
        const struct paramlog_type_ *type = ref.type;
        if (!type || !type->fields ||
            (ref.form != PARAMLOG_FORM_ONE_ && ref.form != PARAMLOG_FORM_MAYBE_)) {
            break;
        }
        int pointers = (ref.form == PARAMLOG_FORM_MAYBE_) + (ref.kind == PARAMLOG_KIND_POINTER_);
        for (; pointers && value; pointers--) {
            if (!plg_can_read(pages, value, sizeof value)) {
                return unreadable;
            }
            memcpy(&value, value, sizeof value);
        }
        if (!value) {
            return "the tensor is null";
        }
        const size_t size = type->view ? type->fields->tag_size : type->size;
        if (!plg_can_read(pages, value, size ? size : 1)) {
            return unreadable;
        }
        if (describes_tensor(type)) {
            copy_tensor(&results->tensor, value, type->size);
            *tensor = &results->tensor;
            return NULL;
        }
        if (!type->view) {
            break;
        }
        if (type->size > sizeof results->bytes - used) {
            return "the result of a view is too large";
        }
        type->view(value, results->bytes + used);
        value = results->bytes + used + type->fields->offset;
        used += (type->size + 63) & ~(size_t)63;
        ref = type->fields->ref;
        ref.type = plg_field_type(site, type->fields);
    }
    return "not a paramlog_tensor, nor a type with a view to one";
}
