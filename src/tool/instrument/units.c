#include "tool/instrument/units.h"

#include "os/sources.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/compiler.h"
#include "tool/clang/parse.h"
#include "tool/instrument/request.h"

#include <clang-c/CXCompilationDatabase.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DATABASE "compile_commands.json"

static char *start_folder;

bool plg_is_under(const char *root, const char *path)
{
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(root, path, length) == 0 && (path[length] == '/' || !path[length]);
}

const char *plg_short_path(const char *path)
{
    const size_t length = strlen(start_folder);
    return plg_is_under(start_folder, path) && path[length] == '/' ? path + length + 1 : path;
}

const char *plg_path_between(const char *file, const char *path)
{
    size_t shared = 0;
    for (size_t at = 0; file[at] && file[at] == path[at]; at++) {
        shared = file[at] == '/' ? at + 1 : shared;
    }
    const char *way = path + shared;
    for (const char *c = file + shared; *c; c++) {
        way = *c == '/' ? PLG_TEMPORARY_TEXT("../%s", way) : way;
    }
    return way;
}

static char *copy_of(const char *text)
{
    return plg_cli_format("%s", text);
}

static char *existing_path(const char *path)
{
    char *real = plg_tool_real_path(path);
    if (!real) {
        plg_cli_die("cannot open %s: %s", path, strerror(errno));
    }
    return real;
}

static bool is_folder(const char *path)
{
    struct plg_file_status facts;
    return plg_tool_stat(path, &facts) && facts.directory;
}

static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && plg_is_among(plg_slice_of(dot + 1), extensions);
}

static bool is_cxx(const char *path, const char *compiler, const struct plg_words *flags)
{
    bool cxx = !has_extension(path, "c h") || strstr(compiler, "++");
    for (size_t i = 0; i < flags->count; i++) {
        const struct plg_slice flag = plg_slice_of(flags->items[i]);
        if (plg_is_among(flag, "-xc -xc++") || (i > 0 && strcmp(flags->items[i - 1], "-x") == 0) ||
            (plg_starts_with(flag, plg_slice_of("-std=")) && has_extension(path, "h"))) {
            cxx = plg_contains(flag, "++");
        }
    }
    return cxx;
}

static bool has_flag(const struct plg_words *flags, const char *choices)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (plg_is_among(plg_slice_of(flags->items[i]), choices)) {
            return true;
        }
    }
    return false;
}

/* paramlog.h has comments and macros that the first standards lack. */
static void note_standard(struct plg_unit *unit)
{
    const struct plg_words *flags = &unit->command.flags;
    struct plg_slice standard = plg_slice_of("");
    for (size_t i = 0; i < flags->count; i++) {
        struct plg_slice value = plg_slice_of(flags->items[i]);
        if (plg_is_among(value, "-ansi")) {
            standard = plg_slice_of(unit->cxx ? "c++98" : "c89");
        } else if (plg_is_among(plg_take_until(&value, '='), "-std --std")) {
            standard = value;
        }
    }
    const bool is_gnu89 = plg_is_among(standard, "gnu89 gnu90");
    if (plg_is_among(standard, "c89 c90 iso9899:1990 iso9899:199409") ||
        (is_gnu89 && has_flag(flags, "-pedantic -pedantic-errors -Wpedantic"))) {
        unit->obstacle = "it is compiled as strict C89, and paramlog.h needs C99";
    } else if (plg_is_among(standard, "c++98 c++03 gnu++98 gnu++03")) {
        unit->obstacle = "it is compiled as C++98, and paramlog.h needs C++11";
    }
    unit->is_cxx11 = plg_is_among(standard, "c++11 c++0x gnu++11 gnu++0x");
    unit->declarations_first =
        !unit->cxx && (is_gnu89 || has_flag(flags, "-Wdeclaration-after-statement "
                                                   "-Werror=declaration-after-statement "
                                                   "-Wc90-c99-compat -Weverything"));
}

/* Earlier runs' calls parse where paramlog's header is not to be found, and old descriptions do not
 * count where it is. */
static const char *const neutral_flags[] = {
    "-UPARAMLOG_ENABLED", "-DPARAMLOG(...)=", "-DPARAMLOG_ENTRY(...)=", "-DPARAMLOG_SCOPE(...)="};

/* `words` is the unit's command without its source. */
static void add_unit(struct plg_units *units, struct plg_unit unit, struct plg_words *words,
                     const struct plg_words *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        *PLG_APPEND(words) = flags->items[i];
    }
    const struct plg_command command =
        plg_command_of((const char *const *)words->items, words->count);
    free((void *)words->items);
    unit.command = command;
    unit.cxx = is_cxx(unit.name, command.compiler, &command.flags);
    note_standard(&unit);
    for (size_t i = 0; i < sizeof neutral_flags / sizeof *neutral_flags; i++) {
        plg_add_flag(&unit.command, neutral_flags[i]);
    }
    unit.named = !units->named_roots;
    for (size_t i = 0; i < units->named_roots; i++) {
        unit.named |= plg_is_under(units->roots.items[i], unit.path);
    }
    struct plg_unit *place = PLG_APPEND(units);
    for (; unit.named && place > units->items && !place[-1].named; place--) {
        *place = place[-1];
    }
    *place = unit;
}

static char *path_from(const char *folder, const char *path)
{
    char *joined = *path == '/' ? copy_of(path) : plg_cli_format("%s/%s", folder, path);
    char *real = plg_tool_real_path(joined);
    free(real ? joined : NULL);
    return real ? real : joined;
}

/* Returns false for a file in another language. */
static bool add_command(struct plg_units *units, CXCompileCommand command, const char *build_folder,
                        const struct plg_words *flags)
{
    char *folder = plg_clang_text(clang_CompileCommand_getDirectory(command));
    char *file = plg_clang_text(clang_CompileCommand_getFilename(command));
    const bool known = has_extension(file, "c cc cpp cxx c++ C CPP");
    if (known) {
        struct plg_unit unit = {.folder = path_from(build_folder, folder), .name = copy_of(file)};
        unit.path = path_from(unit.folder, file);
        struct plg_words words = {0};
        for (unsigned i = 0; i < clang_CompileCommand_getNumArgs(command); i++) {
            char *word = plg_kept_text(clang_CompileCommand_getArg(command, i));
            /* libclang adds a --target that it guesses from the compiler's name. */
            const bool is_guessed = i > 0 && strncmp(word, "--target=", strlen("--target=")) == 0 &&
                                    !strstr(words.items[0], "clang") &&
                                    strstr(words.items[0], word + strlen("--target="));
            const bool is_source =
                *word != '-' &&
                strcmp(plg_defer_free(path_from(unit.folder, word)), unit.path) == 0;
            if (i == 0 || (!is_guessed && !is_source)) {
                *PLG_APPEND(&words) = word;
            }
        }
        add_unit(units, unit, &words, flags);
    }
    free(folder);
    free(file);
    return known;
}

static void read_database(struct plg_units *units, const struct plg_instrument_request *request)
{
    char *folder = existing_path(request->build_folder);
    if (plg_ends_with(plg_slice_of(folder), "/" DATABASE)) {
        *strrchr(folder, '/') = '\0';
    }
    char *path = plg_cli_format("%s/" DATABASE, folder);
    struct plg_file_status facts;
    if (!plg_tool_stat(path, &facts)) {
        plg_cli_die(
            "%s has no " DATABASE ". CMake writes one with "
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always, and `bear -- make` for any build",
            request->build_folder);
    }
    /* libclang would take a compile_flags.txt in that folder first, so it gets a folder that has
     * only a copy of the database. */
    struct plg_buffer text = {0};
    if (!plg_append_file(&text, path)) {
        plg_cli_die("cannot read %s: %s", plg_short_path(path), strerror(errno));
    }
    plg_open_temporary_folder(NULL);
    plg_write_temporary_file(DATABASE, plg_contents(&text));
    free(text.text);
    CXCompilationDatabase_Error error;
    CXCompilationDatabase database =
        clang_CompilationDatabase_fromDirectory(plg_temporary_path(""), &error);
    plg_close_temporary_folder();
    if (error != CXCompilationDatabase_NoError) {
        plg_cli_die("cannot read %s: have the build write it again", plg_short_path(path));
    }
    CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
    unsigned foreign = 0;
    for (unsigned i = 0; i < clang_CompileCommands_getSize(commands); i++) {
        foreign += !add_command(units, clang_CompileCommands_getCommand(commands, i), folder,
                                &request->flags);
    }
    if (foreign && !units->named_roots) {
        plg_cli_warn("files in other languages than C and C++ are passed over: %u", foreign);
    }
    if (!units->count) {
        plg_cli_die("%s lists no C or C++ source", plg_short_path(path));
    }
    clang_CompileCommands_dispose(commands);
    clang_CompilationDatabase_dispose(database);
    free(path);
    free(folder);
}

struct plg_units plg_list_units(const struct plg_instrument_request *request)
{
    start_folder = existing_path(".");
    struct plg_units units = {.named_roots = request->files.count};
    for (size_t i = 0; i < request->files.count; i++) {
        *PLG_APPEND(&units.roots) = existing_path(request->files.items[i]);
    }
    if (request->build_folder) {
        read_database(&units, request);
    }
    for (size_t i = 0; !request->build_folder && i < units.roots.count; i++) {
        if (is_folder(units.roots.items[i])) {
            plg_cli_misuse("%s is a folder: name its files, or give -p", request->files.items[i]);
        }
        const char *name = request->files.items[i];
        struct plg_words words = {0};
        *PLG_APPEND(&words) = PLG_TEMPORARY_TEXT(is_cxx(name, "", &request->flags) ? "c++" : "cc");
        add_unit(&units,
                 (struct plg_unit){.path = copy_of(units.roots.items[i]),
                                   .folder = copy_of(start_folder),
                                   .name = plg_cli_format("%s%s", *name == '-' ? "./" : "", name)},
                 &words, &request->flags);
    }
    if (!units.named_roots) {
        *PLG_APPEND(&units.roots) = copy_of(start_folder);
        for (size_t i = 0; i < units.count; i++) {
            if (!plg_is_under(start_folder, units.items[i].path)) {
                *PLG_APPEND(&units.roots) = copy_of(units.items[i].path);
            }
        }
    }
    return units;
}

void plg_free_units(struct plg_units *units)
{
    for (size_t i = 0; i < units->count; i++) {
        free(units->items[i].path);
        free(units->items[i].folder);
        free(units->items[i].name);
        plg_free_command(&units->items[i].command);
    }
    free(units->items);
    plg_free_words(&units->roots);
}
