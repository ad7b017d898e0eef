/* Sizes, points and borders in two dimensions. */
#ifndef PARAMLOG_GEOMETRY_H
#define PARAMLOG_GEOMETRY_H

#include <stddef.h>
#include <stdint.h>

typedef struct paramlog_size2d {
    size_t width;
    size_t height;
} paramlog_size2d;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_size2d, width, height
#include <paramlog/describe.h>

typedef struct paramlog_coordinates2d {
    int32_t x;
    int32_t y;
} paramlog_coordinates2d;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_coordinates2d, x, y
#include <paramlog/describe.h>

/* x and y are the top left corner. */
typedef struct paramlog_rectangle {
    uint16_t x;
    uint16_t y;
    uint16_t width;
    uint16_t height;
} paramlog_rectangle;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_rectangle, x, y, width, height
#include <paramlog/describe.h>

typedef struct paramlog_border_size {
    uint32_t top;
    uint32_t right;
    uint32_t bottom;
    uint32_t left;
} paramlog_border_size;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_border_size, top, right, bottom, left
#include <paramlog/describe.h>

typedef paramlog_border_size paramlog_padding_size;

#endif
