/* The arrays are cut into tiles: boxes whose elements lie in long runs in both files. Each tile is
 * read run by run, and then the good one is put in the bad one's order. */
#include "tool/diff/pieces.h"

#include <string.h>

/* Two tiles of floats stay in the second level of cache. */
enum { TILE_MAX = 1 << 16, ITEM_MAX = 8 };

struct plg_tile {
    struct plg_shared_axis axes[PLG_ARRAY_MAX_RANK];
    int rank;
    int order[PLG_SIDES][PLG_ARRAY_MAX_RANK]; /* of the axes in each file, fastest first */
    uint64_t full_size[PLG_ARRAY_MAX_RANK];
    uint64_t start[PLG_ARRAY_MAX_RANK], size[PLG_ARRAY_MAX_RANK]; /* of the one at hand */
    size_t count;
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Arrays in the same order are taken as one long row. */
static void take_axes(struct plg_tile *tile, const struct plg_match *match, uint64_t count)
{
    *tile = (struct plg_tile){.rank = 1, .axes = {{.extent = count, .steps = {1, 1}}}};
    for (int a = 0; a < match->rank; a++) {
        if (match->axes[a].steps[PLG_GOOD] != match->axes[a].steps[PLG_BAD]) {
            memcpy(tile->axes, match->axes, sizeof tile->axes);
            tile->rank = match->rank;
        }
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        for (int a = 0; a < tile->rank; a++) {
            int faster = 0;
            for (int other = 0; other < tile->rank; other++) {
                faster += tile->axes[other].steps[side] < tile->axes[a].steps[side];
            }
            tile->order[side][faster] = a;
        }
    }
}

/* The sides take turns to double the fastest of their axes that is not whole yet. */
static void choose_size(struct plg_tile *tile)
{
    uint64_t count = 1;
    for (int a = 0; a < tile->rank; a++) {
        tile->full_size[a] = 1;
    }
    for (int side = 0; 2 * count <= TILE_MAX; side = !side) {
        const int *a = tile->order[side], *end = a + tile->rank;
        while (a < end && tile->full_size[*a] == tile->axes[*a].extent) {
            a++;
        }
        if (a == end) {
            return;
        }
        count /= tile->full_size[*a];
        tile->full_size[*a] = least(2 * tile->full_size[*a], tile->axes[*a].extent);
        count *= tile->full_size[*a];
    }
}

static void cut_to_fit(struct plg_tile *tile)
{
    tile->count = 1;
    for (int a = 0; a < tile->rank; a++) {
        tile->size[a] = least(tile->full_size[a], tile->axes[a].extent - tile->start[a]);
        tile->count *= (size_t)tile->size[a];
    }
}

/* False after the last. */
static bool move_on(struct plg_tile *tile)
{
    for (int i = 0; i < tile->rank; i++) {
        const int a = tile->order[PLG_BAD][i];
        tile->start[a] += tile->size[a];
        if (tile->start[a] < tile->axes[a].extent) {
            return true;
        }
        tile->start[a] = 0;
    }
    return false;
}

/* Where an element is in a file, by its index among the tile's elements in that file's order. */
static uint64_t position_in_file(const struct plg_tile *tile, int side, uint64_t index)
{
    uint64_t position = 0;
    for (int i = 0; i < tile->rank; i++) {
        const int a = tile->order[side][i];
        position += (tile->start[a] + index % tile->size[a]) * tile->axes[a].steps[side];
        index /= tile->size[a];
    }
    return position;
}

uint64_t plg_position_of(const struct plg_piece *piece, size_t index)
{
    return position_in_file(piece->tile, PLG_BAD, piece->first + index);
}

static const char *read_tile(const struct plg_tile *tile, int side, struct plg_array_reader *reader,
                             char *out)
{
    size_t run = 1;
    for (int i = 0; i < tile->rank; i++) {
        const int a = tile->order[side][i];
        run *= (size_t)tile->size[a];
        if (tile->size[a] < tile->axes[a].extent) {
            break;
        }
    }
    const char *problem = NULL;
    for (size_t at = 0; at < tile->count && !problem; at += run) {
        problem = plg_read_array(reader, position_in_file(tile, side, at), run,
                                 out + at * plg_item_size(&reader->format));
    }
    return problem;
}

static void put_in_bad_order(const struct plg_tile *tile, const char *good, char *out,
                             size_t item_size)
{
    size_t steps[PLG_ARRAY_MAX_RANK] = {0}, index[PLG_ARRAY_MAX_RANK] = {0};
    for (size_t i = 0, step = item_size; i < (size_t)tile->rank; i++) {
        steps[tile->order[PLG_GOOD][i]] = step;
        step *= (size_t)tile->size[tile->order[PLG_GOOD][i]];
    }
    for (size_t n = 0, from = 0; n < tile->count; n++) {
        /* Each buffer has room to copy the widest item, which is quicker than any size. */
        memcpy(out + n * item_size, good + from, ITEM_MAX);
        for (int i = 0; i < tile->rank; i++) {
            const int a = tile->order[PLG_BAD][i];
            from += steps[a];
            if (++index[a] < tile->size[a]) {
                break;
            }
            from -= steps[a] * index[a];
            index[a] = 0;
        }
    }
}

const char *plg_read_pieces(struct plg_array_reader readers[PLG_SIDES],
                            const struct plg_match *match, plg_piece_taker *take, void *user,
                            int *side)
{
    static _Alignas(64) char tiles[PLG_SIDES][TILE_MAX * ITEM_MAX], reordered[TILE_MAX * ITEM_MAX];
    if (!readers[PLG_BAD].format.count) {
        return NULL;
    }
    struct plg_tile tile;
    take_axes(&tile, match, readers[PLG_BAD].format.count);
    choose_size(&tile);
    const bool in_order = tile.rank == 1;
    const char *problem = NULL;
    for (*side = 0; *side < PLG_SIDES && !in_order; ++*side) {
        if ((problem = plg_allow_any_order(&readers[*side]))) {
            return problem;
        }
    }
    const size_t sizes[] = {plg_item_size(&readers[PLG_GOOD].format),
                            plg_item_size(&readers[PLG_BAD].format)};
    do {
        cut_to_fit(&tile);
        for (*side = 0; *side < PLG_SIDES; ++*side) {
            if ((problem = read_tile(&tile, *side, &readers[*side], tiles[*side]))) {
                return problem;
            }
        }
        if (!in_order) {
            put_in_bad_order(&tile, tiles[PLG_GOOD], reordered, sizes[PLG_GOOD]);
        }
        for (size_t at = 0; at < tile.count; at += PLG_PIECE_MAX) {
            take(user, &(struct plg_piece){
                           {readers[PLG_GOOD].format.dtype, readers[PLG_BAD].format.dtype},
                           {(in_order ? tiles[PLG_GOOD] : reordered) + at * sizes[PLG_GOOD],
                            tiles[PLG_BAD] + at * sizes[PLG_BAD]},
                           (size_t)least(PLG_PIECE_MAX, tile.count - at),
                           &tile,
                           at});
        }
    } while (move_on(&tile));
    return NULL;
}
