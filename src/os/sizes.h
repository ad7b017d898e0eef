/* The sizes that depend on the system. */
#ifndef PLG_SIZES_H
#define PLG_SIZES_H

#include "os/choice.h"

#include <stddef.h>

/* A size on a full system, and on a microcontroller. There the program may choose some of them. */
#if PLG_OS_NONE
#include "os/none/limits.h"
#define PLG_SMALL 1
#define PLG_FULL_OR_SMALL(full, small) (small)
#else
#define PLG_SMALL 0
#define PLG_FULL_OR_SMALL(full, small) (full)
#endif

/* A path with its NUL, and the room to add a number or a suffix to one. */
#define PLG_PATH_MAX PLG_FULL_OR_SMALL(4096, 1)
#define PLG_PATH_ROOM (PLG_PATH_MAX + 64)

/* The smallest page: an aligned run of so many bytes can be read as a whole, or not at all. */
#define PLG_PAGE_MIN 4096

/* The most threads that can have logged and be alive at once. Each has 32 bytes of tables. */
#define PLG_LANES_MAX 65536

#define PLG_CRASH_STACK_SIZE ((size_t)256 << 10)

#endif
