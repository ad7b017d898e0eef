#include "settings/settings.h"

#include <paramlog.h>

#define LEVEL_WORDS "trace, debug, info, warn, error, off"
#define FORMAT_WORDS "logfmt, json, pretty"

/* A word that is not valid itself stands for the one in its group that is. */
static const char *const synonyms[] = {"off, none, quiet, silent, 0, no, false",
                                       "on, 1, yes, true",
                                       "trace, all",
                                       "debug, verbose",
                                       "info, information",
                                       "warn, warning",
                                       "error, err, fatal, critical",
                                       "json, jsonl, ndjson",
                                       "logfmt, text",
                                       "wait, block",
                                       "drop, discard",
                                       "sync, synchronous",
                                       "async, asynchronous"};

static bool same_word(struct plg_slice text, struct plg_slice word)
{
    text = plg_trim(text);
    size_t at = 0;
    while (at < text.length && at < word.length && plg_lower(text.text[at]) == word.text[at]) {
        at++;
    }
    return at == text.length && at == word.length;
}

int plg_find_word(struct plg_slice text, const char *words)
{
    struct plg_slice rest = plg_slice_of(words);
    for (int place = 1; rest.length; place++) {
        if (same_word(text, plg_trim(plg_take_until(&rest, ',')))) {
            return place;
        }
    }
    return 0;
}

static int find_spelling(struct plg_slice text, const char *words)
{
    int place = plg_find_word(text, words);
    for (size_t i = 0; !place && i < sizeof synonyms / sizeof *synonyms; i++) {
        struct plg_slice group = plg_slice_of(plg_find_word(text, synonyms[i]) ? synonyms[i] : "");
        while (!place && group.length) {
            place = plg_find_word(plg_take_until(&group, ','), words);
        }
    }
    return place;
}

int plg_parse_level(struct plg_slice text)
{
    return find_spelling(text, LEVEL_WORDS);
}

static const char *parse_choice(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    *(int *)field = find_spelling(value, setting->valid);
    return *(int *)field ? NULL : "";
}

static const char *parse_output(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    struct plg_output_settings *output = field;
    (void)setting;
    output->version++;
    output->target = find_spelling(value, "stderr, stdout, callback, none");
    return output->target == PLG_TARGET_FILE ? plg_parse_path(output->path, plg_trim(value)) : NULL;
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
    return find_spelling(value, "none") ? NULL : plg_parse_path(field, plg_trim(value));
}

#define INDEX_VALUES "all, or an index from 0"
#define FIELD_AT(name) offsetof(struct plg_settings, name)
/* clang-format off */
#define OUTPUT_ROWS(i, key, format_key)                                                            \
    {key, parse_output, FIELD_AT(outputs[i]), PLG_OUTPUT_VALUES, true},                            \
    {format_key, parse_choice, FIELD_AT(outputs[i].format), FORMAT_WORDS, true},                   \
    {key "_level", parse_choice, FIELD_AT(outputs[i].level), LEVEL_WORDS, true}
/* clang-format on */

const struct plg_setting plg_setting_table[] = {
    {"level", parse_choice, FIELD_AT(level), LEVEL_WORDS, false},
    {"filter", plg_parse_filter, FIELD_AT(filter),
     "rules such as func:conv*=debug,file:pool.c=off,logger:graph=trace, with the "
     "levels " LEVEL_WORDS,
     false},
    {"mode", parse_choice, FIELD_AT(mode), "sync, async, recorder", true},
    {"recorder_size", parse_recorder_size, FIELD_AT(recorder_size), "1M to 1G, such as 16M", false},
    {"overflow", parse_choice, FIELD_AT(overflow), "wait, drop", false},
    {"crash_handler", parse_choice, FIELD_AT(crash_handler), "on, off", true},
    {"fields", plg_parse_constants, FIELD_AT(constants), "pairs such as model=resnet rank=3", true},
    OUTPUT_ROWS(0, "output", "format"),
    OUTPUT_ROWS(1, "output2", "output2_format"),
    OUTPUT_ROWS(2, "output3", "output3_format"),
    OUTPUT_ROWS(3, "output4", "output4_format"),
    {"dump_dir", parse_dump_dir, FIELD_AT(dump.directory),
     "none, or a path, with %p, %h and %e{VAR}", false},
    {"dump_limit", parse_dump_limit, FIELD_AT(dump.limit), "a number of bytes, such as 500M",
     false},
    {"dump_format", parse_choice, FIELD_AT(dump.format), "npy, text", false},
    {"dump_batch", parse_index, FIELD_AT(dump.batch), INDEX_VALUES, false},
    {"dump_channel", parse_index, FIELD_AT(dump.channel), INDEX_VALUES, false},
    {"grid_precision", parse_grid_precision, FIELD_AT(grid.precision), "0 to 9", false},
    {"grid_size", parse_grid_size, FIELD_AT(grid.size), "2 to 128", false},
    {"grid_batch", parse_index, FIELD_AT(grid.batch), INDEX_VALUES, false},
    {"grid_channel", parse_index, FIELD_AT(grid.channel), INDEX_VALUES, false},
    {NULL, NULL, 0, NULL, false}};
_Static_assert(sizeof plg_setting_table / sizeof *plg_setting_table <= PLG_SETTINGS_MAX,
               "raise PLG_SETTINGS_MAX");

const struct plg_setting *plg_find_setting(struct plg_slice key)
{
    const struct plg_setting *setting = plg_setting_table;
    while (setting->key && !same_word(key, plg_slice_of(setting->key))) {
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
