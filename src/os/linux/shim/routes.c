/* A route is what the shim knows about one place that calls one stub: the real function, and the
 * two sites whose lines name that place. It is worked out at the first call, and never freed. */
#include "os/linux/shim/binding.h"
#include "os/linux/shim/loader.h"
#include "os/linux/shim/objects.h"
#include "os/linux/shim/place.h"
#include "os/linux/shim/watch.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define BUCKET_BITS 12
#define CHUNK_SIZE ((size_t)64 << 10)
/* How many signal handlers may interrupt each other, each between a stub and its wrapper. */
#define MAX_HANDOVERS 16
#define STATUS_OF_LOOKUP_ERROR 127

struct paramlog_route_ {
    const struct paramlog_entry_ *entry;
    const char *from;
    struct paramlog_route_ *next;
    atomic_uint epoch; /* in which it was last found to be right; see loader.h */
    bool logs;
    paramlog_code_ real;
    struct paramlog_site_ *_Atomic sites[2]; /* of the entry and of the exit */
    char place[];
};

/* Routes and sites are published with release, and loaded with acquire. */
static struct paramlog_route_ *_Atomic buckets[1 << BUCKET_BITS];

/* The shim is loaded with the program, so this takes no call to reach. */
static _Thread_local __attribute__((__tls_model__("initial-exec"))) struct {
    const char *inside; /* the innermost real function */
    unsigned handovers;
    struct paramlog_route_ *handed_over[MAX_HANDOVERS]; /* from a stub to its wrapper */
} thread;

/* The linker defines these. */
extern __attribute__((__visibility__("hidden"))) const char __start_paramlog_wrappers[],
    __stop_paramlog_wrappers[];

/* Zeroed memory, or NULL. It takes no lock, and does not use the program's allocator. */
static void *allocate(size_t size)
{
    static struct chunk {
        atomic_size_t used; /* relaxed: it only hands out room */
        uintptr_t words[];
    } * _Atomic latest; /* release pairs with acquire */
    const size_t count = (size + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);
    for (struct chunk *chunk = atomic_load_explicit(&latest, memory_order_acquire);;) {
        const size_t at =
            chunk ? atomic_fetch_add_explicit(&chunk->used, count, memory_order_relaxed) : 0;
        if (chunk && at + count < CHUNK_SIZE / sizeof(uintptr_t)) {
            return chunk->words + at;
        }
        chunk = mmap(NULL, CHUNK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED) {
            return NULL;
        }
        atomic_store_explicit(&latest, chunk, memory_order_release);
    }
}

static struct paramlog_route_ *_Atomic *bucket_of(const struct paramlog_entry_ *entry,
                                                  const char *from)
{
    const uint64_t mixed = ((uint64_t)(uintptr_t)from ^ (uintptr_t)entry) * 0x9e3779b97f4a7c15U;
    return buckets + (mixed >> (64 - BUCKET_BITS));
}

/* The newest, which may be of an earlier epoch. */
static struct paramlog_route_ *find_route(const struct paramlog_entry_ *entry, const char *from)
{
    struct paramlog_route_ *route =
        atomic_load_explicit(bucket_of(entry, from), memory_order_acquire);
    while (route && (route->from != from || route->entry != entry)) {
        route = route->next;
    }
    return route;
}

static struct paramlog_route_ *add_route(const struct paramlog_entry_ *entry, const char *from,
                                         paramlog_code_ real, bool logs, const char *place,
                                         unsigned epoch)
{
    const size_t length = strlen(place);
    struct paramlog_route_ *route = allocate(sizeof *route + length + 1);
    if (route) {
        *route = (struct paramlog_route_){entry, from, NULL, epoch, logs, real, {NULL, NULL}};
        memcpy(route->place, place, length + 1);
        while (!atomic_compare_exchange_weak_explicit(bucket_of(entry, from), &route->next, route,
                                                      memory_order_acq_rel, memory_order_acquire)) {
        }
    }
    return route;
}

static paramlog_code_ follow(struct paramlog_route_ *route)
{
    if (!route->logs) {
        return route->real;
    }
    const unsigned slot = thread.handovers++ % MAX_HANDOVERS;
    atomic_signal_fence(memory_order_seq_cst); /* a handler takes the next slot */
    thread.handed_over[slot] = route;
    return route->entry->function->wrapper;
}

/* The loader would have ended the program likewise. */
static _Noreturn void die_undefined(const char *symbol)
{
    static char before[] = "paramlog run: the program called ";
    static char after[] = ", which no loaded library defines\n";
    const struct iovec parts[] = {{before, sizeof before - 1},
                                  {(void *)(uintptr_t)symbol, strlen(symbol)},
                                  {after, sizeof after - 1}};
    paramlog_flush();
    (void)!writev(STDERR_FILENO, parts, sizeof parts / sizeof *parts);
    _exit(STATUS_OF_LOOKUP_ERROR);
}

/* Threads may race to do this, to no harm: relaxed. */
static void prepare_to_log(void)
{
    static atomic_bool prepared;
    if (!atomic_load_explicit(&prepared, memory_order_relaxed)) {
        plg_report_first_call();
        paramlog_set_default("pointers", "check");
        paramlog_set_default("mode", "sync");
        atomic_store_explicit(&prepared, true, memory_order_relaxed);
    }
}

/* Logging the logger's own calls, of write for instance, would never end. */
static bool is_logger(const struct plg_object *object)
{
    static const char name[] = "libparamlog.so";
    const char *slash = object->path ? strrchr(object->path, '/') : NULL;
    return slash && strncmp(slash + 1, name, sizeof name - 1) == 0;
}

/* `from` is inside the calling instruction; or for a tail call, the start of the function. */
static paramlog_code_ work_out_route(const struct paramlog_entry_ *entry, const char *from)
{
    const unsigned epoch =
        atomic_load_explicit(&plg_loader_epoch, memory_order_relaxed) - plg_is_unloading();
    struct paramlog_wrapped_ *function = entry->function;
    struct plg_object caller;
    plg_find_object((uintptr_t)from, &caller);
    const struct plg_binding binding =
        entry->real ? (struct plg_binding){entry->real, entry->is_old != 0, false}
                    : plg_bind(function->symbol, caller.is_shim ? NULL : &caller);
    if (caller.is_shim && binding.real) {
        return binding.real;
    }
    const struct paramlog_entry_ *pinned =
        binding.contested ? plg_pin_references(function, &caller) : NULL;
    if (pinned) {
        return work_out_route(pinned, from);
    }
    if (!binding.real) {
        die_undefined(function->symbol);
    }

    char place[PLG_PLACE_SIZE] = "";
    if (!is_logger(&caller)) {
        prepare_to_log();
        plg_name_place(place, &caller, (uintptr_t)from);
    }
    const bool logs = *place && !binding.is_old;
    struct paramlog_route_ *route = find_route(entry, from);
    if (route && route->real == binding.real && route->logs == logs &&
        plg_same_name(route->place, place)) {
        atomic_store_explicit(&route->epoch, epoch, memory_order_relaxed);
        return follow(route);
    }
    route = add_route(entry, from, binding.real, logs, place, epoch);
    if (*place && (!route || binding.is_old)) {
        PARAMLOG_MSG(PARAMLOG_WARN,
                     route ? "calls are not logged: they go to an older version than the header's"
                           : "a call is not logged: memory has run out",
                     PARAMLOG_NAMED("function", function->name),
                     PARAMLOG_NAMED("from", (const char *)place));
    }
    return route ? follow(route) : binding.real;
}

static __attribute__((__noinline__)) paramlog_code_
choose_slowly(const struct paramlog_entry_ *entry, const char *from)
{
    const int saved = errno;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const paramlog_code_ code = work_out_route(entry, from);
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
    return code;
}

paramlog_code_ paramlog_choose_(const struct paramlog_entry_ *entry, const char *return_address,
                                void *const *arguments)
{
    (void)arguments;
    const bool is_tail_call = (uintptr_t)return_address >= (uintptr_t)__start_paramlog_wrappers &&
                              (uintptr_t)return_address < (uintptr_t)__stop_paramlog_wrappers;
    const char *from = is_tail_call ? thread.inside : return_address - 1;
    struct paramlog_route_ *route = find_route(entry, from);
    return route && atomic_load_explicit(&route->epoch, memory_order_relaxed) ==
                        atomic_load_explicit(&plg_loader_epoch, memory_order_relaxed)
               ? follow(route)
               : choose_slowly(entry, from);
}

void paramlog_begin_call_(struct paramlog_wrapped_call_ *call)
{
    struct paramlog_route_ *route = thread.handed_over[(thread.handovers - 1) % MAX_HANDOVERS];
    atomic_signal_fence(memory_order_seq_cst); /* the slot is read before a handler can reuse it */
    thread.handovers--;
    *call = (struct paramlog_wrapped_call_){route->real, route, thread.inside};
    thread.inside = (const char *)(uintptr_t)route->real;
}

void paramlog_end_call_(const struct paramlog_wrapped_call_ *call)
{
    thread.inside = call->outer;
}

/* Of threads that race here, each makes a site, and one is kept. */
static __attribute__((__noinline__)) struct paramlog_site_ *copy_site(struct paramlog_route_ *route,
                                                                      struct paramlog_site_ *model)
{
    const int saved = errno;
    struct paramlog_site_ *site = allocate(sizeof *site);
    errno = saved;
    if (!site) {
        return model;
    }
    *site = *model;
    site->threshold = 0;
    site->plan = site->next = NULL;
    site->function = route->entry->function->name;
    site->file = route->place;
    site->line = 0;
    atomic_store_explicit(route->sites + (model->role == PARAMLOG_ROLE_EXIT_), site,
                          memory_order_release);
    return site;
}

struct paramlog_site_ *paramlog_site_of_call_(const struct paramlog_wrapped_call_ *call,
                                              struct paramlog_site_ *model)
{
    struct paramlog_site_ *site = atomic_load_explicit(
        call->route->sites + (model->role == PARAMLOG_ROLE_EXIT_), memory_order_acquire);
    return site ? site : copy_site(call->route, model);
}
