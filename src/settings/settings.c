#include "settings/settings.h"

#include "settings/fields.h"

#include <paramlog.h>

#define FORMAT_WORDS "logfmt, json, pretty"

static const char *parse_choice(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    *(int *)field = plg_find_spelling(value, setting->valid);
    return *(int *)field ? NULL : "";
}

static const char *parse_filter(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    (void)setting;
    return plg_parse_filter(field, value);
}

static const char *parse_constants(const struct plg_setting *setting, void *field,
                                   struct plg_slice value)
{
    (void)setting;
    return plg_parse_constants(field, value);
}

static const char *store_path(char *path, struct plg_slice value)
{
    value = plg_trim(value);
    if (!value.length || value.length >= PLG_PATH_MAX) {
        return value.length ? "the path is too long" : "the path is empty";
    }
    *plg_put_slice(path, value) = '\0';
    return NULL;
}

static const char *parse_output(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    struct plg_output_settings *output = field;
    (void)setting;
    output->version++;
    output->path[0] = '\0';
    output->target = plg_find_spelling(value, "stderr, stdout, callback, none");
    return output->target == PLG_TARGET_FILE ? store_path(output->path, value) : NULL;
}

/* Digits, and then perhaps K, M, G or T, which count in 1024s. */
static bool parse_bytes(struct plg_slice text, uint64_t *bytes)
{
    size_t digits = 0;
    text = plg_trim(text);
    for (*bytes = 0; digits < text.length && digits < 18 && plg_is_digit(text.text[digits]);
         digits++) {
        *bytes = *bytes * 10 + (uint64_t)(text.text[digits] - '0');
    }
    const int unit =
        plg_find_word(plg_slice_from(text, digits), ",b,b, k,kb,kib, m,mb,mib, g,gb,gib, t,tb,tib");
    return digits && unit &&
           !__builtin_mul_overflow(*bytes, (uint64_t)1 << (unit - 1) / 3 * 10, bytes);
}

static const char *parse_amount(void *field, struct plg_slice value, uint64_t least, uint64_t most)
{
    uint64_t amount;
    const bool valid = parse_bytes(value, &amount) && amount >= least && amount <= most;
    *(int64_t *)field = (int64_t)amount;
    return valid ? NULL : "";
}

static const char *parse_recorder_size(const struct plg_setting *setting, void *field,
                                       struct plg_slice value)
{
    (void)setting;
    return parse_amount(field, value, 1 << 20, 1 << 30);
}

static const char *parse_output_size(const struct plg_setting *setting, void *field,
                                     struct plg_slice value)
{
    (void)setting;
    *(int64_t *)field = 0;
    return plg_find_spelling(value, "none") ? NULL : parse_amount(field, value, 1 << 10, INT64_MAX);
}

static const char *parse_dump_limit(const struct plg_setting *setting, void *field,
                                    struct plg_slice value)
{
    (void)setting;
    return parse_amount(field, value, 0, INT64_MAX);
}

static const char *parse_index(const struct plg_setting *setting, void *field,
                               struct plg_slice value)
{
    (void)setting;
    *(int64_t *)field = PLG_ALL;
    return plg_find_word(value, "all") ? NULL : parse_amount(field, value, 0, INT64_MAX - 1);
}

static const char *parse_grid_precision(const struct plg_setting *setting, void *field,
                                        struct plg_slice value)
{
    (void)setting;
    return parse_amount(field, value, 0, 9);
}

static const char *parse_grid_size(const struct plg_setting *setting, void *field,
                                   struct plg_slice value)
{
    (void)setting;
    return parse_amount(field, value, 2, PLG_GRID_SIZE_MAX);
}

static const char *parse_dump_dir(const struct plg_setting *setting, void *field,
                                  struct plg_slice value)
{
    (void)setting;
    *(char *)field = '\0';
    return plg_find_spelling(value, "none") ? NULL : store_path(field, value);
}

#define INDEX_VALUES "all, or an index from 0"
#define FIELD_AT(name) offsetof(struct plg_settings, name)
/* clang-format off */
#define OUTPUT_ROWS(i, key, format_key)                                                            \
    {key, parse_output, FIELD_AT(outputs[i]), PLG_OUTPUT_VALUES,                                   \
     PLG_TOUCHES_OUTPUTS | PLG_STARTS_WITH_PATH},                                                  \
    {format_key, parse_choice, FIELD_AT(outputs[i].format), FORMAT_WORDS, PLG_TOUCHES_OUTPUTS},    \
    {key "_level", parse_choice, FIELD_AT(outputs[i].level), PLG_LEVEL_WORDS, PLG_TOUCHES_OUTPUTS}
/* clang-format on */

const struct plg_setting plg_setting_table[] = {
    {"level", parse_choice, FIELD_AT(level), PLG_LEVEL_WORDS, 0},
    {"filter", parse_filter, FIELD_AT(filter),
     "rules such as func:conv*=debug,file:pool.c=off,logger:graph=trace,tensor:ffn*=info, "
     "with the levels " PLG_LEVEL_WORDS,
     0},
    {"mode", parse_choice, FIELD_AT(mode), "sync, async, recorder", PLG_TOUCHES_OUTPUTS},
    {"recorder_size", parse_recorder_size, FIELD_AT(recorder_size), "1M to 1G, such as 16M", 0},
    {"overflow", parse_choice, FIELD_AT(overflow), "wait, drop", 0},
    {"crash_handler", parse_choice, FIELD_AT(crash_handler), "on, off", PLG_TOUCHES_OUTPUTS},
    {"pointers", parse_choice, FIELD_AT(pointers), "check, trust", PLG_TOUCHES_OUTPUTS},
    {"caller", parse_choice, FIELD_AT(caller), "name, path", 0},
    {"fields", parse_constants, FIELD_AT(constants), "pairs such as model=resnet rank=3",
     PLG_TOUCHES_OUTPUTS},
    OUTPUT_ROWS(0, "output", "format"),
    OUTPUT_ROWS(1, "output2", "output2_format"),
    OUTPUT_ROWS(2, "output3", "output3_format"),
    OUTPUT_ROWS(3, "output4", "output4_format"),
    {"output_size", parse_output_size, FIELD_AT(output_size), "none, or 1K or more, such as 100M",
     PLG_TOUCHES_OUTPUTS},
    {"dump_dir", parse_dump_dir, FIELD_AT(dump.directory),
     "none, or a path, with %p, %h and %e{VAR}", PLG_STARTS_WITH_PATH},
    {"dump_limit", parse_dump_limit, FIELD_AT(dump.limit), "a number of bytes, such as 500M", 0},
    {"dump_format", parse_choice, FIELD_AT(dump.format), "npy, text", 0},
    {"dump_batch", parse_index, FIELD_AT(dump.batch), INDEX_VALUES, 0},
    {"dump_channel", parse_index, FIELD_AT(dump.channel), INDEX_VALUES, 0},
    {"grid_precision", parse_grid_precision, FIELD_AT(grid.precision), "0 to 9", 0},
    {"grid_size", parse_grid_size, FIELD_AT(grid.size), PLG_FULL_OR_SMALL("2 to 128", "2 to 16"),
     0},
    {"grid_batch", parse_index, FIELD_AT(grid.batch), INDEX_VALUES, 0},
    {"grid_channel", parse_index, FIELD_AT(grid.channel), INDEX_VALUES, 0},
    {NULL, NULL, 0, NULL, 0}};
_Static_assert(sizeof plg_setting_table / sizeof *plg_setting_table <= PLG_SETTINGS_MAX,
               "raise PLG_SETTINGS_MAX");

const struct plg_setting *plg_find_setting(struct plg_slice key)
{
    const struct plg_setting *setting = plg_setting_table;
    while (setting->key && !plg_same_word(key, plg_slice_of(setting->key))) {
        setting++;
    }
    return setting->key ? setting : NULL;
}

void plg_default_settings(struct plg_settings *settings)
{
    memset(settings, 0, sizeof *settings);
    settings->level = PARAMLOG_INFO;
    settings->overflow = PLG_OVERFLOW_WAIT;
    settings->crash_handler = PLG_ON;
    settings->caller = PLG_CALLER_NAME;
    settings->dump.format = PLG_DUMP_NPY;
    settings->dump.limit = (int64_t)1 << 30;
    settings->dump.batch = settings->dump.channel = PLG_ALL;
    settings->grid = (struct plg_grid_settings){4, 16, PLG_ALL, PLG_ALL};
    settings->recorder_size = 16 << 20;
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        settings->outputs[i].target = i == 0 ? PLG_TARGET_STDERR : PLG_TARGET_NONE;
        settings->outputs[i].format = i == 0 ? PLG_FORMAT_LOGFMT : PLG_FORMAT_AS_FIRST;
        settings->outputs[i].level = PARAMLOG_TRACE;
        settings->outputs[i].version = 1;
    }
}

enum plg_mode plg_mode_of(const struct plg_settings *settings)
{
    if (settings->mode != PLG_MODE_BY_OUTPUT) {
        return (enum plg_mode)settings->mode;
    }
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        const int target = settings->outputs[i].target;
        if (target != PLG_TARGET_FILE && target != PLG_TARGET_NONE) {
            return PLG_MODE_SYNC;
        }
    }
    return PLG_MODE_ASYNC;
}

int plg_threshold(const struct plg_settings *settings, const struct paramlog_site_ *site,
                  const char *tensor_name)
{
    const int level = plg_filtered_level(settings->filter, site, tensor_name, settings->level);
    int lowest = PLG_LEVEL_OFF;
    for (int i = 0; i < plg_outputs_in_use(settings); i++) {
        const struct plg_output_settings *output = settings->outputs + i;
        lowest =
            output->target != PLG_TARGET_NONE && output->level < lowest ? output->level : lowest;
    }
    return level > lowest ? level : lowest;
}
