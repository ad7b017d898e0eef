/* A bounded copy of a part of a tensor whose memory the host cannot read.
 *
 * The part is a slab: elements that follow each other in logical order. It is fetched as rows of
 * bytes, without the large gaps between them, so a transposed tensor takes few copies too. */
#ifndef PLG_WINDOW_H
#define PLG_WINDOW_H

#include "tensor/geometry.h"

/* `count` rows of `width` bytes. A pitch is the distance between the starts of two. */
struct plg_rows {
    unsigned char *to;
    uintptr_t from;
    size_t to_pitch, from_pitch;
    size_t width, count;
};

struct plg_window {
    /* Returns NULL once the bytes are there, or else why they are not. */
    const char *(*copy)(void *device, const struct plg_rows *rows);
    void *device;
    uintptr_t address; /* of the tensor's data */
    unsigned char *buffer;
    size_t capacity; /* of the buffer, from 8 bytes to 256 MiB */

    int64_t first, end;           /* the positions that it holds; none at the start */
    struct plg_geometry geometry; /* where those are in the buffer */
};

/* Fetches a slab that has the element at `position`. The tensor's axes must be joined, and `bits`
 * is the size of an element. Returns NULL, or the error of a copy. */
const char *plg_move_window(struct plg_window *window, const struct plg_geometry *tensor,
                            unsigned bits, int64_t position);

#endif
