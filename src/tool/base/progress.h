/* How much of the input has been read, on a terminal, once the work has taken a while. */
#ifndef PLG_TOOL_BASE_PROGRESS_H
#define PLG_TOOL_BASE_PROGRESS_H

#include <stdint.h>

/* The bytes that are to come, and those that came. */
void plg_expect_bytes(uint64_t count);
void plg_count_bytes(uint64_t count);
/* Takes the display off the terminal. Call it before you print. */
void plg_hide_progress(void);

#endif
