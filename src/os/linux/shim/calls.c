/* Takes a call from its stub to its wrapper, and keeps the wrapper's books. */
#include "os/linux/shim/binding.h"
#include "os/linux/shim/callers.h"
#include "os/linux/shim/objects.h"
#include "os/linux/shim/stubs.h"
#include "os/linux/shim/watch.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define BUCKET_BITS 12
/* How many signal handlers may interrupt each other, each between a stub and its wrapper. */
#define MAX_HANDOVERS 16

/* Only the loader calls into binding.c, so without this the linker would leave it in the archive.
 */
__attribute__((used)) static void (*const keeps_binding_linked)(void) = plg_start_binding;

/* The site of an entry or an exit. A route has several of each if a rule lets one argument decide
 * the type of another. */
struct line {
    struct line *next;
    struct paramlog_site_ site;
    struct paramlog_ref_ *refs;            /* of the inputs, side by side */
    const struct paramlog_ref_ *sources[]; /* of the inputs, and then of the outputs */
};

/* What the shim knows about one place that calls one stub. It is worked out at the first call, and
 * never freed. */
struct paramlog_route_ {
    const struct paramlog_definition_ *definition;
    const char *from;
    struct paramlog_route_ *next;
    const struct plg_object *caller, *library;
    /* The newest object when `caller` was last found to be right. Relaxed: it is only compared. */
    const struct plg_object *_Atomic checked_at;
    atomic_bool has_warned; /* relaxed too */
    struct line *_Atomic entries, *_Atomic exits;
    /* Says whether lines are wanted, and writes none. */
    struct paramlog_site_ *_Atomic probe;
    char place[]; /* empty if the caller is the logger itself */
};

/* Routes and lines are published with release, and loaded with acquire. */
static struct paramlog_route_ *_Atomic buckets[1 << BUCKET_BITS];

/* The shim is loaded with the program, so this takes no call to reach. */
static _Thread_local __attribute__((__tls_model__("initial-exec"))) struct {
    const struct paramlog_route_ *inside; /* the innermost call */
    uint64_t logging_ns;                  /* spent on calls that were inside others */
    unsigned handovers;
    struct paramlog_route_ *handed_over[MAX_HANDOVERS]; /* from a stub to its wrapper */
} thread;

/* The linker defines these. */
extern __attribute__((__visibility__("hidden"))) const char __start_paramlog_wrappers[],
    __stop_paramlog_wrappers[], __ehdr_start[], _end[];

static bool is_between(const char *address, const char *start, const char *end)
{
    return (uintptr_t)address >= (uintptr_t)start && (uintptr_t)address < (uintptr_t)end;
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* --- Routes. */

static struct paramlog_route_ *_Atomic *bucket_of(const struct paramlog_definition_ *definition,
                                                  const char *from)
{
    const uint64_t mixed =
        ((uint64_t)(uintptr_t)from ^ (uintptr_t)definition) * 0x9e3779b97f4a7c15U;
    return buckets + (mixed >> (64 - BUCKET_BITS));
}

/* The newest, whose caller may have been unloaded since. */
static struct paramlog_route_ *find_route(const struct paramlog_definition_ *definition,
                                          const char *from)
{
    struct paramlog_route_ *route =
        atomic_load_explicit(bucket_of(definition, from), memory_order_acquire);
    while (route && (route->from != from || route->definition != definition)) {
        route = route->next;
    }
    return route;
}

/* Logging the logger's own calls, of write for instance, would never end. */
static bool is_logger(const struct plg_object *object)
{
    static const char name[] = "libparamlog.so";
    const char *slash = object ? strrchr(object->path, '/') : NULL;
    return slash && strncmp(slash + 1, name, sizeof name - 1) == 0;
}

/* Threads may race to do this, to no harm: relaxed. */
static void prepare_to_log(void)
{
    static atomic_bool prepared;
    if (!atomic_load_explicit(&prepared, memory_order_relaxed)) {
        plg_report_first_call();
        paramlog_set_default("pointers", "check");
        atomic_store_explicit(&prepared, true, memory_order_relaxed);
    }
}

/* NULL if memory has run out. */
static struct paramlog_route_ *add_route(const struct paramlog_definition_ *definition,
                                         const char *from, const struct plg_object *caller)
{
    char place[PLG_PLACE_SIZE] = "";
    if (!is_logger(caller)) {
        prepare_to_log();
        plg_name_place(place, caller, (uintptr_t)from);
    }
    struct paramlog_route_ *route = plg_shim_allocate(sizeof *route + strlen(place) + 1);
    if (route) {
        *route = (struct paramlog_route_){.definition = definition,
                                          .from = from,
                                          .caller = caller,
                                          .library = plg_object_at((uintptr_t)definition->real)};
        memcpy(route->place, place, strlen(place) + 1);
        while (!atomic_compare_exchange_weak_explicit(bucket_of(definition, from), &route->next,
                                                      route, memory_order_acq_rel,
                                                      memory_order_acquire)) {
        }
    } else if (*place) {
        PARAMLOG_MSG(PARAMLOG_WARN, "a call is not logged: memory has run out",
                     PARAMLOG_NAMED("function", definition->function->name));
    }
    return route;
}

/* This is needed at a place's first call, and again when an object has been loaded. */
static __attribute__((__noinline__)) struct paramlog_route_ *
check_route(struct paramlog_route_ *route, const struct paramlog_definition_ *definition,
            const char *from)
{
    const struct plg_object *newest = plg_newest_object(), *caller = plg_object_at((uintptr_t)from);
    if (!route || route->caller != caller) {
        const uint64_t start = now_ns();
        const int saved = errno;
        int cancellation;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
        route = add_route(definition, from, caller);
        pthread_setcancelstate(cancellation, NULL);
        errno = saved;
        thread.logging_ns += now_ns() - start;
    }
    if (route) {
        atomic_store_explicit(&route->checked_at, newest, memory_order_relaxed);
    }
    return route;
}

/* A dispatcher, as cuDNN and MKL have, passes a call on to another library's function of the same
 * name. That is still one call. */
static bool is_passed_on(const struct paramlog_route_ *route)
{
    const struct paramlog_route_ *outer = thread.inside;
    return outer && outer->definition->function == route->definition->function &&
           outer->library == route->caller && outer->library != route->library;
}

static __attribute__((__noinline__)) void warn_of_version(struct paramlog_route_ *route)
{
    if (!atomic_exchange_explicit(&route->has_warned, true, memory_order_relaxed)) {
        PARAMLOG_MSG(PARAMLOG_WARN,
                     "calls are not logged: they go to another version than the header's",
                     PARAMLOG_NAMED("function", route->definition->function->name),
                     PARAMLOG_NAMED("from", (const char *)route->place));
    }
}

paramlog_code_ plg_route_call(const struct paramlog_definition_ *definition,
                              const char *return_address)
{
    /* A tail call leaves a wrapper's return address. Its caller is the function that it is in. */
    const bool is_tail_call = thread.inside && is_between(return_address, __start_paramlog_wrappers,
                                                          __stop_paramlog_wrappers);
    const char *from = is_tail_call ? (const char *)(uintptr_t)thread.inside->definition->real
                                    : return_address - 1;
    if (is_between(from, __ehdr_start, _end) || !definition->function->wrapper) {
        return definition->real;
    }
    struct paramlog_route_ *route = find_route(definition, from);
    if (!route ||
        atomic_load_explicit(&route->checked_at, memory_order_relaxed) != plg_newest_object()) {
        route = check_route(route, definition, from);
    }
    if (!route || !*route->place || is_passed_on(route)) {
        return definition->real;
    }
    if (definition->is_other_version) {
        warn_of_version(route);
        return definition->real;
    }
    const unsigned slot = thread.handovers++ % MAX_HANDOVERS;
    atomic_signal_fence(memory_order_seq_cst); /* a handler takes the next slot */
    thread.handed_over[slot] = route;
    return definition->function->wrapper;
}

/* --- Sites. Of threads that race to make one, each may keep its own. NULL means that memory has
 * run out. */

static void *allocate(size_t size)
{
    const int saved = errno;
    void *memory = plg_shim_allocate(size);
    errno = saved;
    return memory;
}

static struct paramlog_site_ site_of(const struct paramlog_wrapped_call_ *call)
{
    struct paramlog_site_ site = *call->model;
    site.function = call->route->definition->function->name;
    site.file = call->route->place;
    site.line = 0;
    return site;
}

static __attribute__((__noinline__)) struct paramlog_site_ *
add_probe(const struct paramlog_wrapped_call_ *call)
{
    struct paramlog_site_ *probe = allocate(sizeof *probe);
    if (probe) {
        *probe = site_of(call);
        atomic_store_explicit(&call->route->probe, probe, memory_order_release);
    }
    return probe;
}

static char *put_text(char *out, const char *text, size_t length)
{
    return (char *)memcpy(out, text, length) + length;
}

/* The same text as PARAMLOG_EXIT_SITE_ makes. */
static const char *exit_text(bool has_result, const char *keys, size_t count)
{
    static const char result[] = "result,", before[] = "()()()()()()(,,", after[] = "),";
    char *text = allocate(sizeof result + strlen(keys) + count * (sizeof before + sizeof after));
    char *out = text && has_result ? put_text(text, result, strlen(result)) : text;
    for (; out && count > 0; count--) {
        const size_t length = strcspn(keys, ",");
        out = put_text(put_text(out, before, strlen(before)), keys, length);
        out = put_text(out, after, strlen(after));
        keys += length + (keys[length] == ',');
    }
    return text;
}

static const struct paramlog_ref_ *source_of(const struct paramlog_wrapped_call_ *call, size_t i)
{
    return i < call->input_count ? call->refs[i] : call->scope.outputs[i - call->input_count].ref;
}

static struct line *_Atomic *lines_of(const struct paramlog_wrapped_call_ *call,
                                      enum paramlog_role_ role)
{
    return role == PARAMLOG_ROLE_EXIT_ ? &call->route->exits : &call->route->entries;
}

static __attribute__((__noinline__)) struct line *
add_line(const struct paramlog_wrapped_call_ *call, enum paramlog_role_ role)
{
    const size_t count = call->input_count + call->scope.output_count;
    const struct paramlog_wrapped_ *function = call->route->definition->function;
    struct line *line = allocate(sizeof *line + count * sizeof(void *));
    struct paramlog_ref_ *refs = allocate((call->input_count + 1) * sizeof *refs);
    const char *expanded =
        role == PARAMLOG_ROLE_EXIT_
            ? exit_text(call->input_count > 0, function->output_keys, call->scope.output_count)
            : "";
    if (!line || !refs || !expanded) {
        return NULL;
    }
    *line = (struct line){.site = site_of(call), .refs = refs};
    line->site.role = (uint8_t)role;
    line->site.count = (uint8_t)count;
    line->site.written = role == PARAMLOG_ROLE_EXIT_ ? "" : function->input_keys;
    line->site.expanded = expanded;
    for (size_t i = 0; i < count; i++) {
        line->sources[i] = source_of(call, i);
    }
    for (size_t i = 0; i < call->input_count; i++) {
        refs[i] = *call->refs[i];
        refs[i].framed = 0; /* each value is a frame of its own */
    }
    while (!atomic_compare_exchange_weak_explicit(lines_of(call, role), &line->next, line,
                                                  memory_order_acq_rel, memory_order_acquire)) {
    }
    return line;
}

/* Returns whether the line was made for values of the types that the call has now. */
static inline bool fits(const struct line *line, const struct paramlog_wrapped_call_ *call)
{
    const size_t inputs = call->input_count, outputs = call->scope.output_count;
    if (line->site.count != inputs + outputs) {
        return false;
    }
    for (size_t i = 0; i < inputs; i++) {
        if (line->sources[i] != call->refs[i]) {
            return false;
        }
    }
    for (size_t i = 0; i < outputs; i++) {
        if (line->sources[inputs + i] != call->scope.outputs[i].ref) {
            return false;
        }
    }
    return true;
}

static inline struct line *line_for(const struct paramlog_wrapped_call_ *call,
                                    enum paramlog_role_ role)
{
    struct line *line = atomic_load_explicit(lines_of(call, role), memory_order_acquire);
    while (line && !fits(line, call)) {
        line = line->next;
    }
    return line ? line : add_line(call, role);
}

/* --- A wrapper's steps. The time that it takes to log a call is left out of the durations of the
 * calls around it. */

int paramlog_begin_call_(struct paramlog_wrapped_call_ *call, const struct paramlog_site_ *model,
                         const struct paramlog_ref_ **refs, const void **values,
                         union paramlog_input_room_ *rooms, struct paramlog_output_ *outputs)
{
    struct paramlog_route_ *route = thread.handed_over[(thread.handovers - 1) % MAX_HANDOVERS];
    atomic_signal_fence(memory_order_seq_cst); /* the slot is read before a handler can reuse it */
    thread.handovers--;
    call->model = model;
    call->refs = refs;
    call->values = values;
    call->rooms = rooms;
    call->input_count = 0;
    call->scope = (struct paramlog_scope_){.outputs = outputs};
    call->real = route->definition->real;
    call->route = route;
    call->outer = thread.inside;
    thread.inside = route;
    struct paramlog_site_ *probe = atomic_load_explicit(&route->probe, memory_order_acquire);
    probe = probe ? probe : add_probe(call);
    const bool is_wanted = probe && paramlog_is_wanted_(probe, PARAMLOG_INFO);
    call->paused_at = is_wanted && call->outer ? now_ns() : 0;
    return is_wanted;
}

void paramlog_log_entry_(void *frame, void *return_address, struct paramlog_wrapped_call_ *call)
{
    struct line *line = line_for(call, PARAMLOG_ROLE_ENTER_);
    if (line && paramlog_is_wanted_(&line->site, PARAMLOG_INFO)) {
        /* The exit's site is not known yet, so this one stands in for it. */
        paramlog_open_scope_(frame, return_address, &call->scope, &line->site, &line->site,
                             line->refs, call->values);
        thread.logging_ns += call->paused_at ? now_ns() - call->paused_at : 0;
    }
    call->input_count = 0;
    call->logging_ns = thread.logging_ns;
}

int paramlog_end_call_(struct paramlog_wrapped_call_ *call)
{
    thread.inside = call->outer;
    return call->scope.exit != NULL;
}

void paramlog_log_exit_(struct paramlog_wrapped_call_ *call)
{
    /* A fiber may have moved to another thread, whose total means nothing here. */
    call->scope.paused = thread.logging_ns - call->logging_ns;
    const uint64_t now = call->paused_at ? now_ns() : 0;
    struct line *line = line_for(call, PARAMLOG_ROLE_EXIT_);
    if (line) {
        call->scope.exit = &line->site;
        paramlog_exit_(&call->scope, line->refs, call->values);
    }
    thread.logging_ns += call->paused_at ? now_ns() - now : 0;
}
