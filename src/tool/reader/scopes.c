#include "tool/reader/scopes.h"

#include "record/keys.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdlib.h>

/* A search looks at no more than this many open scopes with one id in one process. */
#define COPIES_MAX 16
/* The library gives this span_depth to any deeper scope too. */
#define DEPTH_MAX 65535

struct plg_tracked_thread {
    uint32_t top, depth;
};

struct plg_tracked_scope {
    uint64_t identity; /* a hash of its process and span_id */
    uint32_t tag;
    uint32_t next; /* in its bucket, or among the free ones */
    uint32_t thread, depth;
    uint32_t outer, inner; /* its neighbours on that thread's stack */
    bool on_stack;
};

static uint32_t *bucket_of(const struct plg_scope_tracker *t, uint64_t identity)
{
    return &t->buckets[identity & (t->bucket_count - 1)];
}

/* Splits each bucket in two, and keeps the order of its scopes. */
static void double_buckets(struct plg_scope_tracker *t)
{
    const uint32_t half = t->bucket_count;
    t->bucket_count *= 2;
    t->buckets = plg_cli_resize(t->buckets, t->bucket_count, sizeof *t->buckets);
    for (uint32_t i = 0; i < half; i++) {
        uint32_t *ends[2] = {&t->buckets[i], &t->buckets[i + half]};
        for (uint32_t scope = t->buckets[i]; scope; scope = t->scopes.items[scope].next) {
            const bool upper = t->scopes.items[scope].identity & half;
            *ends[upper] = scope;
            ends[upper] = &t->scopes.items[scope].next;
        }
        *ends[0] = *ends[1] = 0;
    }
}

static void enter(struct plg_scope_tracker *t, uint64_t identity, uint32_t tag,
                  const struct plg_position *position)
{
    uint32_t scope = t->first_free;
    if (scope) {
        t->first_free = t->scopes.items[scope].next;
    } else {
        scope = (uint32_t)t->scopes.count;
        (void)PLG_APPEND(&t->scopes);
        if (t->scopes.count > t->bucket_count) {
            double_buckets(t);
        }
    }
    struct plg_tracked_thread *thread = &t->threads.items[position->thread];
    uint32_t *bucket = bucket_of(t, identity);
    t->scopes.items[scope] = (struct plg_tracked_scope){.identity = identity,
                                                        .tag = tag,
                                                        .next = *bucket,
                                                        .thread = position->thread,
                                                        .depth = position->depth,
                                                        .outer = thread->top,
                                                        .on_stack = true};
    t->scopes.items[thread->top].inner = scope;
    *bucket = thread->top = scope;
}

/* Returns the link to the scope that an exit ends, or NULL. Each copy of the library in a process
 * counts its own ids, so a scope of the exit's own thread is preferred to a newer one of
 * another. */
static uint32_t *find_entry(const struct plg_scope_tracker *t, uint64_t identity, uint32_t thread)
{
    uint32_t *newest = NULL, *link = bucket_of(t, identity);
    for (unsigned alike = 0; *link && alike < COPIES_MAX; link = &t->scopes.items[*link].next) {
        if (t->scopes.items[*link].identity != identity) {
            continue;
        }
        if (t->scopes.items[*link].thread == thread) {
            return link;
        }
        newest = newest ? newest : link;
        alike++;
    }
    return newest;
}

static void take_off_stack(struct plg_scope_tracker *t, uint32_t number)
{
    struct plg_tracked_scope *scope = &t->scopes.items[number];
    struct plg_tracked_thread *thread = &t->threads.items[scope->thread];
    scope->on_stack = false;
    if (thread->top == number) {
        thread->top = scope->outer;
        thread->depth = scope->depth;
    } else {
        t->scopes.items[scope->inner].outer = scope->outer;
        t->scopes.items[scope->outer].inner = scope->inner;
    }
}

static void skip_top(struct plg_scope_tracker *t, uint32_t top, struct plg_position *position)
{
    *PLG_APPEND(&t->skipped) = t->scopes.items[top].tag;
    take_off_stack(t, top);
    position->skipped = t->skipped.items;
    position->skipped_count = (uint32_t)t->skipped.count;
}

/* Returns false if the exit has no entry. */
static bool leave(struct plg_scope_tracker *t, uint64_t identity, struct plg_position *position)
{
    uint32_t *link = find_entry(t, identity, position->thread);
    if (!link) {
        return false;
    }
    const uint32_t found = *link;
    struct plg_tracked_scope *scope = &t->scopes.items[found];
    const struct plg_tracked_thread *thread = &t->threads.items[position->thread];
    position->entry = scope->tag;
    position->unwinds = scope->on_stack && scope->thread == position->thread;
    while (position->unwinds && thread->top != found) {
        skip_top(t, thread->top, position);
    }
    if (scope->on_stack) {
        take_off_stack(t, found);
    }
    *link = scope->next;
    scope->next = t->first_free;
    t->first_free = found;
    return true;
}

struct plg_position plg_track_scopes(struct plg_scope_tracker *t,
                                     const struct plg_log_record *record, uint32_t tag)
{
    if (!t->scopes.count) {
        *PLG_APPEND(&t->scopes) = (struct plg_tracked_scope){.tag = PLG_NO_ID};
        t->bucket_count = 16;
        t->buckets = plg_filled(t->bucket_count, sizeof *t->buckets, 0);
    }
    struct plg_position position = {.entry = PLG_NO_ID};
    const uint64_t process_hash = plg_hash_more(record->file_index, (uint64_t)record->pid);
    const uint64_t thread_hash = plg_hash_more(process_hash, (uint64_t)record->tid);
    position.thread = plg_id_of(&t->thread_ids, thread_hash, &position.new_thread);
    if (position.new_thread) {
        *PLG_APPEND(&t->threads) = (struct plg_tracked_thread){0};
    }
    struct plg_tracked_thread *thread = &t->threads.items[position.thread];
    position.innermost = t->scopes.items[thread->top].tag;
    position.depth = thread->depth;
    if (record->event == PLG_NO_EVENT) {
        return position;
    }
    int64_t depth, span_id;
    const bool has_depth = plg_integer_of(plg_own_value(record, PLG_KEY_SPAN_DEPTH), &depth) &&
                           depth >= 0 && depth < INT32_MAX;
    position.depth = has_depth ? (uint32_t)depth : position.depth;
    const uint64_t identity = plg_integer_of(plg_own_value(record, PLG_KEY_SPAN_ID), &span_id)
                                  ? plg_hash_more(process_hash, (uint64_t)span_id)
                                  : plg_hash_more(thread_hash, UINT64_MAX);
    t->skipped.count = 0;
    if (record->event == PLG_ENTERS_SCOPE) {
        while (has_depth && depth < DEPTH_MAX && thread->top &&
               t->scopes.items[thread->top].depth >= position.depth) {
            skip_top(t, thread->top, &position);
        }
        position.innermost = t->scopes.items[thread->top].tag;
        enter(t, identity, tag, &position);
        thread->depth = position.depth + has_depth;
    } else if (!leave(t, identity, &position)) {
        thread->depth = position.depth;
    }
    return position;
}

void plg_free_scope_tracker(struct plg_scope_tracker *t)
{
    plg_free_ids(&t->thread_ids);
    free(t->threads.items);
    free(t->scopes.items);
    free(t->buckets);
    free(t->skipped.items);
}
