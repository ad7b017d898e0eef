/* Decides how each parameter is logged. A pointer is read only if nothing suggests that it is an
 * output, a buffer or the end of one. */
#ifndef PLG_TOOL_INSTRUMENT_PARAMETERS_H
#define PLG_TOOL_INSTRUMENT_PARAMETERS_H

#include "tool/instrument/cursors.h"
#include "tool/instrument/source.h"

#include <clang-c/Index.h>

struct plg_cursors plg_parameters_of(CXCursor function);

/* `read` gets the parameters whose values the call shows, for the caller to free. */
struct plg_call_arguments plg_arguments_for(const struct plg_source *source, CXCursor function,
                                            struct plg_token_range body, struct plg_cursors *read);

#endif
