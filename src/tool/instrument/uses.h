/* What a function's text does with a parameter. Tokens serve better here than the syntax tree:
 * they are the same in a template, and in every branch of #if. */
#ifndef PLG_TOOL_INSTRUMENT_USES_H
#define PLG_TOOL_INSTRUMENT_USES_H

#include "tool/instrument/source.h"

#include <stdbool.h>
#include <stddef.h>

struct plg_uses {
    bool dereferenced; /* *p */
    bool indexed;      /* p[i] */
    bool stepped;      /* that, or p + n, p++, p < end */
    bool filled;       /* it is only assigned to, or first cleared as a whole */
};
struct plg_uses plg_uses_of(const struct plg_source *source, struct plg_token_range body,
                            const char *name, bool reference);

/* The token of `name` in std::move(name) or its like, or PLG_NOWHERE. */
size_t plg_find_move(const struct plg_source *source, struct plg_token_range range,
                     const char *name);

#endif
