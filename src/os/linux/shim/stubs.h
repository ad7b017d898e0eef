/* The assembly that every stub jumps to, and spare stubs for calls whose real function is known. */
#ifndef PLG_SHIM_STUBS_H
#define PLG_SHIM_STUBS_H

#include <paramlog/detail/shim.h>
#include <stdbool.h>

/* A stub that logs a call of `function` and goes on to `real`; the same one each time. When none is
 * left, it warns and returns `real`. */
paramlog_code_ plg_stub_for(struct paramlog_wrapped_ *function, paramlog_code_ real, bool is_old);
/* The entry of such a stub, or NULL for other code. */
const struct paramlog_entry_ *plg_entry_of_stub(paramlog_code_ stub);

#endif
