/* Parses the command line, and the options that several commands share. A bad value exits with a
 * message. Words such as `json` and `all` may be in any case. */
#ifndef PLG_TOOL_BASE_OPTIONS_H
#define PLG_TOOL_BASE_OPTIONS_H

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

/* Returns the next option's id, or PLG_OPTIONS_END. It answers -h and --help with `help`. */
int plg_next_option(struct plg_arguments *arguments, const struct plg_option *options,
                    const char *help);

/* Returns the index of `text` among `choices`, such as "total median worst". */
int plg_parse_choice(const char *what, const char *text, const char *choices);

/* The values of --format. */
enum plg_output_format { PLG_AS_LOGFMT, PLG_AS_JSON, PLG_AS_PRETTY };
enum plg_output_format plg_parse_output_format(const char *text);

/* Parses the value of --max-count, where `all` gives SIZE_MAX. */
size_t plg_parse_max_count(const char *text);

/* The value of --keys or --ignore. Each pattern also stands for the keys under those that it
 * matches. */
struct plg_key_patterns PLG_LIST(struct plg_slice); /* for the owner to free */
/* Adds the patterns that commas separate, and keeps pointers into `list`. */
void plg_parse_key_patterns(struct plg_key_patterns *patterns, const char *option,
                            const char *list);
bool plg_covers_key(const struct plg_key_patterns *patterns, struct plg_slice key);

#endif
