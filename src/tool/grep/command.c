#include "tool/grep/command.h"

#include "os/paths.h"
#include "os/tool.h"
#include "record/keys.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/grep/condition.h"
#include "tool/output/print.h"
#include "tool/output/to_json.h"
#include "tool/reader/from_logfmt.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: paramlog grep [OPTION]... CONDITION... [FILE]...\n"
    "Prints the records for which every condition holds. With no FILE, or for -, it reads stdin.\n"
    "\n"
    "A condition is KEY=VALUE, or has != < <= > >= in place of =. In a key or a value, * stands\n"
    "for any text and ? for any byte. It holds if any field with such a key passes.\n"
    "Numbers compare as numbers, `level` by severity and `ts` by time.\n"
    "A value in double quotes is exactly that text.\n"
    "\n"
    "  -k, --keys=KEY,...   print only these fields; a struct's key stands for all of its fields\n"
    "  -c, --count          print only the number of records\n"
    "  -v, --invert-match   select the other records\n"
    "  -m, --max-count=N    stop after N records\n"
    "      --format=FORMAT  logfmt (the default), json or pretty\n"
    "      --help           show this help\n"
    "\n"
    "Examples:\n"
    "  paramlog grep 'func=conv*' 'conv_info.stride_x>1' app.log\n"
    "  paramlog grep -m 1 --format=pretty '*.nan>0' app.log\n"
    "  paramlog grep -k 'func,*.shape' 'level>=warn' app.log\n"
    "\n"
    "The exit status is 0 if a record was selected, 1 if none was, and 2 for trouble.\n";

struct search {
    struct plg_condition *conditions;
    size_t condition_count;
    struct plg_key_patterns keys;
    enum plg_output_format format;
    bool counts, inverts;
    size_t most;
};

static void parse_options(struct search *s, struct plg_arguments *arguments)
{
    enum { FORMAT = PLG_LONG_ONLY };
    static const struct plg_option options[] = {
        {"keys", true, 'k'},      {"count", false, 'c'},    {"invert-match", false, 'v'},
        {"max-count", true, 'm'}, {"format", true, FORMAT}, {0}};
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        s->counts |= option == 'c';
        s->inverts |= option == 'v';
        if (option == 'k') {
            plg_parse_key_patterns(&s->keys, "keys", arguments->value);
        } else if (option == FORMAT) {
            s->format = plg_parse_output_format(arguments->value);
        } else if (option == 'm') {
            s->most = plg_parse_max_count(arguments->value);
        }
    }
}

/* The first operand is a condition. So are those after it that have an operator, but for a path
 * that exists and has a slash, such as runs/lr=0.1/app.log. */
static void parse_conditions(struct search *s, struct plg_arguments *arguments)
{
    if (!arguments->count) {
        plg_cli_misuse("no condition was given");
    }
    s->conditions = plg_cli_resize(NULL, (size_t)arguments->count, sizeof *s->conditions);
    struct plg_file_facts facts;
    const char *word = *arguments->words;
    do {
        const char *wrong =
            plg_parse_condition(s->conditions + s->condition_count++, plg_slice_of(word));
        if (wrong) {
            plg_cli_misuse("'%s': %s", word, wrong);
        }
        word = *++arguments->words;
    } while (--arguments->count && strpbrk(word, "=<>") &&
             !(plg_last_part(word) != word && plg_tool_look_up(word, &facts)));
}

static bool is_selected(const struct search *s, const struct plg_log_record *record)
{
    size_t held = 0;
    for (size_t i = 0; i < s->condition_count; i++) {
        /* One that has yet to meet its key is tried in any case, for warn_of_unseen_keys. */
        if (held == i || !s->conditions[i].key_seen) {
            held += plg_satisfies(s->conditions + i, record);
        }
    }
    return (held == s->condition_count) != s->inverts;
}

/* In the order of the keys, each field once. Trees keep their first line. */
static size_t choose_fields(const struct search *s, const struct plg_log_record *record,
                            struct plg_field *chosen)
{
    static bool taken[PLG_FIELDS_MAX];
    size_t count = s->format == PLG_AS_PRETTY ? record->places[PLG_KEY_CALLER] : 0;
    memcpy(chosen, record->fields, count * sizeof *chosen);
    memset(taken, false, record->count);
    memset(taken, true, count);
    for (size_t k = 0; k < s->keys.count; k++) {
        for (size_t i = 0; i < record->count; i++) {
            if (!taken[i] && plg_is_at_or_under(s->keys.items[k], record->fields[i].key)) {
                chosen[count++] = record->fields[i];
                taken[i] = true;
            }
        }
    }
    return count;
}

static void print_chosen(const struct search *s, const struct plg_log_record *record)
{
    static struct plg_field chosen[PLG_FIELDS_MAX];
    static struct plg_buffer out;
    static struct plg_record_builder builder;
    const size_t count = choose_fields(s, record, chosen);
    out.length = 0;
    if (s->format == PLG_AS_JSON) {
        plg_append_object(&out, chosen, count, plg_append_scalar);
    } else {
        plg_append_logfmt(&out, chosen, count);
    }
    if (s->format == PLG_AS_PRETTY && plg_read_logfmt(&builder, plg_contents(&out))) {
        plg_print_record(&builder.record, PLG_AS_PRETTY);
    } else {
        plg_append(&out, plg_slice_of("\n"));
        plg_print(plg_contents(&out));
    }
}

/* A mistyped key must not pass for a clean bill of health. */
static void warn_of_unseen_keys(const struct search *s)
{
    for (const struct plg_condition *c = s->conditions; c < s->conditions + s->condition_count;
         c++) {
        if (!c->key_seen) {
            plg_cli_warn("no record has the key '%.*s'", (int)c->key.length, c->key.text);
        }
    }
}

int plg_grep_main(struct plg_arguments *arguments)
{
    struct search s = {.format = PLG_AS_LOGFMT, .most = SIZE_MAX};
    parse_options(&s, arguments);
    parse_conditions(&s, arguments);
    struct plg_log *log = plg_log_open(arguments->words, arguments->count, 0);
    size_t selected = 0;
    for (const struct plg_log_record *record; selected < s.most && (record = plg_log_next(log));) {
        if (!is_selected(&s, record)) {
            continue;
        }
        selected++;
        if (!s.counts && s.keys.count) {
            print_chosen(&s, record);
        } else if (!s.counts) {
            plg_print_record(record, s.format);
        }
    }
    const bool sound = plg_log_close(log);
    if (s.counts) {
        printf("%zu\n", selected);
    }
    if (sound && selected < s.most) {
        warn_of_unseen_keys(&s);
    }
    free(s.conditions);
    free(s.keys.items);
    return !sound ? PLG_TROUBLE : selected ? EXIT_SUCCESS : EXIT_FAILURE;
}
