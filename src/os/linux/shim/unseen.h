/* Finds the calls that never pass through the loader, so that the log can say what it lacks. The
 * linker has bound them: within a library, or to a copy of it inside a program or a plug-in. */
#ifndef PLG_SHIM_UNSEEN_H
#define PLG_SHIM_UNSEEN_H

#include "os/linux/shim/objects.h"

#include <stddef.h>

/* One warning that is yet to be logged. */
struct plg_unseen;

/* Examines an object whose slots have been redirected, and puts what it finds before `list`.
 * Call it under the loader's lock. */
struct plg_unseen *plg_find_unseen(struct plg_unseen *list, const struct plg_object *object,
                                   size_t definition_count);

/* Call it without that lock. */
void plg_warn_of_unseen(const struct plg_unseen *list);

#endif
