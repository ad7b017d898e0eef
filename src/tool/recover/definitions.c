/* Joins the pieces of layouts and constant fields, and looks them up. */
#include "tool/recover/definitions.h"

#include "record/constants.h"
#include "record/layout.h"
#include "recorder/format.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/recover/validate.h"

#include <stdlib.h>
#include <string.h>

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
               plg_is_valid_layout((const void *)whole.text, whole.length)) {
        made.bytes = d->partial;
        d->partial = NULL;
    }
    if (made.bytes) {
        *PLG_APPEND(d) = made;
    }
    return made.bytes != NULL;
}

/* A definition that lacks its end does not count as damage: the process died, or the file was
 * full. */
bool plg_add_piece(struct plg_definitions *d, const struct plg_record *record)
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

void plg_sort_definitions(struct plg_definitions *d)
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

const struct plg_layout *plg_find_layout(const struct plg_definitions *d, uint32_t plan)
{
    const size_t count = count_up_to(d, (struct plg_definition){PLG_DEFINES_LAYOUT, plan, 0, NULL});
    return count && d->items[count - 1].plan == plan ? d->items[count - 1].bytes : NULL;
}

/* The file's first record is older than the first constant fields, which apply to it too. */
const struct plg_constants *plg_find_fields(const struct plg_definitions *d, uint64_t time)
{
    size_t at = count_up_to(d, (struct plg_definition){PLG_DEFINES_FIELDS, 0, time, NULL});
    at -= at && d->items[at - 1].what == PLG_DEFINES_FIELDS;
    return at < d->count ? d->items[at].bytes : NULL;
}

void plg_free_definitions(struct plg_definitions *d)
{
    for (size_t i = 0; i < d->count; i++) {
        free(d->items[i].bytes);
    }
    free(d->items);
    free(d->partial);
}
