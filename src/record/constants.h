/* The pairs that every line has, whatever its record. */
#ifndef PLG_CONSTANTS_H
#define PLG_CONSTANTS_H

#include "os/sizes.h"

#define PLG_CONSTANTS_MAX PLG_FULL_OR_SMALL(2048, PARAMLOG_MAX_SETTING)

/* The `fields` setting, ready to copy. */
struct plg_constants {
    char keys[PLG_CONSTANTS_MAX]; /* separated by spaces */
    char logfmt[PLG_CONSTANTS_MAX];
    char json[PLG_CONSTANTS_MAX];
};

#endif
