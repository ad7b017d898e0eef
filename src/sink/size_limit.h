/* The setting `output_size`: a file that has reached it becomes PATH.1.
 *
 * Processes that share the file need not tell each other. Each looks at the size of its open file
 * before a write, and a file is moved only when it is full, so none goes on writing to an old one.
 * A write that has just missed the move lands, whole, at the end of PATH.1. */
#ifndef PLG_SIZE_LIMIT_H
#define PLG_SIZE_LIMIT_H

#include "sink/channel.h"

/* For a checked channel. If its file has `limit` bytes, this moves it aside unless another process
 * has, and opens the new one. Returns 0 or an errno value; either way the channel can be written.
 */
int plg_switch_if_full(struct plg_channel *channel, uint64_t limit);

/* How much of `text` goes into the channel's file: up to the end of the record that fills it. */
size_t plg_length_within(const struct plg_channel *channel, struct plg_slice text, uint64_t limit);

#endif
