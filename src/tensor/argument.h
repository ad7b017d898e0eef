/* Finds the tensor that an argument of any type stands for, and checks its pointers. */
#ifndef PLG_ARGUMENT_H
#define PLG_ARGUMENT_H

#include "os/sizes.h"
#include "tensor/reader.h"

#include <paramlog/detail/abi.h>
#include <paramlog/tensor.h>

struct plg_view_results {
    _Alignas(64) unsigned char bytes[PLG_FULL_OR_SMALL(65536, 1024)];
    size_t used; /* of the bytes */
};

/* NULL if there is not so much left. */
void *plg_take_room(struct plg_view_results *results, size_t size);

/* Whether a value of this type is a tensor, or has pointers and views that lead to one. */
bool plg_leads_to_tensor(const struct paramlog_site_ *site, struct paramlog_ref_ ref);

/* Gets the tensor, or else what is wrong. */
typedef void plg_tensor_user(void *context, const paramlog_tensor *tensor, const char *error);

/* Follows pointers and views, running each view once, and then calls `use` once. The tensor is a
 * copy. It ends when `use` returns, and so may what it points to. `use` may search again, with the
 * same `results`. */
void plg_find_tensor(const struct paramlog_site_ *site, struct paramlog_ref_ ref, const void *value,
                     struct plg_view_results *results, plg_tensor_user *use, void *context);

/* For pointers=check: whether all that a tensor points to can be read. Each returns NULL, or what
 * cannot. Under pointers=trust they return NULL at once. */

const char *plg_unreadable_in_name(const paramlog_tensor *tensor);
/* All but the name and the data. */
const char *plg_unreadable_in_tensor(const paramlog_tensor *tensor);
/* The elements of a reader that has its data attached. */
const char *plg_unreadable_in_data(const struct plg_reader *reader);

#endif
