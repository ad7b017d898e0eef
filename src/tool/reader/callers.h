/* Makes C++ callers readable. paramlog run names a caller by its symbol, as it cannot demangle one
 * inside someone else's program. */
#ifndef PLG_TOOL_READER_CALLERS_H
#define PLG_TOOL_READER_CALLERS_H

#include "tool/reader/record.h"

/* Returns the record, or a copy in `builder` that has lib.so:nn::Conv<>::run+0x2f in the place of
 * lib.so:_ZN2nn4ConvIfE3runEi+0x2f. */
const struct plg_log_record *plg_demangle_caller(struct plg_record_builder *builder,
                                                 const struct plg_log_record *record);

#endif
