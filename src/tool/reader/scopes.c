#include "tool/reader/scopes.h"

#include "record/keys.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdlib.h>

struct plg_tracked_thread {
    uint32_t top, depth;
};

struct plg_tracked_scope {
    uint64_t identity; /* a hash of its thread and span_id */
    uint32_t tag;
    uint32_t next;  /* in its bucket, or among the free ones */
    uint32_t outer; /* on its thread's stack */
    bool on_stack;
};

static uint32_t *bucket_of(const struct plg_scope_tracker *t, uint64_t identity)
{
    return &t->buckets[identity & (t->bucket_count - 1)];
}

/* Each bucket splits in two, which keep its order. */
static void double_buckets(struct plg_scope_tracker *t)
{
    const uint32_t half = t->bucket_count;
    t->bucket_count *= 2;
    t->buckets = plg_cli_resize(t->buckets, t->bucket_count, sizeof *t->buckets);
    for (uint32_t i = 0; i < half; i++) {
        uint32_t *ends[2] = {&t->buckets[i], &t->buckets[i + half]};
        for (uint32_t scope = t->buckets[i]; scope; scope = t->scopes[scope].next) {
            const bool upper = t->scopes[scope].identity & half;
            *ends[upper] = scope;
            ends[upper] = &t->scopes[scope].next;
        }
        *ends[0] = *ends[1] = 0;
    }
}

static void enter(struct plg_scope_tracker *t, struct plg_tracked_thread *thread, uint64_t identity,
                  uint32_t tag)
{
    uint32_t scope = t->first_free;
    if (scope) {
        t->first_free = t->scopes[scope].next;
    } else {
        scope = t->scope_count++;
        t->scopes = plg_grow(t->scopes, scope, sizeof *t->scopes);
        if (t->scope_count > t->bucket_count) {
            double_buckets(t);
        }
    }
    uint32_t *bucket = bucket_of(t, identity);
    t->scopes[scope] = (struct plg_tracked_scope){identity, tag, *bucket, thread->top, true};
    *bucket = thread->top = scope;
}

static void leave(struct plg_scope_tracker *t, struct plg_tracked_thread *thread, uint64_t identity,
                  struct plg_position *position)
{
    uint32_t *link = bucket_of(t, identity);
    while (*link && t->scopes[*link].identity != identity) {
        link = &t->scopes[*link].next;
    }
    const uint32_t found = *link;
    if (!found) {
        return;
    }
    struct plg_tracked_scope *scope = &t->scopes[found];
    position->entry = scope->tag;
    position->unwinds = scope->on_stack;
    while (scope->on_stack) {
        position->skipped += thread->top != found;
        t->scopes[thread->top].on_stack = false;
        thread->top = t->scopes[thread->top].outer;
    }
    *link = scope->next;
    scope->next = t->first_free;
    t->first_free = found;
}

struct plg_position plg_track_scopes(struct plg_scope_tracker *t,
                                     const struct plg_log_record *record, uint32_t tag)
{
    if (!t->scopes) {
        *PLG_APPEND(t->scopes, t->scope_count) = (struct plg_tracked_scope){.tag = PLG_NO_ID};
        t->bucket_count = 16;
        t->buckets = plg_filled(t->bucket_count, sizeof *t->buckets, 0);
    }
    struct plg_position position = {.entry = PLG_NO_ID};
    const uint64_t thread_hash = plg_hash_more(
        plg_hash_more(record->file_index, (uint64_t)record->pid), (uint64_t)record->tid);
    position.thread = plg_id_of(&t->thread_ids, thread_hash, &position.new_thread);
    if (position.new_thread || !t->threads) {
        t->threads = plg_grow(t->threads, position.thread, sizeof *t->threads);
        t->threads[position.thread] = (struct plg_tracked_thread){0};
    }
    struct plg_tracked_thread *thread = &t->threads[position.thread];
    position.innermost = t->scopes[thread->top].tag;
    position.depth = thread->depth;
    if (record->event == PLG_NO_EVENT) {
        return position;
    }
    int64_t depth, span_id;
    if (plg_integer_of(plg_own_value(record, PLG_KEY_SPAN_DEPTH), &depth) && depth >= 0 &&
        depth < INT32_MAX) {
        position.depth = (uint32_t)depth;
        thread->depth = position.depth + (record->event == PLG_ENTERS_SCOPE);
    }
    const bool numbered = plg_integer_of(plg_own_value(record, PLG_KEY_SPAN_ID), &span_id);
    const uint64_t identity = plg_hash_more(thread_hash, numbered ? (uint64_t)span_id : UINT64_MAX);
    if (record->event == PLG_ENTERS_SCOPE) {
        enter(t, thread, identity, tag);
    } else {
        leave(t, thread, identity, &position);
    }
    return position;
}

void plg_free_scope_tracker(struct plg_scope_tracker *t)
{
    plg_free_ids(&t->thread_ids);
    free(t->threads);
    free(t->scopes);
    free(t->buckets);
}
