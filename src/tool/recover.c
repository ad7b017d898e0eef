/* paramlog recover: prints the records in a flight recorder's file, and a summary of what was
 * lost. */
#include "tool/commands.h"

#include "os/tool.h"
#include "recorder/format.h"
#include "render/pretty.h"
#include "render/walk.h"
#include "text/slice.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/output/print.h"
#include "tool/reader/record.h"
#include "tool/reader/recorder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: paramlog recover [OPTION]... FILE\n"
    "Prints the records in a flight recorder's file, of all threads, in order of time.\n"
    "The process may have died in any way, or may still be running. FILE may be - for stdin.\n"
    "\n"
    "      --format=FORMAT  logfmt (the default), json or pretty\n"
    "\n"
    "Examples:\n"
    "  PARAMLOG_MODE=recorder PARAMLOG_OUTPUT=app.rec ./app\n"
    "  paramlog recover app.rec | tail -n 20\n"
    "  paramlog recover --format=json app.rec.1    # the run before\n"
    "\n"
    "Counts go to stderr. The exit status is 0 for a sound file, 1 for one that is cut or "
    "damaged,\n"
    "of which the rest is printed, and 2 if it cannot be read at all.\n";

static void emit_unchanged(struct plg_slice line)
{
    fwrite(line.text, 1, line.length, stdout);
}

static void emit_pretty(struct plg_slice line)
{
    static struct plg_record_builder builder;
    static char tree[PLG_PRETTY_ROOM];
    if (plg_read_logfmt(&builder, plg_trim(line))) {
        plg_print_record(&builder.record, PLG_AS_PRETTY);
    } else {
        /* Damage can give a time that no record has, and the line is still worth seeing. */
        emit_unchanged((struct plg_slice){
            tree, (size_t)(plg_put_pretty(tree, line, plg_cli_colour()) - tree)});
    }
}

static void exit_unless_readable(const struct plg_recovery *s, const char *path, size_t size)
{
    if (s->state == PLG_FILE_FOREIGN) {
        plg_cli_die(size ? "%s is not a flight recorder's file, which PARAMLOG_MODE=recorder makes"
                         : "%s is empty",
                    path);
    }
    if (s->state == PLG_FILE_NEWER) {
        plg_cli_die("%s has format version %" PRIu32
                    ", and this paramlog reads up to %d; update it",
                    path, s->header.version, PLG_FILE_VERSION);
    }
}

static void report_unfinished_calls(const struct plg_recovery *s, const char *path)
{
    for (size_t i = 0; i < s->unfinished.count; i++) {
        const struct plg_layout *layout = s->unfinished.items[i].layout;
        plg_cli_warn("%s: the process ended while reading the arguments of tid=%" PRIu64 "%.*s",
                     path, s->unfinished.items[i].thread, (int)layout->logfmt_head.length,
                     plg_layout_text(layout) + layout->logfmt_head.at);
    }
}

/* Returns the exit status. */
static int report_summary(const struct plg_recovery *s, const char *path, bool live)
{
    const bool no_header = s->state == PLG_FILE_NO_HEADER;
    const bool intact = !no_header && !s->missing_bytes && !s->damaged && !s->undefined;
    if (no_header) {
        plg_cli_warn("%s: the header is damaged, so the pid is shown as 0", path);
    }
    if (s->missing_bytes) {
        plg_cli_warn("%s: the file is cut short by %" PRIu64 " bytes", path, s->missing_bytes);
    }
    if (s->header.fields_lost_at) {
        plg_cli_warn("%s: later lines lack the constant fields, for which there was no room", path);
    }
    if (s->appended_at) {
        plg_cli_warn(
            "%s: something was appended, perhaps lines in another mode; tail -c +%zu shows it",
            path, s->appended_at + 1);
    }
    if (s->damaged || s->undefined) {
        plg_cli_warn("%s: damaged blocks or definitions: %" PRIu64
                     "; records that lost their definition: %" PRIu64,
                     path, s->damaged, s->undefined);
    }
    plg_cli_warn("%s: %zu recovered, %" PRIu64 " %s, %" PRIu64 " dropped%s", path, s->count,
                 s->overwritten, intact ? "overwritten" : "or more overwritten or lost",
                 s->header.dropped,
                 no_header          ? ""
                 : live             ? "; the process is running"
                 : s->header.exited ? "; the process exited"
                                    : "; the process did not reach the end of exit()");
    if (!live && !s->header.exited) {
        report_unfinished_calls(s, path);
    }
    return intact ? EXIT_SUCCESS : EXIT_FAILURE;
}

int plg_recover_main(struct plg_arguments *arguments)
{
    static const struct plg_option options[] = {{"format", true, PLG_LONG_ONLY}, {0}};
    enum plg_output_format format = PLG_AS_LOGFMT;
    while (plg_next_option(arguments, options, help) != PLG_OPTIONS_END) {
        format = plg_parse_output_format(arguments->value);
    }
    if (arguments->count != 1) {
        plg_cli_misuse("give one file");
    }
    const char *path = arguments->words[0];
    const struct plg_snapshot snapshot = plg_take_snapshot(path);
    struct plg_recovery recovery = plg_recover_records(snapshot.bytes, snapshot.size);
    exit_unless_readable(&recovery, path, snapshot.size);
    plg_render_recovery(&recovery, format == PLG_AS_JSON ? PLG_STYLE_JSON : PLG_STYLE_LOGFMT,
                        format == PLG_AS_PRETTY ? emit_pretty : emit_unchanged);
    fflush(stdout);
    const int status = report_summary(&recovery, path, snapshot.live);
    plg_free_recovery(&recovery);
    free(snapshot.bytes);
    return status;
}
