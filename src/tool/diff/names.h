/* The file of --names. Each line is a rule: a good name, and then the bad name that it goes with.
 * What a * or ? stands for in the first is put for the same one, by count, in the second. */
#ifndef PLG_TOOL_DIFF_NAMES_H
#define PLG_TOOL_DIFF_NAMES_H

#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros, which is no rules. */
struct plg_name_rules {
    const char *path;
    struct PLG_LIST(struct plg_name_rule);
};

/* Exits with a message if the file is not valid. */
void plg_read_name_rules(struct plg_name_rules *rules, const char *path);
/* The index of the first rule for a tensor of this side, or the count of rules. */
size_t plg_find_name_rule(const struct plg_name_rules *rules, int side, const char *name);
/* The bad name that a tensor of this side goes by, for the caller to free. NULL if a rule leaves
 * it out. */
char *plg_apply_name_rules(struct plg_name_rules *rules, int side, const char *name);
void plg_warn_of_unused_rules(const struct plg_name_rules *rules);
void plg_free_name_rules(struct plg_name_rules *rules);

#endif
