#include "tool/stats/count.h"

#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/base/progress.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct counter {
    struct plg_census *census;
    struct plg_ids row_ids, function_ids;
    /* A spelling is a configuration with its fields in one order. It is quicker to hash. */
    struct plg_ids spelling_ids;
    struct PLG_LIST(uint32_t) rows_by_spelling;
    struct plg_scope_tracker tracker;
    struct plg_buffer signature;
    uint64_t entries, exits, strays, dropped;
};

/* A tensor's values are no part of a configuration. */
static void keep_configuration(struct plg_buffer *signature)
{
    struct plg_signature_field field;
    size_t kept = 0;
    for (size_t at = 0, start = 0; plg_next_field(signature, &at, &field); start = at) {
        if (field.topic == PLG_TOPIC_ARGUMENT || field.topic == PLG_TOPIC_OWN) {
            memmove(signature->text + kept, signature->text + start, at - start);
            kept += at - start;
        }
    }
    signature->length = kept;
}

static uint64_t hash_in_any_order(const struct plg_buffer *signature)
{
    uint64_t hash = 0;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        hash += plg_hash_field(&field);
    }
    return hash;
}

static uint32_t count_call(struct counter *c, const struct plg_log_record *record,
                           const struct plg_key_patterns *ignored)
{
    plg_make_signature(&c->signature, record, ignored);
    keep_configuration(&c->signature);
    const struct plg_slice function = plg_function_of(record), text = plg_contents(&c->signature);
    const uint64_t function_hash = plg_hash_text(function);
    bool fresh;
    const uint32_t spelling =
        plg_id_of(&c->spelling_ids, plg_hash_more(function_hash, plg_hash_text(text)), &fresh);
    if (fresh) {
        *PLG_APPEND(&c->rows_by_spelling) = plg_id_of(
            &c->row_ids, plg_hash_more(function_hash, hash_in_any_order(&c->signature)), &fresh);
    }
    const uint32_t id = c->rows_by_spelling.items[spelling];
    if (fresh) {
        char *copy = memcpy(plg_cli_resize(NULL, text.length, 1), text.text, text.length);
        *PLG_APPEND(&c->census->rows) = (struct plg_configuration){
            .function = plg_cli_format("%.*s", (int)function.length, function.text),
            .function_id = plg_id_of(&c->function_ids, function_hash, NULL),
            .first = id,
            .fields = {copy, text.length, text.length}};
    }
    c->census->rows.items[id].calls++;
    return id;
}

/* False if the exit has no entry or no duration. */
static bool time_exit(struct counter *c, const struct plg_log_record *record)
{
    const uint32_t row = plg_track_scopes(&c->tracker, record, PLG_NO_ID).entry;
    int64_t duration;
    if (row == PLG_NO_ID ||
        !plg_integer_of(plg_own_value(record, PLG_KEY_DURATION_NS), &duration) || duration < 0) {
        return false;
    }
    *PLG_APPEND(&c->census->rows.items[row].durations) = (uint64_t)duration;
    return true;
}

static int order_durations(const void *left, const void *right)
{
    return PLG_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void sum_up(struct plg_configuration *row)
{
    if (!row->durations.count) {
        return;
    }
    qsort(row->durations.items, row->durations.count, sizeof *row->durations.items,
          order_durations);
    for (size_t i = 0; i < row->durations.count; i++) {
        if (__builtin_add_overflow(row->total, row->durations.items[i], &row->total)) {
            plg_cli_die("the durations of %s add up to more than 2^64 ns", row->function);
        }
    }
    row->median = (row->durations.items[(row->durations.count - 1) / 2] +
                   row->durations.items[row->durations.count / 2]) /
                  2;
    row->worst = row->durations.items[row->durations.count - 1];
}

static void warn_of(const char *what, uint64_t count)
{
    if (count) {
        plg_hide_progress();
        plg_cli_warn("%s: %" PRIu64, what, count);
    }
}

void plg_take_census(struct plg_census *census, struct plg_log *log,
                     const struct plg_key_patterns *ignored)
{
    struct counter c = {.census = census};
    for (const struct plg_log_record *record; (record = plg_log_next(log));) {

        const uint64_t dropped = plg_dropped_before(record);
        if (dropped) {
            c.dropped += dropped;
        } else if (record->event == PLG_EXITS_SCOPE) {
            *(time_exit(&c, record) ? &c.exits : &c.strays) += 1;
        } else if (record->event == PLG_ENTERS_SCOPE) {
            plg_track_scopes(&c.tracker, record, count_call(&c, record, ignored));
            c.entries++;
        } else {
            count_call(&c, record, ignored);
        }
    }
    warn_of("scopes with no exit, counted but not timed", c.entries - c.exits);
    warn_of("exits with no entry or no duration, left out", c.strays);
    warn_of("lines that the logger dropped", c.dropped);
    for (size_t i = 0; i < census->rows.count; i++) {
        sum_up(&census->rows.items[i]);
    }
    census->function_count = c.function_ids.count;
    plg_free_scope_tracker(&c.tracker);
    free(c.rows_by_spelling.items);
    free(c.signature.text);
    plg_free_ids(&c.row_ids);
    plg_free_ids(&c.function_ids);
    plg_free_ids(&c.spelling_ids);
}

void plg_free_census(struct plg_census *census)
{
    for (size_t i = 0; i < census->rows.count; i++) {
        free(census->rows.items[i].function);
        free(census->rows.items[i].fields.text);
        free(census->rows.items[i].durations.items);
    }
    free(census->rows.items);
}
