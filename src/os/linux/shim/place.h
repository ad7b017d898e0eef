/* Says where an address is in the program, for the key `caller`. */
#ifndef PLG_SHIM_PLACE_H
#define PLG_SHIM_PLACE_H

#include "os/linux/shim/objects.h"

enum { PLG_PLACE_SIZE = 512 };

/* Writes PATH:FUNCTION+0xOFFSET, or PATH:0xADDRESS if the file has no symbol for it; addr2line
 * takes both. For code that is in no file it writes just the address. */
void plg_name_place(char place[PLG_PLACE_SIZE], const struct plg_object *object, uintptr_t address);

#endif
