/* Finds the tensor that an argument of any type stands for. */
#ifndef PLG_ARGUMENT_H
#define PLG_ARGUMENT_H

#include "os/sizes.h"

#include <paramlog/detail/abi.h>
#include <paramlog/tensor.h>

struct plg_view_results {
    _Alignas(64) unsigned char bytes[PLG_FULL_OR_SMALL(16384, 1024)];
    paramlog_tensor tensor;
};

/* Gets the tensor, or else what is wrong. */
typedef void plg_tensor_user(void *context, const paramlog_tensor *tensor, const char *error);

/* Follows pointers and views, running each view once, and then calls `use` once. The tensor is a
 * copy in `results`. What it points to may belong to a view's result, and end when `use` returns.
 */
void plg_find_tensor(const struct paramlog_site_ *site, struct paramlog_ref_ ref, const void *value,
                     struct plg_view_results *results, plg_tensor_user *use, void *context);

#endif
