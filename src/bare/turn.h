/* The library serves one call at a time. A call that finds another inside waits if the program lets
 * it, and otherwise is a counted drop. Whoever has the turn owns the state in src/bare, but for
 * what has a guard of its own. */
#ifndef PLG_TURN_H
#define PLG_TURN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero is free. */
struct plg_guard {
    atomic_uint is_taken;
    atomic_uint task; /* that has it, or 0 */
};

/* After true, plg_free_guard must follow. */
bool plg_take_guard(struct plg_guard *guard);
void plg_free_guard(struct plg_guard *guard);

/* After true, plg_end_turn must follow. It gives errno back. */
bool plg_take_turn(void);
void plg_end_turn(void);

/* These two need no turn. The second also sets the count to 0. */
void plg_count_drops(uint32_t lines);
uint32_t plg_take_drops(void);

#endif
