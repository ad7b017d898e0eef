/* Reads two arrays side by side in constant memory, whatever the order of each file. */
#ifndef PLG_TOOL_DIFF_PIECES_H
#define PLG_TOOL_DIFF_PIECES_H

#include "tool/diff/shapes.h"
#include "tool/diff/side.h"
#include "tool/reader/array.h"

#include <stddef.h>
#include <stdint.h>

enum { PLG_PIECE_MAX = 1024 };

/* Elements that go together, one for one. */
struct plg_piece {
    paramlog_data_type dtypes[PLG_SIDES];
    const void *elements[PLG_SIDES];
    size_t count;
    const struct plg_tile *tile; /* that it is a part of, from `first` */
    size_t first;
};

/* Where the element at this index of the piece is in the bad file. */
uint64_t plg_position_of(const struct plg_piece *piece, size_t index);

typedef void plg_piece_taker(void *user, const struct plg_piece *piece);

/* Hands over every element once. Returns NULL, or what is wrong with the file of `*side`. */
const char *plg_read_pieces(struct plg_array_reader readers[PLG_SIDES],
                            const struct plg_match *match, plg_piece_taker *take, void *user,
                            int *side);

#endif
