/* Puts stubs between the program and the functions that the shim wraps. The loader alone decides
 * which definition a call reaches: the shim exports none of their names, and looks none up.
 *
 * When the loader has relocated new objects, and before their constructors run, each definition of
 * a wrapped function gets a stub of its own. The stub's address replaces the definition's in:
 *
 *     the defining object's symbol table, where lazy binding, dlsym and later objects will find it
 *     the slots that the loader has already filled with it
 *
 * Two other ways were rejected. A shim that exports the names has to redo the loader's search, with
 * its scopes, versions and reference counts. An LD_AUDIT module is not told of calls that were
 * compiled with -fno-plt, as all of conda-forge is, or of tables of functions, as SciPy has; and it
 * stops a program whose libraries have a few kilobytes of static thread-local storage. */
#ifndef PLG_SHIM_BINDING_H
#define PLG_SHIM_BINDING_H

/* Prepares the binding. The hooks of binding.c call it themselves, and it does its work once. */
void plg_start_binding(void);

#endif
