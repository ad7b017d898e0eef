#include "os/linux/shim/binding.h"

#include "os/linux/shim/stubs.h"

#include <dlfcn.h>
#include <sys/auxv.h>

/* A search among the objects that follow the shim. */
struct query {
    const char *symbol;
    bool for_reference;  /* and not for the default version */
    const char *version; /* that the reference names, if any */
    uintptr_t preferred; /* an address in the object to choose, if that has a match */
    unsigned definitions, matching_objects;
    struct plg_binding binding;
};

static paramlog_code_ code_of(const struct plg_object *object, const plg_symbol *symbol)
{
    const uintptr_t address = object->base + symbol->st_value;
    if (ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC) {
        return ((paramlog_code_(*)(unsigned long))address)(getauxval(AT_HWCAP));
    }
    return (paramlog_code_)address;
}

/* The loader's rules. A reference without a version is older than the library's versions. */
static bool matches(const struct query *query, struct plg_version version)
{
    if (query->version) {
        return version.name ? plg_same_name(version.name, query->version) : !version.is_hidden;
    }
    return query->for_reference && version.is_first;
}

static bool consider_object(const struct plg_object *object, void *data)
{
    struct query *query = data;
    const plg_symbol *match = NULL, *current = NULL;
    for (const plg_symbol *symbol = NULL;
         object->follows_shim && (symbol = plg_next_export(object, query->symbol, symbol));) {
        const struct plg_version version = plg_version_of(object, symbol);
        match = matches(query, version) ? symbol : match;
        current = version.is_hidden ? current : symbol;
        query->definitions++;
    }
    match = match || query->version ? match : current;
    if (match && (query->matching_objects++ == 0 || plg_object_holds(object, query->preferred))) {
        query->binding.real = code_of(object, match);
        query->binding.is_old = !current || current->st_value != match->st_value;
    }
    return false;
}

static struct plg_binding run_query(struct query *query)
{
    query->definitions = query->matching_objects = 0;
    query->binding = (struct plg_binding){0};
    plg_visit_objects(consider_object, query);
    query->binding.contested = query->definitions > 1;
    return query->binding;
}

/* Relaxed: every thread finds the same. */
plg_dlsym_function *plg_real_dlsym(void)
{
    static uintptr_t known;
    uintptr_t real = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!real) {
        real = plg_loader_function("dlsym");
        __atomic_store_n(&known, real, __ATOMIC_RELAXED);
    }
    return (plg_dlsym_function *)real;
}

int plg_real_dlclose(void *handle)
{
    return ((int (*)(void *))plg_loader_function("dlclose"))(handle);
}

void *plg_look_up_from(const char *path, const char *symbol)
{
    void *handle = path && *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *found = NULL;
    if (handle) {
        found = plg_real_dlsym()(handle, symbol);
        plg_real_dlclose(handle);
    }
    /* Volatile, or this would be a tail call, and RTLD_NEXT would start from our caller. */
    void *volatile result = found ? found : plg_real_dlsym()(RTLD_NEXT, symbol);
    return result;
}

struct plg_binding plg_bind(const char *symbol, const struct plg_object *referrer)
{
    struct query query = {.symbol = symbol};
    struct plg_reference reference;
    run_query(&query);
    const bool is_plain = query.definitions == 1 && query.binding.real;
    if (!is_plain && referrer && plg_find_reference(referrer, symbol, 0, &reference)) {
        query.for_reference = true;
        query.version = plg_version_of(referrer, reference.symbol).name;
        run_query(&query);
    }
    /* Only the loader knows which objects are global. Those come before the referrer's own. */
    if (query.matching_objects > 1) {
        void *found = plg_real_dlsym()(RTLD_NEXT, symbol);
        found = found || !referrer ? found : plg_look_up_from(referrer->path, symbol);
        if (!found) {
            dlerror();
        }
        query.preferred = (uintptr_t)found;
        run_query(&query);
    }
    return query.binding;
}

struct candidate {
    const char *symbol;
    paramlog_code_ code;
};

static bool exports_candidate(const struct plg_object *object, void *data)
{
    const struct candidate *candidate = data;
    for (const plg_symbol *symbol = NULL;
         object->follows_shim && (symbol = plg_next_export(object, candidate->symbol, symbol));) {
        if (code_of(object, symbol) == candidate->code) {
            return true;
        }
    }
    return false;
}

bool plg_is_definition(const char *symbol, paramlog_code_ code)
{
    return plg_visit_objects(exports_candidate, &(struct candidate){symbol, code});
}

struct unpinned {
    const struct paramlog_wrapped_ *function;
    struct plg_object object;
    struct plg_reference reference;
};

static bool find_unpinned(const struct plg_object *object, void *data)
{
    struct unpinned *unpinned = data;
    unpinned->object = *object;
    return !object->is_shim &&
           plg_find_reference(object, unpinned->function->symbol,
                              (uintptr_t)unpinned->function->stub, &unpinned->reference);
}

/* A slot that is filled lazily has led to the stub only since its first call, and the others were
 * pinned soon after they were loaded. So what is found here is the slot of the present call. */
const struct paramlog_entry_ *plg_pin_references(struct paramlog_wrapped_ *function,
                                                 const struct plg_object *caller)
{
    const struct paramlog_entry_ *chosen = NULL;
    struct unpinned unpinned = {.function = function};
    while (plg_visit_objects(find_unpinned, &unpinned)) {
        /* This waits for a dlopen that may still be filling the object's slots. */
        plg_real_dlsym()(RTLD_NEXT, "dlsym");
        const struct plg_binding binding = plg_bind(function->symbol, &unpinned.object);
        if (!binding.real) {
            break;
        }
        const paramlog_code_ stub = plg_stub_for(function, binding.real, binding.is_old);
        if (!plg_rewrite_slot(unpinned.reference.slot, (uintptr_t)function->stub,
                              (uintptr_t)stub)) {
            break;
        }
        if (!chosen || (caller && caller->segments == unpinned.object.segments)) {
            chosen = plg_entry_of_stub(stub);
        }
    }
    return chosen;
}
