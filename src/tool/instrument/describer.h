/* --describe: compiles a unit with -g, and has the code of paramlog describe fill its files'
 * blocks. Only a build with libdw has this. */
#ifndef PLG_TOOL_INSTRUMENT_DESCRIBER_H
#define PLG_TOOL_INSTRUMENT_DESCRIBER_H

#include "tool/instrument/request.h"
#include "tool/instrument/types.h"
#include "tool/instrument/units.h"

#include <stdbool.h>

/* Call it in the unit's folder. False, after a message, if the unit does not compile. */
bool plg_describe_wanted(const struct plg_instrument_request *request, const struct plg_unit *unit,
                         const struct plg_wanted_types *wanted);

#endif
