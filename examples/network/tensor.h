/* The network keeps its data in paramlog's own tensor type. All are dense and hold floats. */
#ifndef NETWORK_TENSOR_H
#define NETWORK_TENSOR_H

#include "arena.h"

#include <paramlog/tensor.h>
#include <stdint.h>

/* The axes of an NHWC tensor. */
enum { BATCH, HEIGHT, WIDTH, CHANNELS };

paramlog_tensor_info vector_info(int64_t length);
paramlog_tensor_info matrix_info(int64_t rows, int64_t columns);
paramlog_tensor_info nhwc_info(int64_t batch, int64_t height, int64_t width, int64_t channels);

/* A tensor of zeros. `name` may be NULL, and is not copied. */
paramlog_tensor *tensor_new(struct arena *arena, const char *name, paramlog_tensor_info info);

int64_t tensor_count(const paramlog_tensor *tensor);
float *tensor_values(const paramlog_tensor *tensor);

/* The channels of a pixel in image `n` of an NHWC tensor, or NULL if it lies outside. */
float *tensor_pixel(const paramlog_tensor *tensor, int64_t n, int64_t y, int64_t x);

/* Fills a tensor with values in [-bound, bound), advances `seed`, and returns the tensor. */
paramlog_tensor *tensor_randomize(paramlog_tensor *tensor, uint32_t *seed, float bound);

#endif
