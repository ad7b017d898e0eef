#include "runtime/scopes.h"

#include "capture/exit.h"
#include "os/memory.h"
#include "os/os.h"
#include "record/steps.h"
#include "runtime/at_cursor.h"
#include "runtime/state.h"

#include <paramlog.h>
#include <paramlog/detail/inline/record.h>
#include <stdatomic.h>

#define SCOPE_STACKS 4096
#define SCOPE_ENDED 0

#define SCOPE_DEPTH_MAX 0xffff /* deeper scopes have this depth too */

static uint32_t depth_at(uint32_t place)
{
    return place & SCOPE_DEPTH_MAX;
}

/* Where an open scope is on the machine's stack, which grows downwards. */
struct scope_home {
    uintptr_t frame; /* the start of its function's; 0 if the scope can outlive that */
    const void *return_address;
    const volatile uint64_t *id; /* in the scope's variable */
};
#define SCOPE_HOMES 4096 /* a deeper scope is found to be skipped only with one around it */

/* Only its thread pushes and pops. Another thread may only turn a mark into SCOPE_ENDED, and then
 * set `has_ended`; the release there pairs with the owner's acquire. Marks publish nothing, so they
 * are relaxed. A stack is never unmapped, since a scope can outlive the thread that entered it. */
struct scope_stack {
    atomic_bool has_ended;
    struct scope_home homes[SCOPE_HOMES];
    _Atomic uint32_t marks[SCOPE_DEPTH_MAX];
};

/* Number 0 is never used: it stands for none. Acquire and release pass a stack from one thread to
 * the next, and publish a new one. */
static _Atomic(struct scope_stack *) scope_stacks[SCOPE_STACKS];
static atomic_bool scope_stack_taken[SCOPE_STACKS];

static inline struct plg_thread *thread_of(const struct paramlog_cursor_ *cursor)
{
    if (__builtin_expect(cursor->opened_in && plg_is_our_cursor(cursor), 1)) {
        return cursor->thread;
    }
    struct plg_thread *self = &plg_thread;
    PARAMLOG_HIDE_(self); /* or the compiler looks that address up again and again */
    return self;
}

static uint32_t mark_of(uint64_t id)
{
    return (uint32_t)(id << 1) | 1;
}

static struct scope_stack *stack_numbered(uint32_t number)
{
    return atomic_load_explicit(scope_stacks + number, memory_order_acquire);
}

/* Its number, or 0 if stacks or memory have run out. */
static uint32_t take_scope_stack(void)
{
    for (uint32_t number = 1; number < SCOPE_STACKS; number++) {
        atomic_bool *taken = scope_stack_taken + number;
        if (atomic_load_explicit(taken, memory_order_relaxed) ||
            atomic_exchange_explicit(taken, true, memory_order_acquire)) {
            continue;
        }
        if (!stack_numbered(number)) {
            const struct plg_host_state host = plg_enter_library();
            atomic_store_explicit(scope_stacks + number, plg_map(sizeof(struct scope_stack)),
                                  memory_order_release);
            plg_leave_library(host);
        }
        if (stack_numbered(number)) {
            return number;
        }
        atomic_store_explicit(taken, false, memory_order_release);
        break;
    }
    return 0;
}

void plg_return_scope_stack(void)
{
    const uint32_t number = plg_thread.scope_stack;
    plg_thread.scope_stack = plg_thread.span_depth = 0;
    atomic_store_explicit(scope_stack_taken + number, false, memory_order_release);
}

static void pop_scopes_ended_elsewhere(struct plg_thread *self, struct scope_stack *stack)
{
    if (atomic_load_explicit(&stack->has_ended, memory_order_relaxed) &&
        atomic_exchange_explicit(&stack->has_ended, false, memory_order_acquire)) {
        uint32_t depth = 0;
        while (depth < self->span_depth &&
               atomic_load_explicit(stack->marks + depth, memory_order_relaxed) != SCOPE_ENDED) {
            depth++;
        }
        self->span_depth = depth;
    }
}

/* Scopes that a longjmp has skipped. A scope that is still open has its frame above that of a new
 * one, or shares it, unless the two are on different stacks. */

static __attribute__((no_sanitize("address", "thread"))) bool
has_lost_mark(const volatile uint64_t *id, uint32_t mark)
{
    return mark_of(*id) != mark;
}

/* Whether the scope at `depth`, whose frame is below the new one's, is gone. A line needs a page of
 * stack, so frames that are nearer than that are on one stack. Any others may be those of two
 * fibers, or of a handler, even inside the thread's own stack: a local array can be a stack. Then
 * it takes a variable that has been overwritten. Only the thread's own stack is sure to stay
 * mapped. */
static bool was_skipped(const struct scope_stack *stack, uint32_t depth, uintptr_t frame)
{
    const struct scope_home *open = stack->homes + depth;
    if (frame - open->frame < PLG_PAGE_MIN) {
        return true;
    }
    const struct plg_host_state host = plg_enter_library();
    const bool is_gone =
        plg_os_are_on_own_stack((uintptr_t)open->id, frame) &&
        has_lost_mark(open->id, atomic_load_explicit(stack->marks + depth, memory_order_relaxed));
    plg_leave_library(host);
    return is_gone;
}

/* Goes outwards while the frames rise, as far as the new one's. Usually the first is above that. */
static void pop_skipped_scopes(struct plg_thread *self, const struct scope_stack *stack,
                               struct scope_home fresh)
{
    uint32_t depth = self->span_depth < SCOPE_HOMES ? self->span_depth : SCOPE_HOMES;
    const uint32_t known = depth;
    uintptr_t lowest = 1;
    for (; depth > 0 && stack->homes[depth - 1].frame >= lowest &&
           stack->homes[depth - 1].frame < fresh.frame;
         depth--) {
        lowest = stack->homes[depth - 1].frame;
    }
    if (depth < known && was_skipped(stack, depth, fresh.frame)) {
        self->span_depth = depth;
    }
    /* The same frame may be that of the same call, which has several scopes or inlined functions.
     */
    for (; depth > 0 && fresh.frame && stack->homes[depth - 1].frame == fresh.frame; depth--) {
        const struct scope_home *open = stack->homes + depth - 1;
        if (open->return_address != fresh.return_address || open->id == fresh.id) {
            self->span_depth = depth - 1;
        }
    }
}

/* Gives the thread a stack if it needs one, and takes off that the scopes that are no longer open.
 */
static __attribute__((noinline)) struct scope_stack *tidy_stack(struct plg_thread *self,
                                                                struct scope_home home)
{
    if (!self->scope_stack && self->span_depth == 0) {
        self->scope_stack = take_scope_stack();
        plg_keep_thread_state();
    }
    struct scope_stack *stack = stack_numbered(self->scope_stack);
    if (stack) {
        pop_scopes_ended_elsewhere(self, stack);
        pop_skipped_scopes(self, stack, home);
    }
    return stack;
}

/* Whether tidy_stack would find nothing to do: the innermost scope is in a frame above this one. */
static inline bool is_tidy(const struct scope_stack *stack, uint32_t depth, uintptr_t frame)
{
    return stack && !atomic_load_explicit(&stack->has_ended, memory_order_relaxed) &&
           (depth == 0 || (depth <= SCOPE_HOMES && stack->homes[depth - 1].frame > frame));
}

/* Pushes a scope on the calling thread's stack. Returns its place: which stack, and how deep. */
PARAMLOG_ALWAYS_INLINE_ uint32_t open_scope(struct plg_thread *self, uint64_t id,
                                            struct scope_home home)
{
    struct scope_stack *stack = stack_numbered(self->scope_stack);
    if (__builtin_expect(!is_tidy(stack, self->span_depth, home.frame), 0)) {
        stack = tidy_stack(self, home);
    }
    const uint32_t depth = self->span_depth;
    if (__builtin_expect(depth < SCOPE_DEPTH_MAX, 1)) {
        if (stack) {
            atomic_store_explicit(stack->marks + depth, mark_of(id), memory_order_relaxed);
        }
        if (stack && depth < SCOPE_HOMES) {
            stack->homes[depth] = home;
        }
        self->span_depth++;
    }
    return self->scope_stack * (SCOPE_DEPTH_MAX + 1) + depth;
}

/* On any thread. */
PARAMLOG_ALWAYS_INLINE_ void close_scope(struct plg_thread *self, uint64_t id, uint32_t place)
{
    const uint32_t number = place / (SCOPE_DEPTH_MAX + 1), depth = depth_at(place);
    struct scope_stack *stack = stack_numbered(number);
    uint32_t mark = mark_of(id);
    if (__builtin_expect(number != self->scope_stack, 0)) {
        if (stack && depth < SCOPE_DEPTH_MAX &&
            atomic_compare_exchange_strong_explicit(stack->marks + depth, &mark, SCOPE_ENDED,
                                                    memory_order_relaxed, memory_order_relaxed)) {
            atomic_store_explicit(&stack->has_ended, true, memory_order_release);
        }
    } else if (depth < self->span_depth &&
               (!stack ||
                atomic_load_explicit(stack->marks + depth, memory_order_relaxed) == mark)) {
        self->span_depth = depth;
        if (depth == 0 && self->end_unwatched) {
            plg_return_scope_stack();
        }
    }
}

/* The lines that PARAMLOG_SCOPE and PARAMLOG_CALL give at entry and at exit. */

#define SPAN_ID_BLOCK 1024

/* Each thread takes a block of ids at a time. Relaxed: they only have to differ. */
static uint64_t next_span_id(struct plg_thread *self)
{
    static _Atomic uint64_t ids_taken;
    if (__builtin_expect(self->span_id % SPAN_ID_BLOCK == 0, 0)) {
        self->span_id = atomic_fetch_add_explicit(&ids_taken, SPAN_ID_BLOCK, memory_order_relaxed);
    }
    return ++self->span_id;
}

/* A duration runs from the end of the entry's record to the start of the exit's. At the cursor,
 * each reads the counter just then, so a short scope needs no other clock. The counter's rate is
 * known to about 1 in 1,000 at worst, and only for the length of a cursor's time. A longer scope
 * ends by the steady clock, and starts at what that would have shown. */

static inline uint64_t ns_in_ticks(const struct paramlog_cursor_ *cursor, uint64_t ticks)
{
    return ticks * cursor->steady_rate >> 32;
}

static inline uint64_t duration_of(const struct paramlog_scope_ *scope,
                                   const struct paramlog_cursor_ *cursor, uint64_t now_tick)
{
    const uint64_t ticks = now_tick - scope->start_tick;
    uint64_t ns = ns_in_ticks(cursor, ticks);
    if (__builtin_expect(!scope->start_tick || ticks >= cursor->ticks, 0)) {
        const uint64_t now = plg_os_steady_ns();
        ns = now > scope->start ? now - scope->start : 0;
    }
    return scope->paused < ns ? ns - scope->paused : ns;
}

/* Does what the first PLG_SPAN_VALUES steps of a scope's plan would. */
static inline unsigned char *put_span(const struct paramlog_cursor_ *cursor,
                                      const struct paramlog_scope_ *scope)
{
    const uint32_t depth = depth_at(scope->depth);
    unsigned char *out = cursor->at + PARAMLOG_HEAD_SIZE_;
    return paramlog_put_bytes_(paramlog_put_bytes_(out, &scope->id, sizeof scope->id), &depth,
                               sizeof depth);
}

/* This and the next are false if the line has to start again in paramlog_write_. `all` has the
 * site's values at their places in the plan. */
PARAMLOG_ALWAYS_INLINE_ bool enter_at_cursor(struct paramlog_cursor_ *cursor,
                                             struct paramlog_scope_ *scope,
                                             const struct paramlog_site_ *site,
                                             const void *const *all)
{
    const struct plg_plan *plan = plg_plan_if_made(site);
    uint64_t header, ticks;
    if (__builtin_expect(!plan, 0) || !paramlog_claim_(cursor, site, &plan->ticket, PARAMLOG_INFO,
                                                       plg_stack_position(), &header)) {
        return false;
    }
    paramlog_put_head_(cursor->at, header, cursor->first_tick); /* its time comes later */
    unsigned char *end =
        plg_capture_at_cursor(cursor, plan->steps + PLG_SPAN_VALUES, all, put_span(cursor, scope));
    if (!paramlog_stamp_(cursor, header, &ticks)) {
        return false;
    }
    scope->start_tick = ticks;
    scope->start = cursor->first_steady_ns + ns_in_ticks(cursor, ticks - cursor->first_tick);
    return paramlog_commit_(cursor, end);
}

/* For an exit that has no outputs. `values` are those of paramlog_exit_. */
PARAMLOG_ALWAYS_INLINE_ bool exit_at_cursor(struct paramlog_cursor_ *cursor,
                                            const struct paramlog_scope_ *scope,
                                            const void *const *values)
{
    const struct plg_plan *plan = plg_plan_if_made(scope->exit);
    uint64_t header, ticks;
    if (__builtin_expect(!plan, 0) ||
        !paramlog_claim_(cursor, scope->exit, &plan->ticket, PARAMLOG_INFO, plg_stack_position(),
                         &header) ||
        !paramlog_stamp_(cursor, header, &ticks)) {
        return false;
    }
    const uint64_t duration = duration_of(scope, cursor, ticks);
    unsigned char *end = put_span(cursor, scope);
    if (scope->exit->count) {
        const void *const all[] = {[PLG_SPAN_VALUES] = *values, &duration};
        end = plg_capture_at_cursor(cursor, plan->steps + PLG_SPAN_VALUES, all, end);
    } else {
        end = paramlog_put_bytes_(end, &duration, sizeof duration);
    }
    return paramlog_commit_(cursor, end);
}

__attribute__((noinline)) void
paramlog_open_scope_(void *frame, void *return_address, struct paramlog_scope_ *scope,
                     struct paramlog_site_ *site, struct paramlog_site_ *exit_site,
                     const struct paramlog_ref_ *refs, const void *const *values)
{
    /* A coroutine's variable is not in the frame, which ends whenever the coroutine is suspended.
     */
    const bool is_in_frame = (uintptr_t)__builtin_frame_address(0) < (uintptr_t)scope &&
                             (uintptr_t)scope < (uintptr_t)frame;
    const struct scope_home home = {is_in_frame ? (uintptr_t)frame : 0, return_address, &scope->id};
    scope->exit = exit_site;
    struct paramlog_cursor_ *cursor = paramlog_own_cursor_();
    struct plg_thread *self = thread_of(cursor);
    scope->id = next_span_id(self);
    scope->depth = open_scope(self, scope->id, home);           /* its whole place, for the exit */
    const void *all[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_]; /* too long to clear each time */
    const size_t count = site->count && refs->framed ? 1 : site->count;
    for (size_t i = 0; i < count; i++) {
        all[PLG_SPAN_VALUES + i] = values[i];
        PARAMLOG_HIDE_(values); /* or this becomes a block copy, which is slow to start */
    }
    if (__builtin_expect(!enter_at_cursor(cursor, scope, site, all), 0)) {
        const uint32_t depth = depth_at(scope->depth);
        all[0] = &scope->id;
        all[1] = &depth;
        paramlog_write_(site, PARAMLOG_INFO, refs, all);
        scope->start_tick = 0;
        scope->start = plg_os_steady_ns();
    }
}

__attribute__((noinline)) void paramlog_exit_(const struct paramlog_scope_ *scope,
                                              const struct paramlog_ref_ *refs,
                                              const void *const *values)
{
    struct paramlog_cursor_ *cursor = paramlog_own_cursor_();
    if (__builtin_expect(!scope->output_count && exit_at_cursor(cursor, scope, values), 1)) {
        close_scope(thread_of(cursor), scope->id, scope->depth);
        return;
    }
    const uint64_t duration =
        duration_of(scope, cursor, scope->start_tick ? paramlog_ticks_(false) : 0);
    close_scope(thread_of(cursor), scope->id, scope->depth);
    plg_write_exit(scope, depth_at(scope->depth), duration, refs, values);
}
