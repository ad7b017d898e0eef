/* With -gsimple-template-names, clang calls box<int, 2> just box. This puts the arguments back. */
#ifndef PLG_TOOL_DESCRIBE_TEMPLATES_H
#define PLG_TOOL_DESCRIBE_TEMPLATES_H

#include "tool/describe/job.h"

/* Call it once the index is finished. An argument that cannot be spelled becomes `?`, which makes
 * the type one without a name. */
void plg_complete_template_names(const struct plg_job *job);

#endif
