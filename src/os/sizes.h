/* The sizes that depend on the system. */
#ifndef PLG_SIZES_H
#define PLG_SIZES_H

#include <stddef.h>

/* A path with its NUL, and the room to add a number or a suffix to one. */
#define PLG_PATH_MAX 4096
#define PLG_PATH_ROOM (PLG_PATH_MAX + 64)

/* The smallest page: an aligned run of so many bytes can be read as a whole, or not at all. */
#define PLG_PAGE_MIN 4096

/* The most threads that can have logged and be alive at once. Each has 32 bytes of tables. */
#define PLG_LANES_MAX 65536

#define PLG_CRASH_STACK_SIZE ((size_t)256 << 10)

#endif
