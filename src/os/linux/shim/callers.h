/* Names the place in a program from which a call comes. */
#ifndef PLG_SHIM_CALLERS_H
#define PLG_SHIM_CALLERS_H

#include "os/linux/shim/objects.h"

#define PLG_PLACE_SIZE 672

/* Writes PATH:FUNCTION+0x2f, or PATH:0x1189 if the file has no symbol there, or only the address if
 * `object` is NULL. */
void plg_name_place(char place[PLG_PLACE_SIZE], const struct plg_object *object, uintptr_t address);

#endif
