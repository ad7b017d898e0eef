/* Counts calls by function and arguments, and gives each exit's duration to its entry. */
#include "tool/cli.h"
#include "tool/stats/stats.h"

#include <inttypes.h>
#include <stdlib.h>

struct open_scope {
    int64_t span;
    uint32_t row;
};

struct thread {
    struct open_scope *open;
    size_t depth;
};

struct counter {
    struct plg_census *census;
    struct plg_ids row_ids, function_ids, thread_ids;
    struct thread *threads;
    struct plg_buffer form;
    uint64_t entries, exits, strays, dropped;
};

/* A tensor's values are no part of a configuration. */
static void keep_configuration(struct plg_buffer *form)
{
    struct plg_form_field field;
    size_t kept = 0;
    for (size_t at = 0, start = 0; plg_next_field(form, &at, &field); start = at) {
        if (field.role == PLG_ROLE_ARGUMENT ||
            (field.role == PLG_ROLE_OWN && strcmp(field.key, "level") != 0)) {
            memmove(form->text + kept, form->text + start, at - start);
            kept += at - start;
        }
    }
    form->length = kept;
}

static uint32_t count_call(struct counter *c, const struct plg_entry *entry,
                           const struct plg_ignored *ignored)
{
    plg_make_form(&c->form, entry, ignored);
    keep_configuration(&c->form);
    const struct plg_slice function = plg_function_of(entry), text = plg_contents(&c->form);
    const uint64_t function_hash = plg_hash_text(function);
    bool fresh;
    const uint32_t id =
        plg_id_of(&c->row_ids, plg_hash_more(function_hash, plg_hash_text(text)), &fresh);
    if (fresh) {
        char *copy = memcpy(plg_cli_resize(NULL, text.length, 1), text.text, text.length);
        *PLG_APPEND(c->census->rows, c->census->count) = (struct plg_configuration){
            .function = plg_cli_format("%.*s", (int)function.length, function.text),
            .function_id = plg_id_of(&c->function_ids, function_hash, NULL),
            .first = id,
            .fields = {copy, text.length, text.length}};
    }
    c->census->rows[id].calls++;
    return id;
}

static struct thread *thread_of(struct counter *c, const struct plg_entry *entry)
{
    const uint64_t process =
        plg_hash_more(entry->file_index, plg_hash_text(entry->fields[PLG_AT_PID].value));
    bool fresh;
    const uint32_t id =
        plg_id_of(&c->thread_ids,
                  plg_hash_more(process, plg_hash_text(entry->fields[PLG_AT_TID].value)), &fresh);
    if (fresh || !c->threads) {
        c->threads = plg_grow(c->threads, id, sizeof *c->threads);
        c->threads[id] = (struct thread){0};
    }
    return &c->threads[id];
}

static int64_t span_of(const struct plg_entry *entry)
{
    int64_t span;
    return plg_integer_of(plg_own_value(entry, "span_id"), &span) ? span : -1;
}

/* False if the exit has no entry or no duration. */
static bool time_exit(struct counter *c, const struct plg_entry *entry)
{
    struct thread *thread = thread_of(c, entry);
    const int64_t span = span_of(entry);
    int64_t duration;
    if (!plg_integer_of(plg_own_value(entry, "duration_ns"), &duration) || duration < 0) {
        return false;
    }
    for (size_t i = thread->depth; i-- > 0;) {
        if (thread->open[i].span == span) {
            struct plg_configuration *row = &c->census->rows[thread->open[i].row];
            *PLG_APPEND(row->durations, row->timed) = (uint64_t)duration;
            thread->depth--;
            memmove(thread->open + i, thread->open + i + 1,
                    (thread->depth - i) * sizeof *thread->open);
            return true;
        }
    }
    return false;
}

static int order_durations(const void *left, const void *right)
{
    return PLG_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void sum_up(struct plg_configuration *row)
{
    if (!row->timed) {
        return;
    }
    qsort(row->durations, row->timed, sizeof *row->durations, order_durations);
    for (size_t i = 0; i < row->timed; i++) {
        if (__builtin_add_overflow(row->total, row->durations[i], &row->total)) {
            plg_cli_die("the durations of %s add up to more than 2^64 ns", row->function);
        }
    }
    row->median = (row->durations[(row->timed - 1) / 2] + row->durations[row->timed / 2]) / 2;
    row->worst = row->durations[row->timed - 1];
}

static void warn_of(const char *what, uint64_t count)
{
    if (count) {
        plg_hide_progress();
        plg_cli_warn("%s: %" PRIu64, what, count);
    }
}

void plg_take_census(struct plg_census *census, struct plg_log *log,
                     const struct plg_ignored *ignored)
{
    struct counter c = {.census = census};
    for (const struct plg_entry *entry; (entry = plg_log_next(log));) {
        const struct plg_slice event = plg_own_value(entry, "event");
        const uint64_t dropped = plg_dropped_before(entry);
        if (dropped) {
            c.dropped += dropped;
        } else if (plg_equal(event, plg_slice_of("exit"))) {
            *(time_exit(&c, entry) ? &c.exits : &c.strays) += 1;
        } else if (plg_equal(event, plg_slice_of("enter"))) {
            const struct open_scope scope = {span_of(entry), count_call(&c, entry, ignored)};
            struct thread *thread = thread_of(&c, entry);
            *PLG_APPEND(thread->open, thread->depth) = scope;
            c.entries++;
        } else {
            count_call(&c, entry, ignored);
        }
    }
    warn_of("scopes with no exit, counted but not timed", c.entries - c.exits);
    warn_of("exits with no entry or no duration, left out", c.strays);
    warn_of("lines that the logger dropped", c.dropped);
    for (size_t i = 0; i < census->count; i++) {
        sum_up(&census->rows[i]);
    }
    census->function_count = c.function_ids.count;
    for (uint32_t i = 0; c.threads && i < c.thread_ids.count; i++) {
        free(c.threads[i].open);
    }
    free(c.threads);
    free(c.form.text);
    plg_free_ids(&c.row_ids);
    plg_free_ids(&c.function_ids);
    plg_free_ids(&c.thread_ids);
}

void plg_free_census(struct plg_census *census)
{
    for (size_t i = 0; i < census->count; i++) {
        free(census->rows[i].function);
        free(census->rows[i].fields.text);
        free(census->rows[i].durations);
    }
    free(census->rows);
}
