/* paramlog diff: finds where two runs part. */
#include "tool/diff/command.h"

#include "os/tool.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/diff/elements.h"
#include "tool/diff/findings.h"
#include "tool/diff/pairing.h"
#include "tool/diff/report.h"
#include "tool/diff/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: paramlog diff [OPTION]... GOOD BAD\n"
    "Shows where two runs part, the error in each dumped tensor, and where that error jumps.\n"
    "Times, ids, durations, addresses, source lines and the interleaving of threads do not count.\n"
    "Each side is a log, a .npy, .npz or .safetensors file, or a folder of .npy or .safetensors\n"
    "files. One of the logs may be -, for standard input. Tensors pair by name, or else by "
    "value.\n\n"
    "  -a, --atol=X          numbers may differ by X (0)\n"
    "  -r, --rtol=X          and by X times the good one (0)\n"
    "      --nmse=X          judge tensors only by a normalised mean squared error of up to X\n"
    "  -i, --ignore=KEY,...  leave out these keys and their members; * is a wildcard; may repeat\n"
    "      --names=FILE      pair tensors by its lines; see below\n"
    "      --write-names=F   write the pairs that were found to F, as such a file\n"
    "      --good-layout=L   the layout of GOOD's tensors that state none, such as nchw; it goes\n"
    "                        for those of that rank, with or without the leading n\n"
    "      --bad-layout=L    the same for BAD\n"
    "      --good-dumps=DIR  where GOOD's dumps are, if not under its folder or where it says\n"
    "      --bad-dumps=DIR   the same for BAD\n"
    "  -m, --max-count=N     show the first N differences (1); 'all' also unfolds the chart\n"
    "  -q, --quiet           give only the exit status and warnings\n"
    "      --format=json     give the verdict, the steps and each tensor's error as JSON\n"
    "      --report=FILE     write an HTML page too, with pictures of where the errors lie\n\n"
    "A line of a names file has a good name and then a bad one. The first that matches holds.\n"
    "  lm_head result_output    these two go together\n"
    "  layers.*.mlp ffn_out-*   each * or ? on the right is what the same one matched on the left\n"
    "  \"Qcur (reshaped)\" q      quote a name that has a space, a comma, ; = or ->\n"
    "  node_* -                 leave these out; a last line '* -' leaves out all the rest\n"
    "  # text                   a comment\n\n"
    "Exit status: 0 if the runs are the same, 1 if they differ, 2 for trouble or if it cannot "
    "tell.\n\n"
    "Examples:\n"
    "  paramlog diff good.log bad.log\n"
    "  paramlog diff --rtol 1e-4 --atol 1e-6 cpu/app.log gpu/app.log\n"
    "  paramlog diff --report diff.html torch.npz int8/app.log\n"
    "  ./app 2>&1 | paramlog diff --ignore 'seed,*.strides' good.log -\n";

enum {
    GOOD_DUMPS = PLG_LONG_ONLY,
    BAD_DUMPS,
    GOOD_LAYOUT,
    BAD_LAYOUT,
    NMSE,
    NAMES,
    WRITE_NAMES,
    FORMAT,
    REPORT
};

static const struct plg_option options[] = {{"atol", true, 'a'},
                                            {"rtol", true, 'r'},
                                            {"nmse", true, NMSE},
                                            {"ignore", true, 'i'},
                                            {"names", true, NAMES},
                                            {"write-names", true, WRITE_NAMES},
                                            {"format", true, FORMAT},
                                            {"max-count", true, 'm'},
                                            {"quiet", false, 'q'},
                                            {"report", true, REPORT},
                                            {"good-dumps", true, GOOD_DUMPS},
                                            {"bad-dumps", true, BAD_DUMPS},
                                            {"good-layout", true, GOOD_LAYOUT},
                                            {"bad-layout", true, BAD_LAYOUT},
                                            {0}};

struct request {
    struct plg_report_options report;
    bool quiet, json;
    const char *page, *new_names;
    struct plg_name_rules rules;
};

static double parse_tolerance(const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || value < 0) {
        plg_cli_misuse("a tolerance is a number from 0 up, such as 1e-5, not '%s'", text);
    }
    return value;
}

static const char *parse_directory(const char *path)
{
    struct plg_file_status facts;
    if (!plg_tool_stat(path, &facts) || !facts.directory) {
        plg_cli_die("%s is no directory", path);
    }
    return path;
}

static const char *parse_layout(char *text)
{
    if (!plg_is_layout(text)) {
        plg_cli_misuse("a layout has a letter for each dimension, such as nchw or nhwc, not '%s'",
                       text);
    }
    for (char *letter = text; *letter; letter++) {
        *letter = plg_lower(*letter);
    }
    return text;
}

static void take_option(struct plg_diff *diff, struct request *request, int option, char *value)
{
    switch (option) {
    case 'a':
        diff->tolerance.absolute = parse_tolerance(value);
        break;
    case 'r':
        diff->tolerance.relative = parse_tolerance(value);
        break;
    case NMSE:
        diff->tolerance.nmse = parse_tolerance(value);
        diff->tolerance.by_nmse = true;
        break;
    case 'i':
        plg_parse_key_patterns(&diff->ignored, "ignore", value);
        break;
    case NAMES:
        plg_read_name_rules(&request->rules, value);
        break;
    case WRITE_NAMES:
        request->new_names = value;
        break;
    case FORMAT:
        request->json = plg_parse_choice("format", value, "text json") == 1;
        break;
    case 'm':
        request->report = (struct plg_report_options){plg_parse_max_count(value), true};
        break;
    case 'q':
        request->quiet = true;
        break;
    case REPORT:
        request->page = value;
        break;
    case GOOD_LAYOUT:
    case BAD_LAYOUT:
        diff->runs[option == GOOD_LAYOUT ? PLG_GOOD : PLG_BAD].layout = parse_layout(value);
        break;
    default:
        diff->runs[option == GOOD_DUMPS ? PLG_GOOD : PLG_BAD].dumps = parse_directory(value);
    }
}

static bool is_one_file(const char *a, const char *b)
{
    struct plg_file_status facts[2];
    return a && b && plg_tool_stat(a, &facts[0]) && plg_tool_stat(b, &facts[1]) &&
           facts[0].regular && plg_is_same_file(&facts[0], &facts[1]);
}

static bool write_names(struct plg_diff *diff, const struct plg_chart *chart, const char *path)
{
    struct PLG_LIST(struct plg_pair) pairs = {0};
    for (size_t i = 0; i < chart->rows.count; i++) {
        if (chart->rows.items[i].pair.basis != PLG_BY_PLACE) {
            *PLG_APPEND(&pairs) = chart->rows.items[i].pair;
        }
    }
    const bool written = plg_write_names(diff, pairs.items, pairs.count, path);
    free(pairs.items);
    return written;
}

static int compare_sides(struct plg_diff *diff, struct request *request)
{
    plg_pair_by_name(diff, &request->rules);
    plg_warn_of_unused_rules(&request->rules);
    if (!plg_has_arrays(diff)) {
        plg_pair_by_order(diff);
        plg_pair_by_value(diff);
    }
    struct plg_findings found;
    plg_make_findings(diff, &found);
    int status = plg_status_of(&found);
    if (!request->quiet && request->json) {
        plg_print_json(diff, &found);
    } else if (!request->quiet) {
        plg_print_report(diff, &found, request->report);
    } else if (status == PLG_TROUBLE) {
        plg_cli_warn("cannot tell: not every tensor was compared");
    }
    if (request->new_names && !write_names(diff, &found.chart, request->new_names)) {
        status = PLG_TROUBLE;
    }
    if (request->page && !plg_write_page(diff, &found, request->page)) {
        status = PLG_TROUBLE;
    }
    plg_free_findings(&found);
    return status;
}

int plg_diff_main(struct plg_arguments *arguments)
{
    struct plg_diff diff = {0};
    struct request request = {.report = {.shown = 1}};
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        take_option(&diff, &request, option, arguments->value);
    }
    if (arguments->count != PLG_SIDES) {
        plg_cli_misuse(
            "it takes two logs or sets of arrays, the good run's and then the bad run's");
    }
    if (!strcmp(arguments->words[0], "-") && !strcmp(arguments->words[1], "-")) {
        plg_cli_misuse("only one log can be standard input");
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        struct plg_diff_run *run = &diff.runs[side];
        run->path = arguments->words[side];
        if (is_one_file(request.page, run->path) || is_one_file(request.page, request.rules.path)) {
            plg_cli_misuse("the report would overwrite %s", request.page);
        }
        if (is_one_file(request.new_names, run->path) ||
            is_one_file(request.new_names, request.rules.path)) {
            plg_cli_misuse("the names would overwrite %s", request.new_names);
        }
        run->name = plg_printable(strcmp(run->path, "-") ? run->path : "(standard input)");
    }
    const int status = plg_load_sides(&diff) ? compare_sides(&diff, &request) : PLG_TROUBLE;
    plg_free_name_rules(&request.rules);
    plg_free_diff(&diff);
    return status;
}
