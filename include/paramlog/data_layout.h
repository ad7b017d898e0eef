/* What the dimensions of a tensor mean. */
#ifndef PARAMLOG_DATA_LAYOUT_H
#define PARAMLOG_DATA_LAYOUT_H

/* The letters name the entries of a shape, slowest first. New values go at the end. */
typedef enum paramlog_data_layout {
    PARAMLOG_LAYOUT_UNKNOWN,
    PARAMLOG_NCHW,
    PARAMLOG_NHWC,
    PARAMLOG_NCDHW,
    PARAMLOG_NDHWC,
    PARAMLOG_CHWN,
    PARAMLOG_TNC,   /* time, batch, channel */
    PARAMLOG_OIHW,  /* output and input channels, height, width */
    PARAMLOG_GOIHW, /* groups first */
    PARAMLOG_BFYX,  /* batch, feature, y, x */
    PARAMLOG_BYXF,
    PARAMLOG_YXFB,
    PARAMLOG_FYXB,
    PARAMLOG_NC,
    PARAMLOG_OHWI,
    PARAMLOG_HWIO
} paramlog_data_layout;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_data_layout, PARAMLOG_NAMED("unknown", PARAMLOG_LAYOUT_UNKNOWN), PARAMLOG_NCHW,       \
        PARAMLOG_NHWC, PARAMLOG_NCDHW, PARAMLOG_NDHWC, PARAMLOG_CHWN, PARAMLOG_TNC, PARAMLOG_OIHW, \
        PARAMLOG_GOIHW, PARAMLOG_BFYX, PARAMLOG_BYXF, PARAMLOG_YXFB, PARAMLOG_FYXB, PARAMLOG_NC,   \
        PARAMLOG_OHWI, PARAMLOG_HWIO
#include <paramlog/describe.h>

typedef enum paramlog_data_layout_dimension {
    PARAMLOG_DIMENSION_CHANNEL,
    PARAMLOG_DIMENSION_HEIGHT,
    PARAMLOG_DIMENSION_WIDTH,
    PARAMLOG_DIMENSION_DEPTH,
    PARAMLOG_DIMENSION_BATCHES
} paramlog_data_layout_dimension;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_data_layout_dimension, PARAMLOG_DIMENSION_CHANNEL, PARAMLOG_DIMENSION_HEIGHT,         \
        PARAMLOG_DIMENSION_WIDTH, PARAMLOG_DIMENSION_DEPTH, PARAMLOG_DIMENSION_BATCHES
#include <paramlog/describe.h>

#endif
