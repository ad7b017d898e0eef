/* The library serves one call at a time, and never waits: an interrupt could not. A call that
 * finds another inside is a counted drop. Whoever has the turn owns all the state in src/bare. */
#ifndef PLG_TURN_H
#define PLG_TURN_H

#include <stdbool.h>
#include <stdint.h>

/* After true, plg_end_turn must follow. It gives errno back. */
bool plg_take_turn(void);
void plg_end_turn(void);

/* These two need no turn. The second also sets the count to 0. */
void plg_count_drops(uint32_t lines);
uint32_t plg_take_drops(void);

#endif
