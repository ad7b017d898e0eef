#include "runtime/scopes.h"

#include "capture/exit.h"
#include "os/memory.h"
#include "os/os.h"
#include "record/steps.h"
#include "runtime/state.h"

#include <paramlog.h>
#include <paramlog/detail/inline/choice.h>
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

static inline struct plg_thread *this_thread(void)
{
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

/* Pushes a scope on the calling thread's stack. Returns its place: which stack, and how deep. */
static uint32_t open_scope(struct plg_thread *self, uint64_t id, struct scope_home home)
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
    const uint32_t depth = self->span_depth;
    if (depth < SCOPE_DEPTH_MAX) {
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
static void close_scope(uint64_t id, uint32_t place)
{
    struct plg_thread *self = this_thread();
    const uint32_t number = place / (SCOPE_DEPTH_MAX + 1), depth = depth_at(place);
    struct scope_stack *stack = stack_numbered(number);
    uint32_t mark = mark_of(id);
    if (number != self->scope_stack) {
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
    if (self->span_id % SPAN_ID_BLOCK == 0) {
        self->span_id = atomic_fetch_add_explicit(&ids_taken, SPAN_ID_BLOCK, memory_order_relaxed);
    }
    return ++self->span_id;
}

void paramlog_open_scope_(void *frame, void *return_address, struct paramlog_scope_ *scope,
                          struct paramlog_site_ *site, struct paramlog_site_ *exit_site,
                          const struct paramlog_ref_ *refs, const void *const *values)
{
    /* A coroutine's variable is not in the frame, which ends whenever the coroutine is suspended.
     */
    const bool is_in_frame = (uintptr_t)__builtin_frame_address(0) < (uintptr_t)scope &&
                             (uintptr_t)scope < (uintptr_t)frame;
    const struct scope_home home = {is_in_frame ? (uintptr_t)frame : 0, return_address, &scope->id};
    scope->exit = exit_site;
    struct plg_thread *self = this_thread();
    scope->id = next_span_id(self);
    scope->depth = open_scope(self, scope->id, home); /* its whole place, for the exit */
    const uint32_t depth = depth_at(scope->depth);
    const void *all[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_]; /* too long to clear each time */
    all[0] = &scope->id;
    all[1] = &depth;
    const size_t count = site->count && refs->framed ? 1 : site->count;
    memcpy(all + PLG_SPAN_VALUES, values, count * sizeof *values);
    paramlog_write_(site, PARAMLOG_INFO, refs, all);
    scope->start = plg_os_steady_ns();
}

void paramlog_exit_(const struct paramlog_scope_ *scope, const struct paramlog_ref_ *refs,
                    const void *const *values)
{
    const uint64_t duration = plg_os_steady_ns() - scope->start;
    close_scope(scope->id, scope->depth);
    plg_write_exit(scope, depth_at(scope->depth), duration, refs, values);
}
