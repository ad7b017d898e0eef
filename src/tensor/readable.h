/* For pointers=check: whether all that a tensor points to can be read. Each returns NULL, or what
 * cannot. Under pointers=trust they return NULL at once. */
#ifndef PLG_TENSOR_READABLE_H
#define PLG_TENSOR_READABLE_H

#include "tensor/reader.h"

/* What plg_measure reads. */
const char *plg_unreadable_in_info(const paramlog_tensor_info *info);
const char *plg_unreadable_in_name(const paramlog_tensor *tensor);
/* All but the name and the data. */
const char *plg_unreadable_in_tensor(const paramlog_tensor *tensor);
/* The elements of a reader that has its data attached. */
const char *plg_unreadable_in_data(const struct plg_reader *reader);

#endif
