/* Short sequences of integers. Each prints as one value, in the order given. */
#ifndef PARAMLOG_SEQUENCE_H
#define PARAMLOG_SEQUENCE_H

#include <stddef.h>
#include <stdint.h>

/* Prints as 5x4x3. */
typedef struct paramlog_tensor_shape {
    size_t values[6];
    size_t num_dimensions;
} paramlog_tensor_shape;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_tensor_shape, PARAMLOG_NAMED("", PARAMLOG_SHAPE(values, num_dimensions))
#include <paramlog/describe.h>

/* A position, or a list of axes. */
typedef struct paramlog_coordinates {
    int32_t values[6];
    size_t num_dimensions;
} paramlog_coordinates;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_coordinates, PARAMLOG_NAMED("", PARAMLOG_ARRAY(values, num_dimensions))
#include <paramlog/describe.h>

/* The signed steps of a slice, in elements. */
typedef paramlog_coordinates paramlog_bi_strides;

/* In bytes. */
typedef struct paramlog_strides {
    uint32_t values[6];
    size_t num_dimensions;
} paramlog_strides;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_strides, PARAMLOG_NAMED("", PARAMLOG_ARRAY(values, num_dimensions))
#include <paramlog/describe.h>

/* Dimension indices. */
typedef paramlog_strides paramlog_permutation_vector;

/* Extent k of the output is extent values[k] of the input. */
typedef struct paramlog_permute_order {
    uint16_t values[4];
} paramlog_permute_order;

/* clang-format off */
#define PARAMLOG_PERMUTE_ORDER_DEFAULT {{0, 1, 2, 3}}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_permute_order, PARAMLOG_NAMED("", values)
#include <paramlog/describe.h>

/* How often each dimension repeats. */
typedef struct paramlog_multiples {
    const uint32_t *values;
    size_t count;
} paramlog_multiples;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_multiples, PARAMLOG_NAMED("", PARAMLOG_ARRAY(values, count))
#include <paramlog/describe.h>

#endif
