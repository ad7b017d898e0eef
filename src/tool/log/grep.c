/* paramlog grep */
#include "text/pattern.h"
#include "tool/cli.h"
#include "tool/log/condition.h"
#include "tool/log/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: paramlog grep [OPTION]... CONDITION... [FILE]...\n"
    "Prints the records for which every condition holds. With no FILE, or for -, it reads stdin.\n"
    "\n"
    "A condition is KEY=VALUE, or has != < <= > >= in place of =. In a key or a value, * stands\n"
    "for any text. It holds if any field with such a key passes. Numbers compare as numbers,\n"
    "`level` by severity and `ts` by time. A value in double quotes is exactly that text.\n"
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
    struct plg_slice *keys;
    size_t key_count;
    enum plg_output_format format;
    bool counts, inverts;
    int64_t most;
};

static void add_keys(struct search *s, const char *list)
{
    struct plg_slice rest = plg_slice_of(list);
    do {
        const struct plg_slice key = plg_trim(plg_take_until(&rest, ','));
        *PLG_APPEND(s->keys, s->key_count) = key;
        if (!key.length) {
            plg_cli_misuse("--keys '%s' has an empty key", list);
        }
    } while (rest.length);
}

static void parse_options(struct search *s, int argc, char **argv)
{
    enum { FORMAT = PLG_LONG_ONLY };
    static const struct option options[] = {
        {"keys", required_argument, NULL, 'k'},      {"count", no_argument, NULL, 'c'},
        {"invert-match", no_argument, NULL, 'v'},    {"max-count", required_argument, NULL, 'm'},
        {"format", required_argument, NULL, FORMAT}, {0}};
    for (int option; (option = plg_cli_option(argc, argv, options, help)) != -1;) {
        s->counts |= option == 'c';
        s->inverts |= option == 'v';
        if (option == 'k') {
            add_keys(s, optarg);
        } else if (option == FORMAT) {
            s->format = plg_output_format_of(optarg);
        } else if (option == 'm' &&
                   (!plg_integer_of(plg_slice_of(optarg), &s->most) || s->most < 0)) {
            plg_cli_misuse("--max-count takes a whole number, not '%s'", optarg);
        }
    }
}

/* The first operand is a condition. So are those after it that have an operator, but for a path
 * that exists and has a slash, such as runs/lr=0.1/app.log. */
static void parse_conditions(struct search *s, int argc, char **argv)
{
    if (optind == argc) {
        plg_cli_misuse("no condition was given");
    }
    s->conditions = plg_cli_resize(NULL, (size_t)argc, sizeof *s->conditions);
    do {
        const char *wrong =
            plg_parse_condition(s->conditions + s->condition_count++, plg_slice_of(argv[optind]));
        if (wrong) {
            plg_cli_misuse("'%s': %s", argv[optind], wrong);
        }
    } while (++optind < argc && strpbrk(argv[optind], "=<>") &&
             !(strchr(argv[optind], '/') && access(argv[optind], F_OK) == 0));
}

static bool is_selected(const struct search *s, const struct plg_entry *entry)
{
    size_t held = 0;
    for (size_t i = 0; i < s->condition_count; i++) {
        /* One that has yet to meet its key is tried in any case, for warn_of_unseen_keys. */
        if (held == i || !s->conditions[i].key_seen) {
            held += plg_satisfies(s->conditions + i, entry);
        }
    }
    return (held == s->condition_count) != s->inverts;
}

/* In the order of the keys, each field once. Trees keep their first line. */
static size_t choose_fields(const struct search *s, const struct plg_entry *entry,
                            struct plg_field *chosen)
{
    static bool taken[PLG_FIELDS_MAX];
    size_t count = s->format == PLG_AS_PRETTY ? PLG_HEAD_FIELDS : 0;
    memcpy(chosen, entry->fields, count * sizeof *chosen);
    memset(taken, false, entry->count);
    memset(taken, true, count);
    for (size_t k = 0; k < s->key_count; k++) {
        for (size_t i = 0; i < entry->count; i++) {
            if (!taken[i] && plg_is_at_or_under(s->keys[k], entry->fields[i].key)) {
                chosen[count++] = entry->fields[i];
                taken[i] = true;
            }
        }
    }
    return count;
}

static void print_chosen(const struct search *s, const struct plg_entry *entry)
{
    static struct plg_field chosen[PLG_FIELDS_MAX];
    static struct plg_buffer out;
    static struct plg_parser parser;
    const size_t count = choose_fields(s, entry, chosen);
    out.length = 0;
    (s->format == PLG_AS_JSON ? plg_append_object : plg_append_logfmt)(&out, chosen, count);
    if (s->format == PLG_AS_PRETTY && plg_split_logfmt(&parser, plg_contents(&out))) {
        plg_print_entry(&parser.entry, PLG_AS_PRETTY);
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

int plg_grep_main(int argc, char **argv)
{
    struct search s = {.format = PLG_AS_LOGFMT, .most = INT64_MAX};
    parse_options(&s, argc, argv);
    parse_conditions(&s, argc, argv);
    struct plg_log *log = plg_log_open(argv + optind, argc - optind, 0);
    int64_t selected = 0;
    for (const struct plg_entry *entry; selected < s.most && (entry = plg_log_next(log));) {
        if (!is_selected(&s, entry)) {
            continue;
        }
        selected++;
        if (!s.counts && s.key_count) {
            print_chosen(&s, entry);
        } else if (!s.counts) {
            plg_print_entry(entry, s.format);
        }
    }
    const bool sound = plg_log_close(log);
    if (s.counts) {
        printf("%" PRId64 "\n", selected);
    }
    if (sound && selected < s.most) {
        warn_of_unseen_keys(&s);
    }
    free(s.conditions);
    free(s.keys);
    return !sound ? PLG_TROUBLE : selected ? EXIT_SUCCESS : EXIT_FAILURE;
}
