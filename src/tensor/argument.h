/* Finds the tensor that an argument of any type stands for. */
#ifndef PLG_ARGUMENT_H
#define PLG_ARGUMENT_H

#include <paramlog/detail/abi.h>
#include <paramlog/tensor.h>

struct plg_view_results {
    _Alignas(64) unsigned char bytes[16384];
    paramlog_tensor tensor;
};

/* Follows pointers and views, running each view once. The tensor is then a copy in `results`.
 * Returns NULL, or what is wrong. */
const char *plg_find_tensor(const paramlog_tensor **tensor, const struct paramlog_site_ *site,
                            struct paramlog_ref_ ref, const void *value,
                            struct plg_view_results *results);

#endif
