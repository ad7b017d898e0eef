/* Finds the steps of a paramlog_tensor_info, which src/capture has a faster way to run. */
#ifndef PLG_SHORTCUT_H
#define PLG_SHORTCUT_H

#include "record/steps.h"

/* If the steps from `first` are those of a tensor's info, turns that one into PLG_TENSOR. It goes
 * by what the steps do, so it is right for any type that has them. */
void plg_shorten_tensor(struct plg_step *first);

#endif
