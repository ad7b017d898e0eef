#include "settings/settings.h"

#include "os/paths.h"
#include "record/class_name.h"
#include "record/keys.h"
#include "text/escape.h"
#include "text/pattern.h"

#include <paramlog.h>

/* The words that values are chosen from. Letter case and surrounding spaces never count. */

#define LEVEL_WORDS "trace, debug, info, warn, error, off"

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

/* `word` is in lower case. */
static bool same_word(struct plg_slice text, struct plg_slice word)
{
    text = plg_trim(text);
    size_t at = 0;
    while (at < text.length && at < word.length && plg_lower(text.text[at]) == word.text[at]) {
        at++;
    }
    return at == text.length && at == word.length;
}

/* The place, from 1, of `text` among words that commas separate; or 0. */
static int find_word(struct plg_slice text, const char *words)
{
    struct plg_slice rest = plg_slice_of(words);
    for (int place = 1; rest.length; place++) {
        if (same_word(text, plg_trim(plg_take_until(&rest, ',')))) {
            return place;
        }
    }
    return 0;
}

/* The same, but a usual synonym counts too, such as "warning" for "warn". */
static int find_spelling(struct plg_slice text, const char *words)
{
    int place = find_word(text, words);
    for (size_t i = 0; !place && i < sizeof synonyms / sizeof *synonyms; i++) {
        struct plg_slice group = plg_slice_of(find_word(text, synonyms[i]) ? synonyms[i] : "");
        while (!place && group.length) {
            place = find_word(plg_take_until(&group, ','), words);
        }
    }
    return place;
}

/* PARAMLOG_TRACE to PLG_LEVEL_OFF, or 0. */
static int parse_level(struct plg_slice text)
{
    return find_spelling(text, LEVEL_WORDS);
}

/* The `filter` setting. It is kept as text, and read again for each site that it is applied to. */

enum rule_subject { RULE_FUNC = 1, RULE_CLASS, RULE_FILE, RULE_LOGGER, RULE_TENSOR };

struct rule {
    int subject; /* 0 if the rule is wrong, as is level */
    struct plg_slice pattern;
    int level;
};

static struct rule parse_rule(struct plg_slice text)
{
    struct rule rule;
    rule.subject = find_word(plg_take_until(&text, ':'), "func, class, file, logger, tensor");
    /* The last = is the one that counts: operator= is a function. */
    const char *equals = plg_find_last(text, '=');
    const size_t length = equals ? (size_t)(equals - text.text) : text.length;
    rule.pattern = plg_trim((struct plg_slice){text.text, length});
    rule.level = equals ? parse_level(plg_slice_from(text, length + 1)) : 0;
    return rule;
}

/* Stores good rules in PLG_FILTER_MAX bytes, and returns NULL; or returns what is wrong. */
static const char *store_filter(char *filter, struct plg_slice value)
{
    if (value.length >= PLG_FILTER_MAX) {
        return "it is too long";
    }
    for (struct plg_slice rest = value; rest.length;) {
        const struct plg_slice text = plg_trim(plg_take_until(&rest, ','));
        const struct rule rule = parse_rule(text);
        if (text.length && (!rule.subject || !rule.level)) {
            return !rule.subject ? "a rule starts with func:, class:, file:, logger: or tensor:"
                                 : "a rule ends with = and a level";
        }
    }
    *plg_put_slice(filter, value) = '\0';
    return NULL;
}

static bool glob_matches(struct plg_slice pattern, const char *text)
{
    return plg_matches_pattern(pattern, plg_slice_of(text));
}

/* Whether the pattern matches a qualified name, or any end of it that starts after a ::. */
static bool matches_any_end(struct plg_slice pattern, struct plg_slice name)
{
    while (name.length && !plg_matches_pattern(pattern, name)) {
        name = plg_from_first(name, "::");
        name = plg_slice_from(name, name.length ? 2 : 0);
    }
    return name.length > 0;
}

/* The rules class:Conv and func:Conv::run. */
static bool member_matches(struct rule rule, const struct paramlog_site_ *site)
{
    char room[2 * PLG_CLASS_NAME_MAX + 2];
    struct plg_slice name = plg_class_name(site, room);
    if (name.length && rule.subject == RULE_FUNC) {
        const struct plg_slice function = {site->function,
                                           strnlen(site->function, PLG_CLASS_NAME_MAX)};
        name.length = (size_t)(plg_put_slice(plg_put(room + name.length, "::"), function) - room);
    }
    return matches_any_end(rule.pattern, name);
}

/* A file is matched by its path, or by any part of it that starts after a slash. */
static bool rule_matches(struct rule rule, const struct paramlog_site_ *site)
{
    if (rule.subject == RULE_CLASS) {
        return member_matches(rule, site);
    }
    if (rule.subject == RULE_FUNC && plg_contains(rule.pattern, "::") &&
        member_matches(rule, site)) {
        return true;
    }
    if (rule.subject != RULE_FILE) {
        return glob_matches(rule.pattern,
                            rule.subject == RULE_FUNC ? site->function : site->logger);
    }
    for (const char *path = site->file; *path; path++) {
        if ((path == site->file || plg_is_separator(path[-1])) &&
            glob_matches(rule.pattern, path)) {
            return true;
        }
    }
    return false;
}

/* Before the name is known, a rule can only lower the level, unless it matches every name. */
static int apply_tensor_rule(struct rule rule, const struct paramlog_site_ *site, const char *name,
                             int level)
{
    if (name) {
        return glob_matches(rule.pattern, name) ? rule.level : level;
    }
    if (site->role != PARAMLOG_ROLE_VALUES_) {
        return level;
    }
    return rule.level < level || plg_equal(rule.pattern, plg_slice_of("*")) ? rule.level : level;
}

/* The level that the last matching rule gives the site, or else `level`. */
static int filtered_level(const char *filter, const struct paramlog_site_ *site,
                          const char *tensor_name, int level)
{
    for (struct plg_slice rest = plg_slice_of(filter); rest.length;) {
        const struct rule rule = parse_rule(plg_take_until(&rest, ','));
        if (rule.level && rule.subject == RULE_TENSOR) {
            level = apply_tensor_rule(rule, site, tensor_name, level);
        } else if (rule.level && rule_matches(rule, site)) {
            level = rule.level;
        }
    }
    return level;
}

bool plg_has_tensor_rule(const char *filter)
{
    for (struct plg_slice rest = plg_slice_of(filter); rest.length;) {
        if (parse_rule(plg_take_until(&rest, ',')).subject == RULE_TENSOR) {
            return true;
        }
    }
    return false;
}

/* The `fields` setting: pairs that every line has. */

#define CONSTANT_KEY_MAX 64

/* A number as JSON writes one, without an exponent. */
static bool is_plain_number(struct plg_slice text)
{
    text = plg_slice_from(text, plg_starts_with(text, plg_slice_of("-")));
    size_t points = 0;
    for (size_t at = 0; at < text.length; at++) {
        const bool point = text.text[at] == '.' && at > 0 && at + 1 < text.length && !points++;
        if (!point && !plg_is_digit(text.text[at])) {
            return false;
        }
    }
    return text.length && (text.text[0] != '0' || text.length == 1 || text.text[1] == '.');
}

static bool is_constant_key(struct plg_slice key)
{
    for (size_t at = 0; at < key.length; at++) {
        if (!plg_is_word(key.text[at]) && key.text[at] != '-') {
            return false;
        }
    }
    return key.length > 0 && key.length <= CONSTANT_KEY_MAX;
}

static struct plg_slice take_bare_value(struct plg_slice *rest)
{
    struct plg_slice value = {rest->text, 0};
    while (value.length < rest->length && !plg_is_space(rest->text[value.length])) {
        value.length++;
    }
    *rest = plg_slice_from(*rest, value.length);
    return value;
}

/* a=1,b=2 is an easy slip, since filters are written that way. */
static bool joins_pairs_with_commas(struct plg_slice value)
{
    plg_take_until(&value, ',');
    return memchr(value.text, '=', value.length) != NULL;
}

/* False if it does not fit. */
static bool add_constant(char *text, struct plg_slice key, struct plg_slice value, bool quoted,
                         bool json)
{
    const char *limit = text + PLG_CONSTANTS_MAX - 16;
    char *out = text + strlen(text);
    if (key.length + value.length + 4 > (size_t)(limit - out)) {
        return false;
    }
    out = plg_put(plg_put_slice(plg_put(out, json ? ",\"" : " "), key), json ? "\":" : "=");
    const bool typed = !quoted && (is_plain_number(value) || plg_is_among(value, "true false"));
    out = typed ? plg_put_slice(out, value) : plg_put_string(out, limit, value, json);
    *out = '\0';
    return out <= limit;
}

/* Returns NULL, or what is wrong. */
static const char *store_constants(struct plg_constants *constants, struct plg_slice value)
{
    memset(constants, 0, sizeof *constants);
    for (struct plg_slice rest = plg_trim(value); rest.length; rest = plg_trim(rest)) {
        const bool has_equals = memchr(rest.text, '=', rest.length) != NULL;
        const struct plg_slice key = plg_trim(plg_take_until(&rest, '='));
        if (!has_equals || !is_constant_key(key)) {
            return "a key is up to 64 letters, digits, _ and -, followed by =";
        }
        const enum plg_key own = plg_find_key(key);
        if ((own != PLG_KEY_OTHER && own != PLG_KEY_CLASS) || plg_is_among(key, constants->keys)) {
            return "a key is repeated, or is one of the line's own";
        }
        const bool quoted = plg_starts_with(rest, plg_slice_of("\""));
        rest = plg_slice_from(rest, quoted);
        if (quoted && !memchr(rest.text, '"', rest.length)) {
            return "a quote is not closed";
        }
        const struct plg_slice text = quoted ? plg_take_until(&rest, '"') : take_bare_value(&rest);
        if (!quoted && joins_pairs_with_commas(text)) {
            return "spaces separate the pairs, not commas";
        }
        if (!add_constant(constants->logfmt, key, text, quoted, false) ||
            !add_constant(constants->json, key, text, quoted, true)) {
            return "it is too long";
        }
        plg_put(plg_put_slice(constants->keys + strlen(constants->keys), key), " ");
    }
    return NULL;
}

/* The table of settings */

#define FORMAT_WORDS "logfmt, json, pretty"

static const char *parse_choice(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    *(int *)field = find_spelling(value, setting->valid);
    return *(int *)field ? NULL : "";
}

static const char *parse_filter(const struct plg_setting *setting, void *field,
                                struct plg_slice value)
{
    (void)setting;
    return store_filter(field, value);
}

static const char *parse_constants(const struct plg_setting *setting, void *field,
                                   struct plg_slice value)
{
    (void)setting;
    return store_constants(field, value);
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
    output->target = find_spelling(value, "stderr, stdout, callback, none");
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
        find_word(plg_slice_from(text, digits), ",b,b, k,kb,kib, m,mb,mib, g,gb,gib, t,tb,tib");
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
    return find_spelling(value, "none") ? NULL : parse_amount(field, value, 1 << 10, INT64_MAX);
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
    return find_word(value, "all") ? NULL : parse_amount(field, value, 0, INT64_MAX - 1);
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
    return find_spelling(value, "none") ? NULL : store_path(field, value);
}

#define INDEX_VALUES "all, or an index from 0"
#define FIELD_AT(name) offsetof(struct plg_settings, name)
/* clang-format off */
#define OUTPUT_ROWS(i, key, format_key)                                                            \
    {key, parse_output, FIELD_AT(outputs[i]), PLG_OUTPUT_VALUES,                                   \
     PLG_TOUCHES_OUTPUTS | PLG_STARTS_WITH_PATH},                                                  \
    {format_key, parse_choice, FIELD_AT(outputs[i].format), FORMAT_WORDS, PLG_TOUCHES_OUTPUTS},    \
    {key "_level", parse_choice, FIELD_AT(outputs[i].level), LEVEL_WORDS, PLG_TOUCHES_OUTPUTS}
/* clang-format on */

const struct plg_setting plg_setting_table[] = {
    {"level", parse_choice, FIELD_AT(level), LEVEL_WORDS, 0},
    {"filter", parse_filter, FIELD_AT(filter),
     "rules such as func:conv*=debug,file:pool.c=off,logger:graph=trace,tensor:ffn*=info, "
     "with the levels " LEVEL_WORDS,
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
    while (setting->key && !same_word(key, plg_slice_of(setting->key))) {
        setting++;
    }
    return setting->key ? setting : NULL;
}

void plg_default_settings(struct plg_settings *settings)
{
    memset(settings, 0, sizeof *settings);
    settings->level = PARAMLOG_INFO;
    settings->mode = PLG_MODE_SYNC;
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

int plg_threshold(const struct plg_settings *settings, const struct paramlog_site_ *site,
                  const char *tensor_name)
{
    const int level = filtered_level(settings->filter, site, tensor_name, settings->level);
    int lowest = PLG_LEVEL_OFF;
    for (int i = 0; i < plg_outputs_in_use(settings); i++) {
        const struct plg_output_settings *output = settings->outputs + i;
        lowest =
            output->target != PLG_TARGET_NONE && output->level < lowest ? output->level : lowest;
    }
    return level > lowest ? level : lowest;
}
