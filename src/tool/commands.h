/* The commands of the paramlog program. Each returns its exit status. */
#ifndef PLG_TOOL_COMMANDS_H
#define PLG_TOOL_COMMANDS_H

#include "os/tool.h"

int plg_describe_main(struct plg_arguments *arguments);
int plg_grep_main(struct plg_arguments *arguments);
int plg_recover_main(struct plg_arguments *arguments);
int plg_show_main(struct plg_arguments *arguments);
int plg_stats_main(struct plg_arguments *arguments);
int plg_trace_main(struct plg_arguments *arguments);

#endif
