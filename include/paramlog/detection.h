/* The layers of object detectors. */
#ifndef PARAMLOG_DETECTION_H
#define PARAMLOG_DETECTION_H

#include <paramlog/geometry.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct paramlog_prior_box_layer_info {
    const float *min_sizes;
    size_t min_sizes_count;
    const float *variances;
    size_t variances_count;
    float offset;
    bool flip;
    bool clip;
    const float *max_sizes;
    size_t max_sizes_count;
    const float *aspect_ratios;
    size_t aspect_ratios_count;
    paramlog_coordinates2d img_size;
    float steps[2]; /* x, y */
} paramlog_prior_box_layer_info;

/* clang-format off */
#define PARAMLOG_PRIOR_BOX_LAYER_INFO_DEFAULT                                                      \
    {NULL, 0, NULL, 0, 0, true, false, NULL, 0, NULL, 0, {0, 0}, {0, 0}}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_prior_box_layer_info, PARAMLOG_ARRAY(min_sizes, min_sizes_count),                     \
        PARAMLOG_ARRAY(variances, variances_count), offset, flip, clip,                            \
        PARAMLOG_ARRAY(max_sizes, max_sizes_count),                                                \
        PARAMLOG_ARRAY(aspect_ratios, aspect_ratios_count), img_size, steps
#include <paramlog/describe.h>

typedef struct paramlog_bounding_box_transform_info {
    float img_width;
    float img_height;
    float scale;
    bool apply_scale;
    float weights[4]; /* x, y, width, height */
    bool correct_transform_coords;
    float bbox_xform_clip;
} paramlog_bounding_box_transform_info;

/* clang-format off */
#define PARAMLOG_BOUNDING_BOX_TRANSFORM_INFO_DEFAULT                                               \
    {0, 0, 0, false, {1, 1, 1, 1}, false, 4.1351666f}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_bounding_box_transform_info, img_width, img_height, scale, apply_scale, weights,      \
        correct_transform_coords, bbox_xform_clip
#include <paramlog/describe.h>

typedef struct paramlog_generate_proposals_info {
    float im_width;
    float im_height;
    float im_scale;
    float spatial_scale;
    int32_t pre_nms_top_n;
    int32_t post_nms_top_n;
    float nms_thres;
    float min_size;
    size_t values_per_roi;
} paramlog_generate_proposals_info;

/* clang-format off */
#define PARAMLOG_GENERATE_PROPOSALS_INFO_DEFAULT {0, 0, 0, 1, 6000, 300, 0.7f, 16, 4}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_generate_proposals_info, im_width, im_height, im_scale, spatial_scale, pre_nms_top_n, \
        post_nms_top_n, nms_thres, min_size, values_per_roi
#include <paramlog/describe.h>

typedef struct paramlog_detection_post_process_layer_info {
    uint32_t max_detections;
    uint32_t max_classes_per_detection;
    float nms_score_threshold;
    float iou_threshold;
    uint32_t num_classes;
    float scales_values[4]; /* y, x, height, width */
    bool use_regular_nms;
    uint32_t detection_per_class;
    bool dequantize_scores;
} paramlog_detection_post_process_layer_info;

/* clang-format off */
#define PARAMLOG_DETECTION_POST_PROCESS_LAYER_INFO_DEFAULT                                         \
    {0, 0, 0, 0, 0, {0, 0, 0, 0}, false, 100, true}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_detection_post_process_layer_info, max_detections, max_classes_per_detection,         \
        nms_score_threshold, iou_threshold, num_classes, scales_values, use_regular_nms,           \
        detection_per_class, dequantize_scores
#include <paramlog/describe.h>

#endif
