/* The shim's dlsym and dlclose, through which it follows the objects that come and go. It has no
 * dlopen, whose search depends on who calls it. */
#ifndef PLG_SHIM_LOADER_H
#define PLG_SHIM_LOADER_H

#include <stdatomic.h>
#include <stdbool.h>

/* Rises when what is known about addresses may have become wrong. Relaxed everywhere: a thread that
 * can call newly loaded code has been through the loader's lock since then. */
extern __attribute__((__visibility__("hidden"))) atomic_uint plg_loader_epoch;
/* Whether some thread is in dlclose, so that what is found out now should not be kept. */
bool plg_is_unloading(void);

#endif
