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
    const struct layer *faulty; /* or NULL */
};

/* Builds the layers for square frames. False if those are too small. Free the network either way.
 */
bool network_configure(struct network *network, int size);

/* Makes a layer put a NaN in the middle of its output. False if no layer has the name. */
bool network_plant_nan(struct network *network, const char *name);

/* Computes `output` from `input`, and logs each layer's statistics at the debug level. */
void network_run(const struct network *network);

void network_free(struct network *network);

#endif
