/* Names the arguments of a draft after their text in the call. */
#ifndef PLG_ARGUMENTS_H
#define PLG_ARGUMENTS_H

#include "plan/draft.h"

/* The site's values are the nodes from `first`. */
void plg_name_arguments(struct plg_draft *draft, uint32_t first);

/* The item that comes before the values: the function of a wrapped call. */
struct plg_slice plg_leading_argument(const struct paramlog_site_ *site);

#endif
