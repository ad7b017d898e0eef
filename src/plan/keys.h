/* Makes sure that no two values of a line get one key. */
#ifndef PLG_PLAN_KEYS_H
#define PLG_PLAN_KEYS_H

#include "plan/draft.h"

void plg_make_keys_unique(struct plg_draft *draft);

#endif
