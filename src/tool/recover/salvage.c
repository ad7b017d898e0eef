/* Finds the whole records in a file's blocks, and counts what is missing. */
#include "tool/recover/salvage.h"

#include "record/stamp.h"
#include "recorder/format.h"
#include "tool/base/memory.h"
#include "tool/recover/definitions.h"

#include <stdlib.h>
#include <string.h>

struct found_block {
    const struct plg_block_header *header;
    size_t size; /* of its records, as far as the file goes */
    size_t room; /* for records, as far as the file goes */
    bool cut;
};

/* Definitions sort first, and then each ring's blocks in the order in which they were written. */
static int compare_blocks(const void *left, const void *right)
{
    const struct plg_block_header *a = ((const struct found_block *)left)->header;
    const struct plg_block_header *b = ((const struct found_block *)right)->header;
    return a->contents != b->contents ? PLG_ORDER(a->contents, b->contents)
           : a->ring != b->ring       ? PLG_ORDER(a->ring, b->ring)
                                      : PLG_ORDER(a->first, b->first);
}

static int compare_records(const void *left, const void *right)
{
    const struct plg_salvaged *a = left, *b = right;
    return a->stamp.time != b->stamp.time ? PLG_ORDER(a->stamp.time, b->stamp.time)
                                          : PLG_ORDER(a->order, b->order);
}

static size_t find_blocks(struct plg_salvage *s, const unsigned char *bytes, size_t size,
                          struct found_block *blocks)
{
    size_t count = 0, at = sizeof s->header;
    for (uint32_t i = 0; at + sizeof(struct plg_block_header) <= size; i++) {
        const struct plg_block_header *header = (const void *)(bytes + at);
        const size_t left = size - at - sizeof *header;
        const size_t room = left < PLG_BLOCK_BYTES ? left : PLG_BLOCK_BYTES;
        if (header->contents == PLG_BLOCK_RECORDS || header->contents == PLG_BLOCK_DEFINITIONS) {
            s->damaged += header->used > PLG_BLOCK_BYTES;
            /* With `used` lost, new records cannot be told from the overwritten ones after them. */
            blocks[count] = (struct found_block){header, header->used < room ? header->used : room,
                                                 room, header->used > room};
            count += (header->used > 0 || header->reading_plan) && header->used <= PLG_BLOCK_BYTES;
        } else {
            s->damaged += i < s->header.block_count && (header->contents || header->used);
        }
        at += sizeof(struct plg_block);
    }
    return count;
}

/* Returns the record at `*at` and moves past it, or returns NULL if no whole record is there. */
static const struct plg_record *next_in_block(struct plg_salvage *s, struct found_block block,
                                              size_t *at)
{
    const struct plg_record *record = (const void *)((const char *)(block.header + 1) + *at);
    if (*at >= block.size) {
        return NULL;
    }
    const size_t left = block.size - *at;
    if (left < sizeof *record || plg_record_size(record) < sizeof *record ||
        (record->header & PLG_MARKED ? plg_record_stride(record) : plg_record_size(record)) >
            left ||
        plg_record_level(record) < 1 || plg_record_level(record) > 5) {
        s->damaged += !block.cut;
        return NULL;
    }
    *at += plg_record_stride(record);
    return record;
}

static void read_definitions(struct plg_salvage *s, struct found_block block)
{
    size_t at = 0;
    for (const struct plg_record *record; (record = next_in_block(s, block, &at));) {
        s->damaged += !plg_add_piece(&s->definitions, record);
    }
}

/* Returns whether the inline path has begun a record after the block's last. If it has not, old
 * records are there, and their bytes are unlikely to look like a header of size 0 with a tick that
 * fits the last mark. */
static bool has_begun_record(struct found_block block, const struct plg_mark *mark, uint32_t *plan)
{
    const struct plg_record *record = (const void *)((const char *)(block.header + 1) + block.size);
    if (block.size % 8 || block.room - block.size < sizeof *record) {
        return false;
    }
    *plan = plg_record_plan(record);
    return record->header ==
               (plg_record_header(0, plg_record_level(record), *plan) | PLG_IN_TICKS) &&
           record->time - mark->first_tick <= UINT32_MAX;
}

static void find_unfinished_call(struct plg_salvage *s, struct found_block block,
                                 const struct plg_mark *mark)
{
    uint32_t plan;
    uint64_t thread = mark->thread;
    if (!has_begun_record(block, mark, &plan)) {
        if (!block.header->reading_plan) {
            return;
        }
        plan = block.header->reading_plan - 1;
        thread = block.header->reading_thread;
    }
    const struct plg_layout *layout = plg_find_layout(&s->definitions, plan);
    if (layout) {
        *PLG_APPEND(&s->unfinished) = (struct plg_unfinished_call){layout, thread};
    }
}

/* Returns the number of the ring's next record. */
static uint64_t read_records(struct plg_salvage *s, struct found_block block, uint64_t gap,
                             struct plg_reading *reading)
{
    reading->mark = (struct plg_mark){0};
    uint64_t number = block.header->first;
    size_t at = 0;
    for (const struct plg_record *record; (record = next_in_block(s, block, &at)); number++) {
        const struct plg_stamp stamp = plg_read_stamp(reading, record);
        if (plg_find_layout(&s->definitions, plg_record_plan(record))) {
            const size_t order = s->count;
            *PLG_APPEND(s) = (struct plg_salvaged){record, stamp, gap, order};
            gap = 0;
        } else {
            s->undefined++;
            gap++;
        }
    }
    return number;
}

static void read_blocks(struct plg_salvage *s, const struct found_block *blocks, size_t count)
{
    size_t i = 0;
    for (; i < count && blocks[i].header->contents == PLG_BLOCK_DEFINITIONS; i++) {
        read_definitions(s, blocks[i]);
    }
    plg_sort_definitions(&s->definitions);
    uint64_t expected = 0;
    struct plg_reading reading = {0};
    for (const size_t first = i; i < count; i++) {
        const struct plg_block_header *header = blocks[i].header;
        const bool continues = i > first && header->ring == blocks[i - 1].header->ring;
        expected = continues ? expected : 0;
        reading = continues ? reading : (struct plg_reading){0};
        const uint64_t missing = header->first > expected ? header->first - expected : 0;
        s->overwritten += missing;
        expected = read_records(s, blocks[i], continues ? missing : 0, &reading);
        find_unfinished_call(s, blocks[i], &reading.mark);
    }
}

struct plg_salvage plg_salvage_file(const unsigned char *bytes, size_t size)
{
    struct plg_salvage s = {.state = PLG_FILE_NO_HEADER};
    if (size >= sizeof s.header.magic &&
        memcmp(bytes, PLG_FILE_MAGIC, sizeof s.header.magic) == 0) {
        memcpy(&s.header, bytes, size < sizeof s.header ? size : sizeof s.header);
        const uint64_t whole =
            sizeof s.header + (uint64_t)s.header.block_count * sizeof(struct plg_block);
        s.missing_bytes = whole > size ? whole - size : 0;
        for (uint64_t at = whole; at < size && !s.appended_at; at++) {
            s.appended_at = bytes[at] ? (size_t)at : 0;
        }
        s.state = s.header.version > PLG_FILE_VERSION ? PLG_FILE_NEWER : PLG_FILE_GOOD;
        if (s.state == PLG_FILE_NEWER) {
            return s;
        }
    }
    struct found_block *blocks =
        plg_cli_resize(NULL, size / sizeof(struct plg_block) + 1, sizeof *blocks);
    const size_t count = find_blocks(&s, bytes, size, blocks);
    qsort(blocks, count, sizeof *blocks, compare_blocks);
    read_blocks(&s, blocks, count);
    free(blocks);
    /* The blocks miss a ring that has lost all of its own, and the header's count can be a block
     * behind, so the larger count is used. */
    s.overwritten = s.header.overwritten > s.overwritten ? s.header.overwritten : s.overwritten;
    if (s.count) {
        qsort(s.items, s.count, sizeof *s.items, compare_records);
    }
    s.state = s.state == PLG_FILE_NO_HEADER && !count ? PLG_FILE_FOREIGN : s.state;
    return s;
}

void plg_free_salvage(struct plg_salvage *salvage)
{
    plg_free_definitions(&salvage->definitions);
    free(salvage->items);
    free(salvage->unfinished.items);
}
