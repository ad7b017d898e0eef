/* The range that a kernel iterates over. */
#ifndef PARAMLOG_WINDOW_H
#define PARAMLOG_WINDOW_H

#include <stdbool.h>
#include <stdint.h>

typedef struct paramlog_window_dimension {
    int32_t start;
    int32_t end; /* exclusive */
    int32_t step;
} paramlog_window_dimension;

/* clang-format off */
#define PARAMLOG_WINDOW_DIMENSION_DEFAULT {0, 1, 1}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_window_dimension, start, end, step
#include <paramlog/describe.h>

typedef struct paramlog_window {
    paramlog_window_dimension dims[6];
    bool is_broadcasted[6];
} paramlog_window;

/* clang-format off */
#define PARAMLOG_WINDOW_DEFAULT                                                                    \
    {{PARAMLOG_WINDOW_DIMENSION_DEFAULT, PARAMLOG_WINDOW_DIMENSION_DEFAULT,                        \
     PARAMLOG_WINDOW_DIMENSION_DEFAULT, PARAMLOG_WINDOW_DIMENSION_DEFAULT,                         \
     PARAMLOG_WINDOW_DIMENSION_DEFAULT, PARAMLOG_WINDOW_DIMENSION_DEFAULT}, {false}}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_window, dims, is_broadcasted
#include <paramlog/describe.h>

#endif
