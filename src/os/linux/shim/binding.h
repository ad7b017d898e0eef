/* Finds the function that a call would have reached without the shim. Nearly always only one has
 * the name. Where there are several, in other versions or in other libraries, it depends on the
 * object that refers to the name. */
#ifndef PLG_SHIM_BINDING_H
#define PLG_SHIM_BINDING_H

#include "os/linux/shim/objects.h"

#include <paramlog/detail/shim.h>

struct plg_binding {
    paramlog_code_ real; /* NULL if no object defines it */
    bool is_old;         /* a version that the library keeps for programs that were linked before */
    bool contested;      /* there are other definitions */
};

/* Where the references of `referrer` lead. For NULL, or if it has none, the default version. */
struct plg_binding plg_bind(const char *symbol, const struct plg_object *referrer);
/* Whether this is what an object after the shim exports under the name. */
bool plg_is_definition(const char *symbol, paramlog_code_ code);

/* A return address cannot tell which object a tail call came from. So each reference that leads to
 * the exported stub of a contested function is changed to lead to a stub of its own. Returns the
 * entry that a call which is now in the exported stub should have had, or NULL. */
const struct paramlog_entry_ *plg_pin_references(struct paramlog_wrapped_ *function,
                                                 const struct plg_object *caller);

/* The loader's own dlsym and dlclose. */
typedef void *plg_dlsym_function(void *handle, const char *symbol);
plg_dlsym_function *plg_real_dlsym(void);
int plg_real_dlclose(void *handle);
/* As dlsym on the object at `path` and all that it needs. On failure it sets dlerror. */
void *plg_look_up_from(const char *path, const char *symbol);

#endif
