/* paramlog run: the command line, and the start of the program. */
#include "tool/run/command.h"

#include "os/preload.h"
#include "os/tool.h"
#include "recorder/format.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/clang/compiler.h"
#include "tool/rules/rules.h"
#include "tool/run/build.h"
#include "tool/run/interface.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As shells have them. */
enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

static const char help[] =
    "Usage: paramlog run -H HEADER [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "       paramlog run -H HEADER [OPTION]... --emit FILE.c\n"
    "Logs the calls that an unmodified program makes to a shared C library: the arguments by\n"
    "name, the result, the duration and who called. It needs the header and a C compiler.\n"
    "\n"
    "  -H, --header=HEADER      a file, or a name as in #include <HEADER>\n"
    "  -f, --functions=PATTERN  log only these functions, such as 'cblas_[sd]gemm*'\n"
    "  -o, --output=LOG         write a new LOG instead of standard error\n"
    "  -I, --include=DIR        look for headers here too\n"
    "  -D, --define=NAME[=X]    define a macro for the headers\n"
    "      --emit=FILE.c        write the source of the shim, to edit or cross-compile\n"
    "\n" PLG_RULES_HELP
    "Rules for BLAS, LAPACK, oneDNN, ggml, XNNPACK, cuBLAS and cuDNN apply by themselves.\n"
    "\n"
    "-H, -f, -I and -D may repeat. The PARAMLOG_ settings apply. The exit status is the "
    "command's;\n"
    "or 2 for trouble before it starts, 126 if it cannot be run, and 127 if it is not found.\n"
    "\n"
    "Examples:\n"
    "  paramlog run -H CL/cl.h -f 'clGet*' -- clinfo\n"
    "  paramlog run -H dnnl.h -o good.log -- ./app --batch 8\n"
    "  paramlog run -H fft.h --shape fft_plan.dims:rank --out fft_plan.plan -- ./app\n"
    "  paramlog run -H zlib.h -f 'deflate*' --emit shim.c\n";

/* In a log's path, the settings give % a meaning, which it must not get in the folder's name. */
static char *absolute(const char *path, bool is_log)
{
    char *folder = *path == '/' ? NULL : plg_working_folder();
    if (*path != '/' && !folder) {
        plg_cli_die("cannot find the working directory: %s", strerror(errno));
    }
    const char *start = "";
    for (const char *c = folder; c && *c; c++) {
        start = PLG_TEMPORARY_TEXT("%s%c%s", start, *c, is_log && *c == '%' ? "%" : "");
    }
    free(folder);
    return PLG_TEMPORARY_TEXT("%s%s%s", start, *start ? "/" : "", path);
}

static bool is_folder(const char *path)
{
    struct plg_file_status facts;
    return plg_tool_stat(path, &facts) && facts.directory;
}

static char *header_named(const char *name)
{
    struct plg_file_status facts;
    const bool is_file = plg_tool_stat(name, &facts) && !facts.directory;
    char *header = is_file ? absolute(name, false) : PLG_TEMPORARY_TEXT("%s", name);
    if (!*header || strpbrk(header, *header == '/' ? "\"\n" : ">\n")) {
        plg_cli_misuse("an #include cannot name '%s'", header);
    }
    return header;
}

static struct plg_run_request parse_options(struct plg_arguments *arguments)
{
    enum { EMIT = PLG_LONG_ONLY };
    static const struct plg_option options[] = {{"header", true, 'H'},  {"functions", true, 'f'},
                                                {"output", true, 'o'},  {"define", true, 'D'},
                                                {"emit", true, EMIT},   PLG_RULE_OPTIONS,
                                                {"include", true, 'I'}, {0}};
    struct plg_run_request request = {.compiler = plg_default_command()};
    arguments->options_come_first = true;
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        char *value = arguments->value;
        /* --include names a folder, as -I does, or else a header of the user's. */
        option = option == PLG_RULE_INCLUDE && is_folder(value) ? 'I' : option;
        if (plg_take_rule_option(&request.rules, option, value)) {
            continue;
        }
        if (!*value) {
            plg_cli_misuse("an option has an empty value");
        } else if (option == 'H') {
            *PLG_APPEND(&request.headers) = header_named(value);
        } else if (option == 'f') {
            *PLG_APPEND(&request.patterns) = value;
        } else if (option == 'I') {
            plg_add_flag(&request.compiler, PLG_TEMPORARY_TEXT("-I%s", value));
        } else if (option == 'D') {
            *PLG_APPEND(&request.macros) = value;
        } else {
            *(option == EMIT ? &request.emit : &request.log) = value;
        }
    }
    if (request.headers.count == 0) {
        plg_cli_misuse("give the library's header with -H");
    }
    if (arguments->count == 0 && !request.emit) {
        plg_cli_misuse("give a command after --, or --emit");
    }
    if (request.patterns.count == 0) {
        *PLG_APPEND(&request.patterns) = PLG_TEMPORARY_TEXT("*");
    }
    plg_defer_free((void *)request.headers.items);
    plg_defer_free((void *)request.patterns.items);
    plg_defer_free((void *)request.macros.items);
    return request;
}

static _Noreturn void die_unable_to_run(const char *name)
{
    const int error = errno;
    plg_cli_warn("cannot run %s: %s", name, strerror(error));
    plg_cli_exit(error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

static const char *find_program(const char *name)
{
    static const char *const advice[] = {
        [PLG_IS_STATIC] = "is linked statically, so no shim can be loaded into it. Link it with "
                          "the shared library, or use paramlog instrument on the library's source",
        [PLG_IS_PRIVILEGED] = "is set-uid or set-gid, or has capabilities, so the loader puts no "
                              "shim into it. Run a plain copy of it, or run paramlog as its owner",
        [PLG_IS_FOREIGN] =
            "is for another processor or C library than paramlog. Shims need glibc. For "
            "another processor, write one with --emit, and compile it for that"};
    char *found = plg_find_command(name);
    if (!found) {
        die_unable_to_run(name);
    }
    const char *program = PLG_TEMPORARY_TEXT("%s", found);
    free(found);
    const enum plg_obstacle obstacle = plg_obstacle_to_preloading(program);
    if (obstacle != PLG_NO_OBSTACLE) {
        plg_cli_die("%s %s", program, advice[obstacle]);
    }
    return program;
}

/* One line for each reason. Returns how many functions are left. */
static size_t report_unwrapped(const struct plg_interface *interface)
{
    const struct plg_function *functions = interface->functions.items;
    const size_t total = interface->functions.count;
    size_t left = total;
    bool *reported = PLG_TEMPORARY(total);
    for (size_t i = 0; i < total; i++) {
        const char *obstacle = reported[i] ? NULL : functions[i].obstacle;
        struct plg_buffer names = {0};
        size_t count = 0;
        for (size_t k = i; obstacle && k < total; k++) {
            if (functions[k].obstacle && strcmp(functions[k].obstacle, obstacle) == 0) {
                reported[k] = true;
                plg_append_text(&names, " ");
                plg_append_text(&names, functions[k].name);
                count++;
            }
        }
        if (count) {
            plg_cli_warn("%zu of %zu functions cannot be logged, %s:%.*s", count, total, obstacle,
                         (int)names.length, names.text);
        }
        free(names.text);
        left -= count;
    }
    return left;
}

static bool is_recorder_file(const char *path)
{
    char magic[sizeof PLG_FILE_MAGIC - 1];
    const int input = plg_tool_open_input(path);
    const bool is = input >= 0 && plg_tool_read_at(input, magic, sizeof magic, 0) &&
                    memcmp(magic, PLG_FILE_MAGIC, sizeof magic) == 0;
    if (input >= 0) {
        plg_tool_close_input(input);
    }
    return is;
}

/* Each process appends to the log, so it is emptied here. A new one is the user's alone, since
 * nobody has chosen what goes into it. A recorder keeps its earlier files. */
static void empty_log(const char *path)
{
    struct plg_file_status facts;
    const bool exists = plg_tool_stat(path, &facts);
    const bool is_text = !exists || facts.directory || (facts.regular && !is_recorder_file(path));
    if (is_text && !strchr(path, '%') && strncmp(path, "/dev/std", strlen("/dev/std")) != 0) {
        if (!plg_make_private_file(path)) {
            plg_cli_die("cannot write %s: %s", path, strerror(errno));
        }
    }
}

/* An output is about to replace the file at `path`. */
static void protect_inputs(const char *path, const struct plg_words *headers, const char *program)
{
    struct plg_file_status output, input;
    for (size_t i = 0; path && plg_tool_stat(path, &output) && i <= headers->count; i++) {
        const char *other = i ? headers->items[i - 1] : program;
        if (other && plg_tool_stat(other, &input) && plg_is_same_file(&input, &output)) {
            plg_cli_die("the output would overwrite %s: choose another name", other);
        }
    }
}

int plg_run_main(struct plg_arguments *arguments)
{
    struct plg_run_request request = parse_options(arguments);
    const char *program = arguments->count ? find_program(arguments->words[0]) : NULL;
    protect_inputs(request.log, &request.headers, program);
    protect_inputs(request.emit, &request.headers, program);
    struct plg_interface interface = plg_read_interface(&request);
    const size_t wrapped = report_unwrapped(&interface);
    if (wrapped == 0) {
        plg_cli_die("no function is left to log");
    }
    plg_add_shipped_rules(&request.rules);
    if (request.emit) {
        plg_emit_shim(&request, &interface);
    }
    const char *cache = program ? plg_open_cache() : NULL;
    const char *shim = program ? plg_cached_shim(&request, &interface, cache) : NULL;
    plg_free_interface(&interface);
    plg_free_rules(&request.rules);
    plg_free_command(&request.compiler);
    if (!program) {
        plg_free_deferred();
        return EXIT_SUCCESS;
    }

    const struct plg_launch launch = {
        .program = program,
        .words = arguments->words,
        .shim = shim,
        .log = request.log ? absolute(request.log, true) : NULL,
        .folder = cache,
        .silence = PLG_TEMPORARY_TEXT(
            "paramlog run: no call was seen, to any of %zu function%s. Check that -f names one "
            "that the program calls, that the library is a shared one (ldd), and that no script "
            "on the way clears LD_PRELOAD or starts a static or set-uid program. Calls that a "
            "library "
            "binds to itself when it is linked are not seen\n",
            wrapped, wrapped == 1 ? "" : "s")};
    if (request.log) {
        empty_log(request.log);
    }
    plg_become_preloaded(&launch);
    die_unable_to_run(program);
}
