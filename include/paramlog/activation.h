/* Activation functions. */
#ifndef PARAMLOG_ACTIVATION_H
#define PARAMLOG_ACTIVATION_H

#include <stdbool.h>

typedef enum paramlog_activation_function {
    PARAMLOG_ACTIVATION_LOGISTIC,
    PARAMLOG_ACTIVATION_TANH,
    PARAMLOG_ACTIVATION_RELU,
    PARAMLOG_ACTIVATION_BOUNDED_RELU,
    PARAMLOG_ACTIVATION_LU_BOUNDED_RELU,
    PARAMLOG_ACTIVATION_LEAKY_RELU,
    PARAMLOG_ACTIVATION_SOFT_RELU,
    PARAMLOG_ACTIVATION_ELU,
    PARAMLOG_ACTIVATION_ABS,
    PARAMLOG_ACTIVATION_SQUARE,
    PARAMLOG_ACTIVATION_SQRT,
    PARAMLOG_ACTIVATION_LINEAR,
    PARAMLOG_ACTIVATION_IDENTITY,
    PARAMLOG_ACTIVATION_HARD_SWISH,
    PARAMLOG_ACTIVATION_SWISH,
    PARAMLOG_ACTIVATION_GELU
} paramlog_activation_function;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_activation_function, PARAMLOG_ACTIVATION_LOGISTIC, PARAMLOG_ACTIVATION_TANH,          \
        PARAMLOG_ACTIVATION_RELU, PARAMLOG_ACTIVATION_BOUNDED_RELU,                                \
        PARAMLOG_ACTIVATION_LU_BOUNDED_RELU, PARAMLOG_ACTIVATION_LEAKY_RELU,                       \
        PARAMLOG_ACTIVATION_SOFT_RELU, PARAMLOG_ACTIVATION_ELU, PARAMLOG_ACTIVATION_ABS,           \
        PARAMLOG_ACTIVATION_SQUARE, PARAMLOG_ACTIVATION_SQRT, PARAMLOG_ACTIVATION_LINEAR,          \
        PARAMLOG_ACTIVATION_IDENTITY, PARAMLOG_ACTIVATION_HARD_SWISH, PARAMLOG_ACTIVATION_SWISH,   \
        PARAMLOG_ACTIVATION_GELU
#include <paramlog/describe.h>

typedef struct paramlog_activation_layer_info {
    paramlog_activation_function activation;
    float a; /* the upper bound, slope or scale */
    float b; /* the lower bound, intercept or input scale */
    bool enabled;
} paramlog_activation_layer_info;

/* clang-format off */
#define PARAMLOG_ACTIVATION_LAYER_INFO_DEFAULT {PARAMLOG_ACTIVATION_IDENTITY, 0, 0, false}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_activation_layer_info, activation, a, b, enabled
#include <paramlog/describe.h>

#endif
