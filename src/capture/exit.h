/* The line of a scope's exit, on any system. */
#ifndef PLG_EXIT_H
#define PLG_EXIT_H

#include <paramlog/detail/abi.h>

/* `refs` and `values` are those of paramlog_exit_: the result, if the exit has one. */
void plg_write_exit(const struct paramlog_scope_ *scope, uint32_t depth, uint64_t duration,
                    const struct paramlog_ref_ *refs, const void *const *values);

#endif
