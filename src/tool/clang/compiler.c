#include "tool/clang/compiler.h"

#include "os/programs.h"
#include "os/sources.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static struct plg_slice file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return plg_slice_of(slash ? slash + 1 : path);
}

static char *text_of(struct plg_slice slice)
{
    return PLG_TEMPORARY_TEXT("%.*s", (int)slice.length, slice.text);
}

/* --- Running a compiler. */

/* The list ends with NULL, and lasts until plg_free_deferred. */
static char **words_of(const struct plg_command *command, const char *const *more)
{
    struct plg_words words = {0};
    *PLG_APPEND(&words) = command->compiler;
    for (size_t i = 0; i < command->flags.count; i++) {
        char *flag = command->flags.items[i];
        /* A --target beside another compiler is meant for libclang. */
        if (starts_with(flag, "--target=") && !strstr(command->compiler, "clang")) {
            continue;
        }
        /* clang's driver would take a precompiled header, which suits only the build's flags. */
        const bool is_forced = strcmp(flag, "-include") == 0 ||
                               (i > 0 && strcmp(command->flags.items[i - 1], "-include") == 0);
        if (is_forced && plg_toolchain_of(command, false)->is_clang) {
            *PLG_APPEND(&words) = PLG_TEMPORARY_TEXT("-Xclang");
        }
        *PLG_APPEND(&words) = flag;
    }
    for (; *more; more++) {
        *PLG_APPEND(&words) = PLG_TEMPORARY_TEXT("%s", *more);
    }
    *PLG_APPEND(&words) = NULL;
    return plg_defer_free((void *)words.items);
}

int plg_compile(const struct plg_command *command, const char *const *more)
{
    FILE *unread = command->is_trial ? plg_tool_open_temporary() : NULL;
    if (!unread) {
        return plg_run_program(words_of(command, more), NULL);
    }
    const int status = plg_run_program_into(words_of(command, more), unread);
    fclose(unread);
    return status;
}

/* Returns what the compiler prints, or nothing if it fails. */
static struct plg_slice ask(const struct plg_command *command, const char *const *more)
{
    struct plg_buffer answer = {0};
    FILE *output = plg_tool_open_temporary();
    if (output && plg_run_program_into(words_of(command, more), output) == 0 &&
        fseek(output, 0, SEEK_SET) == 0) {
        while (!feof(output) && !ferror(output)) {
            char *room = plg_reserve(&answer, BUFSIZ);
            answer.length += fread(room, 1, BUFSIZ, output);
        }
    }
    if (output) {
        fclose(output);
    }
    plg_defer_free(answer.text);
    return plg_contents(&answer);
}

/* --- Commands. */

void plg_add_flag(struct plg_command *command, const char *flag)
{
    plg_add_copy(&command->flags, flag);
}

void plg_free_command(struct plg_command *command)
{
    free(command->compiler);
    plg_free_words(&command->flags);
}

/* If the words start with a flag to drop, returns how many it takes up, and otherwise 0. */
static size_t length_of_unwanted_flag(const char *const *words, size_t count)
{
    const char *flag = words[0];
    if (strcmp(flag, "-Xclang") == 0 && count > 1) {
        return strcmp(words[1], "-include-pch") == 0 ? 4 : starts_with(words[1], "-g") ? 2 : 0;
    }
    if (plg_is_among(plg_slice_of(flag), "-o -MF -MT -MQ -MJ -include-pch")) {
        return 2;
    }
    return starts_with(flag, "-M") || starts_with(flag, "-o") || starts_with(flag, "-Wp,-M") ||
           starts_with(flag, "-save-temps") || starts_with(flag, "--save-temps") ||
           starts_with(flag, "--driver-mode=") || plg_is_among(plg_slice_of(flag), "-c --") ||
           (starts_with(flag, "-g") && !starts_with(flag, "-gcc"));
}

/* nvcc hands C and C++ to the host's compiler, with some of its flags and CUDA's headers. */
static void add_flags_of_nvcc(struct plg_command *command, const char *const *words, size_t count)
{
    const struct plg_slice plan =
        ask(command, (const char *const[]){"--dryrun", "-E", "-x", "c++", "/dev/null", NULL});
    const char *host = "c++";
    for (size_t i = 0; i < count; i++) {
        struct plg_slice value = plg_slice_of(words[i]);
        const struct plg_slice name = plg_take_until(&value, '=');
        const bool is_shared = plg_is_among(name, "-I -D -U -isystem -include -std --std");
        if (!is_shared && !plg_is_among(name, "-Xcompiler --compiler-options -ccbin")) {
            if (strchr("IDU", words[i][0] == '-' && words[i][1] ? words[i][1] : '-')) {
                plg_add_flag(command, words[i]);
            }
            continue;
        }
        value = value.length || i + 1 == count ? value : plg_slice_of(words[++i]);
        if (plg_ends_with(name, "std")) {
            plg_add_flag(command, PLG_TEMPORARY_TEXT("-std=%s", value.text));
        } else if (is_shared) {
            plg_add_flag(command, text_of(name));
            plg_add_flag(command, value.text);
        } else if (plg_is_among(name, "-ccbin")) {
            host = value.text;
        } else {
            while (value.length) {
                plg_add_flag(command, text_of(plg_take_until(&value, ',')));
            }
        }
    }
    struct plg_slice folder = plg_from_first(plg_from_first(plan, "INCLUDES="), "-I");
    if (folder.length) {
        folder = plg_slice_from(folder, strlen("-I"));
        plg_add_flag(command, "-isystem");
        plg_add_flag(command, text_of(plg_take_until(&folder, '"')));
    }
    plg_add_flag(command, "-D__NVCC__");
    free(command->compiler);
    command->compiler = plg_cli_format("%s", host);
}

static bool is_launcher(const char *word)
{
    return plg_is_among(file_name_of(word), "ccache sccache distcc icecc buildcache env") ||
           (strchr(word, '=') && *word != '/' && *word != '-');
}

struct plg_command plg_command_of(const char *const *words, size_t count)
{
    size_t at = 0;
    while (at + 1 < count && is_launcher(words[at])) {
        at++;
    }
    const bool is_named = at < count && *words[at] != '-';
    struct plg_command command = {.compiler = plg_cli_format("%s", is_named ? words[at++] : "cc")};
    if (plg_is_among(file_name_of(command.compiler), "nvcc")) {
        add_flags_of_nvcc(&command, words + at, count - at);
        return command;
    }
    while (at < count) {
        const size_t unwanted = length_of_unwanted_flag(words + at, count - at);
        const bool is_forced_header = strcmp(words[at], "-Xclang") == 0 && at + 3 < count &&
                                      strcmp(words[at + 1], "-include") == 0;
        if (is_forced_header) {
            plg_add_flag(&command, "-include");
            plg_add_flag(&command, words[at + 3]);
        } else if (!unwanted) {
            plg_add_flag(&command, words[at]);
        }
        at += is_forced_header ? 4 : unwanted ? unwanted : 1;
    }
    return command;
}

/* As in make, CC may have several words. */
struct plg_command plg_default_command(void)
{
    const char *named = getenv("CC");
    struct PLG_LIST(const char *) words = {0};
    for (struct plg_slice rest = plg_slice_of(named ? named : ""); rest.length;) {
        const struct plg_slice word = plg_trim(plg_take_until(&rest, ' '));
        if (word.length) {
            *PLG_APPEND(&words) = text_of(word);
        }
    }
    const struct plg_command command = plg_command_of(words.items, words.count);
    free((void *)words.items);
    return command;
}

/* --- What a compiler says of itself. */

/* Returns a command with only the flags that choose the target and the system's headers. */
static struct plg_command reduced(const struct plg_command *command)
{
    struct plg_command choice = {.compiler = plg_cli_format("%s", command->compiler)};
    for (size_t i = 0; i < command->flags.count; i++) {
        struct plg_slice value = plg_slice_of(command->flags.items[i]);
        const char *flag = value.text;
        const bool is_chosen = plg_is_among(
            plg_take_until(&value, '='), "--sysroot -isysroot -specs --specs -target --target -B");
        if (is_chosen || starts_with(flag, "-nostdinc") || starts_with(flag, "-B") ||
            (starts_with(flag, "-m") && strcmp(flag, "-mllvm") != 0)) {
            plg_add_flag(&choice, flag);
        }
        if (is_chosen && !value.length && i + 1 < command->flags.count) {
            plg_add_flag(&choice, command->flags.items[++i]);
        }
    }
    return choice;
}

static struct plg_toolchain ask_toolchain(const struct plg_command *command, bool cxx)
{
    struct plg_slice text =
        ask(command, (const char *const[]){"-E", "-v", cxx ? "-xc++" : "-xc", "/dev/null", NULL});
    struct plg_toolchain toolchain = {.is_clang = plg_contains(text, "clang version")};
    text = plg_from_first(text, "#include <...>");
    plg_take_until(&text, '\n');
    while (text.length && *text.text == ' ') {
        plg_add_copy(&toolchain.folders, text_of(plg_trim(plg_take_until(&text, '\n'))));
    }
    const struct plg_slice target =
        plg_trim(ask(command, (const char *const[]){"-dumpmachine", NULL}));
    if (target.length && !memchr(target.text, ' ', target.length)) {
        toolchain.target = plg_cli_format("%s", text_of(target));
    }
    return toolchain;
}

const struct plg_toolchain *plg_toolchain_of(const struct plg_command *command, bool cxx)
{
    static struct plg_words questions;
    static struct PLG_LIST(struct plg_toolchain *) answers;
    struct plg_command choice = reduced(command);
    const char *question = PLG_TEMPORARY_TEXT("%d %s", cxx, choice.compiler);
    for (size_t i = 0; i < choice.flags.count; i++) {
        question = PLG_TEMPORARY_TEXT("%s %s", question, choice.flags.items[i]);
    }
    size_t at = 0;
    while (at < questions.count && strcmp(questions.items[at], question) != 0) {
        at++;
    }
    if (at == questions.count) {
        struct plg_toolchain *answer = plg_filled(1, sizeof *answer, 0);
        *answer = ask_toolchain(&choice, cxx);
        plg_add_copy(&questions, question);
        *PLG_APPEND(&answers) = answer;
    }
    plg_free_command(&choice);
    return answers.items[at];
}

/* --- Compiling for debug information. */

static int compile_with_types(const struct plg_command *command, const char *language,
                              const char *source, const char *object)
{
    /* gcc leaves out the classes that it expects another file to define, unless it gets a flag
     * that clang rejects. */
    const bool cxx = strstr(language, "++") != NULL;
    const bool needs_flag = cxx && !plg_toolchain_of(command, cxx)->is_clang;
    return plg_compile(
        command, (const char *const[]){"-w", "-O0", "-g", "-fno-lto", "-fno-debug-types-section",
                                       "-fno-eliminate-unused-debug-types",
                                       needs_flag ? "-femit-class-debug-always" : "-w", language,
                                       "-c", source, "-o", object, NULL});
}

/* A compiler for Windows makes no ELF files. A description has only names, so the host's compiler
 * can take over once the source is preprocessed. */
int plg_compile_types(const struct plg_command *command, bool cxx, const char *source,
                      const char *object)
{
    const char *target = plg_toolchain_of(command, cxx)->target, *language = cxx ? "-xc++" : "-xc";
    if (!target || !(strstr(target, "mingw") || strstr(target, "windows"))) {
        return compile_with_types(command, language, source, object);
    }
    const char *expanded = plg_temporary_path("expanded");
    int status = plg_compile(
        command, (const char *const[]){"-w", "-E", language, source, "-o", expanded, NULL});
    struct plg_command host = plg_command_of(NULL, 0);
    host.is_trial = command->is_trial;
    plg_add_flag(&host, "-fms-extensions");
    for (size_t i = 0; i < command->flags.count; i++) {
        if (starts_with(command->flags.items[i], "-std=")) {
            plg_add_flag(&host, command->flags.items[i]);
        }
    }
    if (status == 0) {
        status =
            compile_with_types(&host, cxx ? "-xc++-cpp-output" : "-xcpp-output", expanded, object);
    }
    plg_free_command(&host);
    return status;
}

/* --- The temporary folder. */

static char *folder;

void plg_close_temporary_folder(void)
{
    if (folder) {
        plg_remove_folder(folder);
        free(folder);
        folder = NULL;
        plg_hold_signals(false);
    }
}

void plg_open_temporary_folder(const char *parent)
{
    static bool closes_at_exit;
    closes_at_exit = closes_at_exit || atexit(plg_close_temporary_folder) == 0;
    plg_hold_signals(true);
    char *made = plg_make_temporary_folder(parent);
    folder = made ? plg_tool_real_path(made) : NULL;
    if (!folder) {
        plg_cli_die("cannot make a temporary folder in %s: %s", parent ? parent : "TMPDIR",
                    strerror(errno));
    }
    free(made);
}

char *plg_temporary_path(const char *name)
{
    return PLG_TEMPORARY_TEXT("%s/%s", folder, name);
}

char *plg_write_temporary_file(const char *name, struct plg_slice text)
{
    char *path = plg_temporary_path(name);
    FILE *file = fopen(path, "w");
    const bool written = file && fwrite(text.text, 1, text.length, file) == text.length;
    if (!file || fclose(file) != 0 || !written) {
        plg_cli_die("cannot write %s: %s", path, strerror(errno));
    }
    return path;
}
