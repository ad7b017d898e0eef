/* The settings as data, and how they are read from text. Nothing here acts on them. */
#ifndef PLG_SETTINGS_H
#define PLG_SETTINGS_H

#include "os/sizes.h"
#include "record/constants.h"
#include "text/slice.h"

#include <paramlog/detail/abi.h>

#define PLG_FILTER_MAX PLG_FULL_OR_SMALL(4096, PARAMLOG_MAX_SETTING)
enum { PLG_LEVEL_OFF = 6 };

#define PLG_OUTPUTS 4
#define PLG_OUTPUT_VALUES "stderr, stdout, callback, none, or a path, with %p, %h and %e{VAR}"

/* Each enum is in the order of its words in settings.c. */
enum plg_format { PLG_FORMAT_AS_FIRST, PLG_FORMAT_LOGFMT, PLG_FORMAT_JSON, PLG_FORMAT_PRETTY };
enum plg_mode { PLG_MODE_SYNC = 1, PLG_MODE_ASYNC, PLG_MODE_RECORDER };
enum plg_overflow { PLG_OVERFLOW_WAIT = 1, PLG_OVERFLOW_DROP };
enum plg_pointers { PLG_POINTERS_BY_MODE, PLG_POINTERS_CHECK, PLG_POINTERS_TRUST };
enum plg_caller { PLG_CALLER_NAME = 1, PLG_CALLER_PATH };
enum plg_switch { PLG_ON = 1, PLG_OFF };
enum plg_target {
    PLG_TARGET_FILE,
    PLG_TARGET_STDERR,
    PLG_TARGET_STDOUT,
    PLG_TARGET_CALLBACK,
    PLG_TARGET_NONE
};

struct plg_output_settings {
    char path[PLG_PATH_MAX]; /* empty unless the target is a file */
    int target;
    int format;
    int level;
    unsigned version; /* rises each time that the target is set */
};

/* In the place of the index of one batch or channel. */
#define PLG_ALL (-1)
#define PLG_GRID_SIZE_MAX PLG_FULL_OR_SMALL(128, 16)

enum plg_dump_format { PLG_DUMP_NPY = 1, PLG_DUMP_TEXT };

struct plg_dump_settings {
    int format;
    int64_t limit, batch, channel;
    char directory[PLG_PATH_MAX]; /* empty for none */
};

struct plg_grid_settings {
    int64_t precision, size, batch, channel;
};

struct plg_settings {
    int level;
    int mode;
    int overflow;
    int crash_handler;
    int pointers;
    int caller;
    int64_t recorder_size;
    int64_t output_size; /* 0 for no limit */
    char filter[PLG_FILTER_MAX];
    struct plg_constants constants;
    struct plg_dump_settings dump;
    struct plg_grid_settings grid;
    struct plg_output_settings outputs[PLG_OUTPUTS];
};

/* What the runtime has to do for a setting. */
enum {
    PLG_TOUCHES_OUTPUTS = 1, /* write the earlier lines before it changes */
    PLG_STARTS_WITH_PATH = 2 /* resolve the path that its field starts with; see sink/path.h */
};

struct plg_setting {
    const char *key;
    /* Stores the value in `field`, and returns NULL; or returns what is wrong, which may be "". */
    const char *(*parse)(const struct plg_setting *setting, void *field, struct plg_slice value);
    size_t offset;
    const char *valid; /* for people, and for parse_choice */
    unsigned needs;
};

#define PLG_SETTINGS_MAX 48
extern const struct plg_setting plg_setting_table[]; /* ends with a NULL key */

void plg_default_settings(struct plg_settings *settings);

/* It ignores letter case and surrounding spaces. */
const struct plg_setting *plg_find_setting(struct plg_slice key);

/* How many outputs, from the first, can get lines. */
static inline int plg_outputs_in_use(const struct plg_settings *settings)
{
    return settings->mode == PLG_MODE_RECORDER && settings->outputs[0].target == PLG_TARGET_FILE
               ? 1
               : PLG_OUTPUTS;
}

/* The lowest level of the site's that reaches an output, or PLG_LEVEL_OFF. `tensor_name` is that of
 * the tensor whose values a call logs. If it is NULL, this is the lowest level for any name. */
int plg_threshold(const struct plg_settings *settings, const struct paramlog_site_ *site,
                  const char *tensor_name);

bool plg_has_tensor_rule(const char *filter);

#endif
