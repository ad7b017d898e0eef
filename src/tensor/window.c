#include "tensor/window.h"

/* A gap up to this size costs less to copy than to skip. */
#define SMALL_GAP_BYTES 64
/* The most that devices take as a pitch. */
#define PITCH_MAX INT32_MAX

/* One way in which a slab extends through memory: along an axis, or within a block of one. Here and
 * below, distances are in elements. */
struct slab_level {
    int64_t first, count;
    int64_t stride;        /* in the tensor; never 0 */
    int64_t *local_stride; /* the same in the window's geometry */
    int64_t step;          /* its size in the buffer */
};

struct slab {
    unsigned bits;
    int64_t whole_bytes; /* the fewest elements that fill whole bytes */
    int level_count;
    struct slab_level levels[PARAMLOG_MAX_RANK + PLG_BLOCKS_MAX]; /* shortest stride first */
    int row_levels; /* so many of the first lie within a row, which is copied with its gaps */
    int64_t lowest; /* the offset of the element that is first in memory */
    int64_t lead;   /* how far that is from the start of its row, which is on a whole byte */
    int64_t width;  /* of a row */
};

static int64_t distance_of(const struct slab_level *level)
{
    return level->stride < 0 ? -level->stride : level->stride;
}

/* The index at which the level is lowest in memory. */
static int64_t lowest_index(const struct slab_level *level)
{
    return level->stride < 0 ? level->first + level->count - 1 : level->first;
}

static size_t bytes_of(const struct slab *s, int64_t elements)
{
    return (size_t)((elements * s->bits + 7) / 8);
}

/* `local_stride` holds the tensor's stride. It becomes 0, until the level gets a place. */
static void add_level(struct slab *s, int64_t *local_stride, int64_t first, int64_t count)
{
    const struct slab_level level = {first, count, *local_stride, local_stride, 0};
    *local_stride = 0;
    s->lowest += lowest_index(&level) * level.stride;
    if (count > 1 && level.stride) {
        int at = s->level_count++;
        for (; at > 0 && distance_of(s->levels + at - 1) > distance_of(&level); at--) {
            s->levels[at] = s->levels[at - 1];
        }
        s->levels[at] = level;
    }
}

/* Adds `count` indices of an axis of the window's geometry. Several take in whole blocks. */
static void add_axis(struct slab *s, struct plg_axis *axis, int64_t index, int64_t count)
{
    int64_t first = axis->before + index, last = first + count - 1;
    for (int i = 0; i < axis->block_count; i++) {
        const int64_t size = axis->blocks[i].size;
        add_level(s, &axis->blocks[i].stride, count > 1 ? 0 : first % size, count > 1 ? size : 1);
        first /= size;
        last /= size;
    }
    add_level(s, &axis->stride, first, last - first + 1);
}

/* A row takes in the levels that leave small gaps, and any that would start a row within a byte. */
static void lay_out_row(struct slab *s)
{
    s->row_levels = 0;
    for (int i = 0; i < s->level_count; i++) {
        s->row_levels = s->levels[i].stride % s->whole_bytes ? i + 1 : s->row_levels;
    }
    s->lead = (s->lowest % s->whole_bytes + s->whole_bytes) % s->whole_bytes;
    s->width = s->lead + 1;
    for (int i = 0; i < s->level_count; i++) {
        struct slab_level *level = s->levels + i;
        const int64_t gap = distance_of(level) - s->width;
        if (i >= s->row_levels && gap > s->width && gap > SMALL_GAP_BYTES * 8 / s->bits) {
            break;
        }
        s->row_levels = i < s->row_levels ? s->row_levels : i + 1;
        level->step = distance_of(level);
        s->width += (level->count - 1) * level->step;
    }
}

/* Puts the rows side by side. False if they take more than `capacity` bytes. */
static bool lay_out_rows(struct slab *s, size_t capacity)
{
    const int64_t most = (int64_t)capacity * 8 / s->bits;
    int64_t size = (s->width + s->whole_bytes - 1) / s->whole_bytes * s->whole_bytes;
    for (int i = s->row_levels; i < s->level_count; i++) {
        if (size > most / s->levels[i].count) {
            return false;
        }
        s->levels[i].step = size;
        size *= s->levels[i].count;
    }
    return size <= most;
}

/* The slab has one index of each axis before `split`, `count` of that one, and all of the rest. If
 * it fits, this makes the window's geometry that of the slab. */
static bool lay_out_slab(struct slab *s, struct plg_window *w, const struct plg_cursor *at,
                         int split, int64_t count)
{
    struct plg_geometry *g = &w->geometry;
    *g = *at->geometry;
    s->level_count = 0;
    s->lowest = g->offset;
    for (int d = 0; d < g->rank; d++) {
        const int64_t taken = d < split ? 1 : d == split ? count : g->axes[d].extent;
        add_axis(s, g->axes + d, d <= split ? at->index[d] : 0, taken);
    }
    lay_out_row(s);
    if (!lay_out_rows(s, w->capacity)) {
        return false;
    }
    g->offset = s->lead;
    for (const struct slab_level *level = s->levels; level < s->levels + s->level_count; level++) {
        *level->local_stride = level->stride < 0 ? -level->step : level->step;
        g->offset -= lowest_index(level) * *level->local_stride;
    }
    return true;
}

/* One copy takes all the rows along the longest level. Each place in the others takes a copy. */
static const char *fetch_slab(const struct slab *s, const struct plg_window *w)
{
    const struct slab_level *const outer = s->levels + s->row_levels;
    const struct slab_level *const end = s->levels + s->level_count, *longest = NULL;
    const size_t width = bytes_of(s, s->width);
    struct plg_rows rows = {.to_pitch = width, .from_pitch = width, .width = width, .count = 1};
    int64_t row_count = 1;
    for (const struct slab_level *level = outer; level < end; level++) {
        row_count *= level->count;
        if ((size_t)level->count > rows.count && distance_of(level) * s->bits / 8 <= PITCH_MAX) {
            longest = level;
            rows.count = (size_t)level->count;
            rows.to_pitch = bytes_of(s, level->step);
            rows.from_pitch = bytes_of(s, distance_of(level));
        }
    }
    const char *error = NULL;
    for (int64_t copy = 0; copy < row_count / (int64_t)rows.count && !error; copy++) {
        int64_t from = s->lowest - s->lead, to = 0, rest = copy;
        for (const struct slab_level *level = outer; level < end; level++) {
            const int64_t count = level == longest ? 1 : level->count;
            from += rest % count * distance_of(level);
            to += rest % count * level->step;
            rest /= count;
        }
        rows.to = w->buffer + bytes_of(s, to);
        rows.from = w->address + (uintptr_t)(from * s->bits / 8);
        error = w->copy(w->device, &rows);
    }
    return error;
}

/* Tries what is left of the first axis, then half of that, and so on. If one index of it is still
 * too much, it goes on to the next axis. One element always fits. */
const char *plg_move_window(struct plg_window *w, const struct plg_geometry *tensor, unsigned bits,
                            int64_t position)
{
    struct slab s = {.bits = bits, .whole_bytes = 1};
    while (s.whole_bytes * bits % 8) {
        s.whole_bytes *= 2;
    }
    struct plg_cursor at;
    plg_seek(&at, tensor, position);
    int split = 0;
    int64_t count = tensor->axes[0].extent - at.index[0];
    int64_t per_index = tensor->count / tensor->axes[0].extent;
    while (!lay_out_slab(&s, w, &at, split, count)) {
        if (count > 1) {
            count = (count + 1) / 2;
        } else {
            split++;
            count = tensor->axes[split].extent - at.index[split];
            per_index /= tensor->axes[split].extent;
        }
    }
    w->first = position - position % per_index;
    w->end = w->first + count * per_index;
    return fetch_slab(&s, w);
}
