/* Takes a call from its stub to its wrapper, and keeps the wrapper's books. */
#include "os/linux/shim/binding.h"
#include "os/linux/shim/callers.h"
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

/* What the shim knows about one place that calls one stub. It is worked out at the first call, and
 * never freed. */
struct paramlog_route_ {
    const struct paramlog_definition_ *definition;
    const char *from;
    struct paramlog_route_ *next;
    const struct plg_object *caller, *library;
    /* The newest object when `caller` was last found to be right. Relaxed: it is only compared. */
    const struct plg_object *_Atomic checked_at;
    atomic_bool has_warned;                  /* relaxed too */
    struct paramlog_site_ *_Atomic sites[2]; /* of the entry and of the exit */
    char place[];                            /* empty if the caller is the logger itself */
};

/* Routes and sites are published with release, and loaded with acquire. */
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

/* --- A wrapper's steps. The time that it takes to log a call is left out of the durations of the
 * calls around it. */

void paramlog_begin_call_(struct paramlog_wrapped_call_ *call)
{
    struct paramlog_route_ *route = thread.handed_over[(thread.handovers - 1) % MAX_HANDOVERS];
    atomic_signal_fence(memory_order_seq_cst); /* the slot is read before a handler can reuse it */
    thread.handovers--;
    struct paramlog_site_ *site = atomic_load_explicit(route->sites, memory_order_acquire);
    const bool is_timed = thread.inside && (!site || paramlog_is_wanted_(site, PARAMLOG_INFO));
    *call = (struct paramlog_wrapped_call_){.real = route->definition->real,
                                            .route = route,
                                            .outer = thread.inside,
                                            .paused_at = is_timed ? now_ns() : 0};
    thread.inside = route;
}

void paramlog_before_real_(struct paramlog_wrapped_call_ *call)
{
    thread.logging_ns += call->paused_at ? now_ns() - call->paused_at : 0;
    call->logging_ns = thread.logging_ns;
}

int paramlog_after_real_(struct paramlog_wrapped_call_ *call)
{
    /* A fiber may have moved to another thread, whose count means nothing here. */
    const uint64_t inner = thread.logging_ns - call->logging_ns;
    const uint64_t now = call->paused_at || inner ? now_ns() : 0;
    call->scope.start += inner < now - call->scope.start ? inner : 0;
    call->paused_at = call->paused_at ? now : 0;
    return call->scope.exit != NULL;
}

void paramlog_end_call_(const struct paramlog_wrapped_call_ *call)
{
    thread.logging_ns += call->paused_at ? now_ns() - call->paused_at : 0;
    thread.inside = call->outer;
}

/* Of threads that race here, each makes a site, and one is kept. */
static __attribute__((__noinline__)) struct paramlog_site_ *copy_site(struct paramlog_route_ *route,
                                                                      struct paramlog_site_ *model)
{
    const int saved = errno;
    struct paramlog_site_ *site = plg_shim_allocate(sizeof *site);
    errno = saved;
    if (!site) {
        return model;
    }
    *site = *model;
    site->threshold = 0;
    site->plan = site->next = NULL;
    site->function = route->definition->function->name;
    site->file = route->place;
    site->line = 0;
    atomic_store_explicit(route->sites + (model->role != PARAMLOG_ROLE_ENTER_), site,
                          memory_order_release);
    return site;
}

struct paramlog_site_ *paramlog_site_of_call_(const struct paramlog_wrapped_call_ *call,
                                              struct paramlog_site_ *model)
{
    struct paramlog_site_ *site = atomic_load_explicit(
        call->route->sites + (model->role != PARAMLOG_ROLE_ENTER_), memory_order_acquire);
    return site ? site : copy_site(call->route, model);
}
