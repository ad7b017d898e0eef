#include "os/linux/shim/loader.h"

#include "os/linux/shim/binding.h"
#include "os/linux/shim/objects.h"
#include "os/linux/shim/stubs.h"

#include <dlfcn.h>
#include <errno.h>

/* The linker defines these. */
extern
    __attribute__((__visibility__("hidden"))) struct paramlog_wrapped_ __start_paramlog_functions[],
    __stop_paramlog_functions[];
#define EACH_FUNCTION(function)                                                                    \
    (struct paramlog_wrapped_ *function = __start_paramlog_functions;                              \
     function != __stop_paramlog_functions; function++)

atomic_uint plg_loader_epoch;
static atomic_uint unloading;
static atomic_bool constructed;

bool plg_is_unloading(void)
{
    return atomic_load_explicit(&unloading, memory_order_relaxed) != 0;
}

__attribute__((__visibility__("default"))) int dlclose(void *handle)
{
    atomic_fetch_add_explicit(&unloading, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&plg_loader_epoch, 1, memory_order_relaxed);
    const int result = plg_real_dlclose(handle);
    atomic_fetch_add_explicit(&plg_loader_epoch, 1, memory_order_relaxed);
    atomic_fetch_sub_explicit(&unloading, 1, memory_order_relaxed);
    return result;
}

/* Only one thread visits at a time. The flag is read outside a visit, as a mere hint: relaxed. */
static bool note_definitions(const struct plg_object *object, void *unused)
{
    (void)unused;
    for
        EACH_FUNCTION(function)
        {
            for (const plg_symbol *symbol = NULL;
                 object->follows_shim &&
                 (symbol = plg_next_export(object, function->symbol, symbol));) {
                if (!function->first_definition) {
                    function->first_definition = symbol;
                } else if (function->first_definition != symbol) {
                    __atomic_store_n(&function->defined_twice, 1, __ATOMIC_RELAXED);
                }
            }
        }
    return false;
}

/* Pins the references of objects that are new since the last time; see binding.h. */
static void look_at_new_objects(void)
{
    static _Atomic uint64_t looked_at;
    const uint64_t loaded = plg_objects_loaded();
    if (atomic_exchange_explicit(&looked_at, loaded, memory_order_relaxed) == loaded) {
        return;
    }
    const int saved = errno;
    plg_visit_objects(note_definitions, NULL);
    for
        EACH_FUNCTION(function)
        {
            if (__atomic_load_n(&function->defined_twice, __ATOMIC_RELAXED)) {
                plg_pin_references(function, NULL);
                atomic_fetch_add_explicit(&plg_loader_epoch, 1, memory_order_relaxed);
            }
        }
    errno = saved;
}

__attribute__((__constructor__)) static void on_load(void)
{
    look_at_new_objects();
    atomic_store_explicit(&constructed, true, memory_order_relaxed);
}

static struct paramlog_wrapped_ *wrapped_as(const char *symbol)
{
    for
        EACH_FUNCTION(function)
        {
            if (plg_same_name(function->symbol, symbol)) {
                return function;
            }
        }
    return NULL;
}

/* dlsym for the name of a wrapped function. It finds one exactly when the loader's would. */
static void *look_up_wrapped(void *handle, const char *symbol)
{
    struct paramlog_wrapped_ *function = wrapped_as(symbol);
    void *found = plg_real_dlsym()(handle, symbol);
    if ((uintptr_t)found == (uintptr_t)function->stub) {
        if (plg_real_dlsym()(RTLD_NEXT, symbol)) {
            return found;
        }
        struct plg_object caller;
        plg_find_object((uintptr_t)__builtin_return_address(0), &caller);
        found = plg_look_up_from(handle == RTLD_DEFAULT ? caller.path : NULL, symbol);
    }
    const paramlog_code_ code = (paramlog_code_)(uintptr_t)found;
    return found && plg_is_definition(symbol, code)
               ? (void *)(uintptr_t)plg_stub_for(function, code, false)
               : found;
}

/* RTLD_NEXT is left to the loader, unless it might find a stub that has nothing behind it. */
static paramlog_code_ choose_dlsym(const struct paramlog_entry_ *entry, const char *return_address,
                                   void *const *arguments)
{
    (void)entry;
    (void)return_address;
    const void *handle = arguments[0];
    const char *symbol = arguments[1];
    if (atomic_load_explicit(&constructed, memory_order_relaxed)) {
        look_at_new_objects();
    }
    const bool ours = wrapped_as(symbol) && (handle != RTLD_NEXT || !plg_bind(symbol, NULL).real);
    return (paramlog_code_)(ours ? look_up_wrapped : plg_real_dlsym());
}

__attribute__((__used__)) const struct paramlog_entry_ plg_dlsym_entry = {.choose = choose_dlsym};
__asm__(PARAMLOG_ASSEMBLY_("dlsym", PARAMLOG_STUB_CODE_("plg_dlsym_entry")));
