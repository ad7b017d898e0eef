/* What a runtime may know about a tensor besides the place of its elements. */
#ifndef PARAMLOG_TENSOR_DETAILS_H
#define PARAMLOG_TENSOR_DETAILS_H

#include <paramlog/format.h>
#include <paramlog/sequence.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The part of a tensor that holds meaningful values. */
typedef struct paramlog_valid_region {
    paramlog_coordinates anchor;
    paramlog_tensor_shape shape;
} paramlog_valid_region;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_valid_region, anchor, shape
#include <paramlog/describe.h>

typedef struct paramlog_tensor_details {
    size_t num_channels; /* values in one element */
    paramlog_format format;
    size_t total_size;                  /* bytes, with padding */
    paramlog_valid_region valid_region; /* left out when empty */
    bool is_resizable;
    const int32_t *dims_state; /* for each dimension: 0 is static, -1 dynamic */
    size_t dims_state_count;
    bool are_values_constant;
    bool lock_paddings;
    int32_t id;
} paramlog_tensor_details;

/* clang-format off */
#define PARAMLOG_TENSOR_DETAILS_DEFAULT                                                            \
    {0, PARAMLOG_FORMAT_UNKNOWN, 0, {{{0}, 0}, {{0}, 0}}, true, NULL, 0, true, false, 0}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_tensor_details, num_channels, format, total_size, PARAMLOG_OPTIONAL(valid_region),    \
        is_resizable, PARAMLOG_ARRAY(dims_state, dims_state_count), are_values_constant,           \
        lock_paddings, id
#include <paramlog/describe.h>

#endif
