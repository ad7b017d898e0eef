#include "tool/reader/recorder.h"

#include "os/tool.h"
#include "record/constants.h"
#include "record/layout.h"
#include "record/stamp.h"
#include "recorder/format.h"
#include "render/line.h"
#include "render/walk.h"
#include "sink/notice.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* --- The file is copied instead of mapped, since a mapped file that shrinks raises SIGBUS. */

#define LARGEST_FILE ((size_t)1 << 30)
#define READ_SIZE ((size_t)1 << 20)

static void read_all(int input, const char *path, struct plg_snapshot *snapshot)
{
    struct plg_buffer bytes = {0};
    for (ptrdiff_t got = 1; got > 0 && bytes.length < LARGEST_FILE; bytes.length += (size_t)got) {
        got = plg_tool_read(input, plg_reserve(&bytes, READ_SIZE), READ_SIZE);
        if (got < 0) {
            plg_cli_die("cannot read %s: %s", path, strerror(errno));
        }
    }
    snapshot->bytes = (unsigned char *)bytes.text;
    snapshot->size = bytes.length;
}

static bool read_at(int input, void *bytes, size_t size, size_t offset)
{
    const bool whole = plg_tool_read_at(input, bytes, size, offset);
    __atomic_thread_fence(__ATOMIC_ACQUIRE); /* pairs with the recorder's stores */
    return whole;
}

/* A copy is valid if the recorder did not reuse the block while it was being read. */
static void copy_live_block(int input, struct plg_block *block, size_t offset)
{
    struct plg_block_header before, after;
    for (int tries = 0; tries < 8; tries++) {
        if (read_at(input, &before, sizeof before, offset) &&
            read_at(input, block->bytes, sizeof block->bytes, offset + sizeof before) &&
            read_at(input, &after, sizeof after, offset) && before.reuses == after.reuses) {
            block->header = after;
            block->header.used = before.used < after.used ? before.used : after.used;
            if (before.ring == after.ring && before.first == after.first) {
                return;
            }
        }
    }
    block->header.used = 0;
}

/* Definitions are copied last, so that they cover every record. */
static void copy_live_blocks(int input, const struct plg_snapshot *snapshot)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = sizeof(struct plg_file_header);
             at + sizeof(struct plg_block) <= snapshot->size; at += sizeof(struct plg_block)) {
            uint32_t contents;
            if (pass == 0 || (read_at(input, &contents, sizeof contents, at) &&
                              contents == PLG_BLOCK_DEFINITIONS)) {
                copy_live_block(input, (void *)(snapshot->bytes + at), at);
            }
        }
    }
}

struct plg_snapshot plg_take_snapshot(const char *path)
{
    struct plg_snapshot snapshot = {NULL, 0, false};
    const int input = plg_tool_open_input(strcmp(path, "-") == 0 ? NULL : path);
    if (input < 0) {
        plg_cli_die("cannot open %s: %s", path, strerror(errno));
    }
    snapshot.live = plg_tool_is_being_recorded(input);
    read_all(input, path, &snapshot);
    if (snapshot.live) {
        copy_live_blocks(input, &snapshot);
    }
    plg_tool_close_input(input);
    return snapshot;
}

/* --- The renderer trusts a layout, so one from a file is checked first. */

#define HEAD_MAX 4096

static bool is_made_of(struct plg_slice text, const char *also, const char *never)
{
    while (text.length) {
        const char c = text.text[0];
        const size_t length = c && strchr(also, c) ? 1 : plg_plain_character(text);
        if (!length || strchr(never, c)) {
            return false;
        }
        text = plg_slice_from(text, length);
    }
    return true;
}

bool plg_is_printable(struct plg_slice text)
{
    return is_made_of(text, "\"\\", "");
}

static bool is_within(uint32_t first, uint32_t count, uint32_t total)
{
    return first <= total && count <= total - first;
}

static struct plg_slice text_at(const struct plg_layout *layout, struct plg_text text)
{
    return (struct plg_slice){plg_layout_text(layout) + text.at, text.length};
}

static bool is_valid_name(const struct plg_layout *layout, struct plg_text name)
{
    return is_within(name.at, name.length, layout->text_size) && name.length <= PLG_NAME_MAX &&
           is_made_of(text_at(layout, name), "", " =");
}

static bool is_valid_head(const struct plg_layout *layout, struct plg_text head)
{
    return is_within(head.at, head.length, layout->text_size) && head.length <= HEAD_MAX &&
           plg_is_printable(text_at(layout, head));
}

static bool is_valid_node(const struct plg_layout *layout, const struct plg_node *node)
{
    const bool has_child = node->first < layout->node_count;
    switch (node->encoding) {
    case PLG_BOOL:
    case PLG_ADDRESS:
        return node->size >= 1 && node->size <= 8;
    case PLG_SIGNED_ENUM:
    case PLG_UNSIGNED_ENUM:
        return node->size >= 1 && node->size <= 8 &&
               is_within(node->first, node->count, layout->enumerator_count);
    case PLG_COMPLEX:
        return has_child && plg_layout_nodes(layout)[node->first].encoding >= PLG_F16 &&
               plg_layout_nodes(layout)[node->first].encoding <= PLG_F128;
    case PLG_OPAQUE:
    case PLG_TEXT:
        return node->size == 0;
    case PLG_STRUCT:
        return is_within(node->first, node->count, layout->node_count);
    default:
        return node->encoding <= PLG_F128 ? node->size >= 1 && node->size <= 16
                                          : node->encoding < PLG_ENCODINGS && has_child;
    }
}

static bool is_valid_layout(const struct plg_layout *layout, size_t size)
{
    if (size < sizeof *layout ||
        size != sizeof *layout +
                    (uint64_t)layout->enumerator_count * sizeof(struct plg_enumerator) +
                    (uint64_t)layout->node_count * sizeof(struct plg_node) + layout->text_size +
                    PLG_TEXT_SLACK) {
        return false;
    }
    bool valid = is_within(layout->own_count, layout->argument_count, layout->node_count) &&
                 is_valid_head(layout, layout->logfmt_head) &&
                 is_valid_head(layout, layout->json_head);
    for (uint32_t i = 0; valid && i < layout->enumerator_count; i++) {
        valid = is_valid_name(layout, plg_layout_enumerators(layout)[i].name);
    }
    for (uint32_t i = 0; valid && i < layout->node_count; i++) {
        const struct plg_node *node = plg_layout_nodes(layout) + i;
        valid = is_valid_node(layout, node) && is_valid_name(layout, node->name);
    }
    return valid;
}

/* --- Layouts and constant fields are stored in pieces, which are joined here. */

/* The fuzzer could never find a checksum, and the checks behind it are what need testing. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define CHECKSUMS_COUNT false
#else
#define CHECKSUMS_COUNT true
#endif

static struct plg_constants *parse_fields(struct plg_slice rest)
{
    struct plg_constants *fields = plg_cli_resize(NULL, 1, sizeof *fields);
    char *const parts[] = {fields->keys, fields->logfmt, fields->json};
    for (int i = 0; i < 3; i++) {
        const struct plg_slice text = plg_take_until(&rest, '\0');
        if (text.length >= PLG_CONSTANTS_MAX || !plg_is_printable(text)) {
            free(fields);
            return NULL;
        }
        *plg_put_slice(parts[i], text) = '\0';
    }
    return fields;
}

static bool finish_definition(struct plg_definitions *d, const struct plg_record *record,
                              uint32_t checksum)
{
    const struct plg_slice whole = {d->partial, d->partial_size};
    struct plg_definition made = {plg_record_level(record), plg_record_plan(record), record->time,
                                  NULL};
    d->partial_size = 0;
    if (CHECKSUMS_COUNT && plg_checksum(whole) != checksum) {
        return false;
    }
    if (made.what == PLG_DEFINES_FIELDS) {
        made.bytes = parse_fields(whole);
    } else if (made.what == PLG_DEFINES_LAYOUT &&
               is_valid_layout((const void *)whole.text, whole.length)) {
        made.bytes = d->partial;
        d->partial = NULL;
    }
    if (made.bytes) {
        *PLG_APPEND(d) = made;
    }
    return made.bytes != NULL;
}

/* Takes the pieces in the order in which they were written. Returns false if this one is
 * damaged. A definition that lacks its end does not count as damage: the process died, or the file
 * was full. */
static bool add_piece(struct plg_definitions *d, const struct plg_record *record)
{
    const struct plg_piece *piece = (const void *)(record + 1);
    if (plg_record_size(record) <= sizeof *record + sizeof *piece) {
        return false;
    }
    const size_t size = plg_record_size(record) - sizeof *record - sizeof *piece;
    if (piece->offset != 0 && piece->offset != d->partial_size) {
        return false;
    }
    d->partial_size = piece->offset + size;
    d->partial = plg_cli_resize(d->partial, d->partial_size, 1);
    memcpy(d->partial + piece->offset, piece + 1, size);
    return d->partial_size < piece->total || finish_definition(d, record, piece->checksum);
}

static uint64_t definition_key(const struct plg_definition *definition)
{
    return definition->what == PLG_DEFINES_LAYOUT ? definition->plan : definition->time;
}

static int compare_definitions(const void *left, const void *right)
{
    const struct plg_definition *a = left, *b = right;
    return a->what != b->what ? a->what - b->what : PLG_ORDER(definition_key(a), definition_key(b));
}

static void sort_definitions(struct plg_definitions *d)
{
    if (d->count) {
        qsort(d->items, d->count, sizeof *d->items, compare_definitions);
    }
}

/* Returns how many definitions sort at or before `wanted`. */
static size_t count_up_to(const struct plg_definitions *d, struct plg_definition wanted)
{
    size_t low = 0;
    for (size_t high = d->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_definitions(d->items + middle, &wanted) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const struct plg_layout *find_layout(const struct plg_definitions *d, uint32_t plan)
{
    const size_t count = count_up_to(d, (struct plg_definition){PLG_DEFINES_LAYOUT, plan, 0, NULL});
    return d->items && count && d->items[count - 1].plan == plan ? d->items[count - 1].bytes : NULL;
}

/* The file's first record is older than the first constant fields, which apply to it too. */
static const struct plg_constants *find_fields(const struct plg_definitions *d, uint64_t time)
{
    size_t at = count_up_to(d, (struct plg_definition){PLG_DEFINES_FIELDS, 0, time, NULL});
    at -= at && d->items[at - 1].what == PLG_DEFINES_FIELDS;
    return at < d->count ? d->items[at].bytes : NULL;
}

static void free_definitions(struct plg_definitions *d)
{
    for (size_t i = 0; i < d->count; i++) {
        free(d->items[i].bytes);
    }
    free(d->items);
    free(d->partial);
}

/* --- The whole records are found in the file's blocks, and the missing ones are counted. */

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
    const struct plg_recovered_record *a = left, *b = right;
    return a->stamp.time != b->stamp.time ? PLG_ORDER(a->stamp.time, b->stamp.time)
                                          : PLG_ORDER(a->order, b->order);
}

static size_t find_blocks(struct plg_recovery *s, const unsigned char *bytes, size_t size,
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
static const struct plg_record *next_in_block(struct plg_recovery *s, struct found_block block,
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

static void read_definitions(struct plg_recovery *s, struct found_block block)
{
    size_t at = 0;
    for (const struct plg_record *record; (record = next_in_block(s, block, &at));) {
        s->damaged += !add_piece(&s->definitions, record);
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

static void find_unfinished_call(struct plg_recovery *s, struct found_block block,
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
    const struct plg_layout *layout = find_layout(&s->definitions, plan);
    if (layout) {
        *PLG_APPEND(&s->unfinished) = (struct plg_unfinished_call){layout, thread};
    }
}

/* Returns the number of the ring's next record. */
static uint64_t read_records(struct plg_recovery *s, struct found_block block, uint64_t gap,
                             struct plg_reading *reading)
{
    reading->mark = (struct plg_mark){0};
    uint64_t number = block.header->first;
    size_t at = 0;
    for (const struct plg_record *record; (record = next_in_block(s, block, &at)); number++) {
        const struct plg_stamp stamp = plg_read_stamp(reading, record);
        if (find_layout(&s->definitions, plg_record_plan(record))) {
            const size_t order = s->count;
            *PLG_APPEND(s) = (struct plg_recovered_record){record, stamp, gap, order};
            gap = 0;
        } else {
            s->undefined++;
            gap++;
        }
    }
    return number;
}

static void read_blocks(struct plg_recovery *s, const struct found_block *blocks, size_t count)
{
    size_t i = 0;
    for (; i < count && blocks[i].header->contents == PLG_BLOCK_DEFINITIONS; i++) {
        read_definitions(s, blocks[i]);
    }
    sort_definitions(&s->definitions);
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

struct plg_recovery plg_recover_records(const unsigned char *bytes, size_t size)
{
    struct plg_recovery s = {.state = PLG_FILE_NO_HEADER};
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

void plg_free_recovery(struct plg_recovery *recovery)
{
    free_definitions(&recovery->definitions);
    free(recovery->items);
    free(recovery->unfinished.items);
}

/* --- The library's own renderer makes the lines. */

void plg_render_recovery(const struct plg_recovery *recovery, enum plg_style style,
                         void (*emit)(struct plg_slice line))
{
    static struct plg_renderer renderer;
    static char line[PLG_LINE_ROOM];
    static bool planned;
    planned = planned || plg_plan_notices();
    if (!planned) {
        plg_cli_die("out of memory");
    }
    renderer.pid = recovery->header.pid;
    for (size_t i = 0; i < recovery->count; i++) {
        const struct plg_record *record = recovery->items[i].record;
        const struct plg_stamp stamp = recovery->items[i].stamp;
        const uint64_t lost_at = recovery->header.fields_lost_at;
        renderer.constants = lost_at && stamp.time >= lost_at
                                 ? NULL
                                 : find_fields(&recovery->definitions, stamp.time);
        if (recovery->items[i].missing_before) {
            struct plg_notice notice;
            plg_make_notice(&notice, "records of this thread are missing here",
                            recovery->items[i].missing_before);
            const char *end =
                plg_put_line(&renderer, line, notice.layout, &notice.record, stamp, style);
            emit((struct plg_slice){line, (size_t)(end - line)});
        }
        const struct plg_layout *layout =
            find_layout(&recovery->definitions, plg_record_plan(record));
        const char *end = plg_put_line(&renderer, line, layout, record, stamp, style);
        emit((struct plg_slice){line, (size_t)(end - line)});
    }
}
