/* A draft's last pass: the steps that capture its nodes. */
#ifndef PLG_PLAN_STEPS_H
#define PLG_PLAN_STEPS_H

#include "plan/draft.h"

void plg_draft_steps(struct plg_draft *draft);

#endif
