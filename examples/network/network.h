/* A small video model: convolutions and pooling for each frame, and an LSTM cell across frames. */
#ifndef NETWORK_NETWORK_H
#define NETWORK_NETWORK_H

#include "layer.h"

#include <stdbool.h>

struct network {
    struct arena arena;
    uint32_t seed; /* of the next weights */
    paramlog_tensor *input;
    const paramlog_tensor *output;
    struct layer *first, *last;
};

/* Builds the layers for square frames. False if those are too small. Free the network either way.
 */
bool network_configure(struct network *network, int size);

/* Computes `output` from `input`. */
void network_run(const struct network *network);

void network_free(struct network *network);

#endif
