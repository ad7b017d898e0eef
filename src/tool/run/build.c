#include "tool/run/build.h"

#include "os/preload.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/compiler.h"
#include "tool/run/source.h"
#ifdef HAVE_LIBDW
#include "tool/describe/types.h"
#endif

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_ADVICE "Set XDG_CACHE_HOME to a folder of your own"

/* --- A shim is built with the files that came with this very program, whether that was installed,
 * moved with them, or is still in its build tree. */

/* All are absolute paths. */
struct installation {
    const char *tool, *headers, *rules;
    const char *libraries;    /* the folder of libparamlog.so */
    const char *shim_library; /* libparamlog-shim.a */
};

static bool exists(const char *path)
{
    struct plg_file_status facts;
    return plg_tool_stat(path, &facts);
}

static const char *beside_program(const char *name)
{
    char *path = plg_tool_beside_program(name);
    if (!path) {
        plg_cli_die("cannot find this program's own folder: %s", strerror(errno));
    }
    const char *kept = PLG_TEMPORARY_TEXT("%s", path);
    free(path);
    return kept;
}

/* Goes to a configured folder the way that one would from the configured folder of programs. */
static const char *installed(const char *folder)
{
    static const char programs[] = BINDIR "/";
    size_t shared = 0;
    for (size_t at = 0; folder[at] && folder[at] == programs[at]; at++) {
        shared = folder[at] == '/' ? at + 1 : shared;
    }
    const char *path = folder + shared;
    for (size_t at = shared; programs[at]; at++) {
        const bool ends_name = programs[at] == '/' && at > 0 && programs[at - 1] != '/';
        path = ends_name ? PLG_TEMPORARY_TEXT("../%s", path) : path;
    }
    /* That way leads elsewhere if the folder of programs is a link. */
    return exists(beside_program(path)) ? beside_program(path) : folder;
}

static void require(const char *path, const char *advice)
{
    if (!exists(path)) {
        plg_cli_die("a shim needs %s, which is missing. %s", path, advice);
    }
}

static struct installation find_installation(void)
{
    struct installation found = {.tool = beside_program("paramlog-clang")};
    if (exists(beside_program("config.status"))) {
        const char *source = *SRCDIR == '/' ? SRCDIR : beside_program(SRCDIR);
        found.headers = PLG_TEMPORARY_TEXT("%s/include", source);
        found.rules = PLG_TEMPORARY_TEXT("%s/share/paramlog/rules", source);
        found.libraries = beside_program(".libs");
        found.shim_library = beside_program("libparamlog-shim.a");
    } else {
        found.headers = installed(INCLUDEDIR);
        found.rules = installed(RULESDIR);
        found.libraries = installed(LIBDIR);
        found.shim_library = PLG_TEMPORARY_TEXT("%s/libparamlog-shim.a", found.libraries);
    }
    return found;
}

struct rule_folder {
    const char *path;
    struct plg_rules *rules;
};

static void read_shipped_file(const char *name, void *data)
{
    const struct rule_folder *folder = data;
    if (plg_ends_with(plg_slice_of(name), ".rules")) {
        plg_read_rules(folder->rules, PLG_TEMPORARY_TEXT("%s/%s", folder->path, name), true);
    }
}

void plg_add_shipped_rules(struct plg_rules *rules)
{
    struct rule_folder folder = {find_installation().rules, rules};
    if (!plg_visit_folder(folder.path, read_shipped_file, &folder)) {
        plg_cli_die("cannot read the rules in %s: %s", folder.path, strerror(errno));
    }
}

/* --- The source. */

static void check_compiler(const struct plg_command *command, int status)
{
    if (status < 0) {
        plg_cli_die("cannot run the C compiler %s: %s. The shim needs gcc or clang: install one, "
                    "or name it in CC; or build the shim on another machine, with --emit",
                    command->compiler, strerror(errno));
    }
    if (status > 0) {
        plg_cli_die("%s could not compile the shim. Leave out the function at fault with -f, or "
                    "write the source with --emit and mend it",
                    command->compiler);
    }
}

static void append_descriptions(struct plg_run_request *request, struct plg_slice probe,
                                struct plg_buffer *out)
{
#ifdef HAVE_LIBDW
    const char *source = plg_write_temporary_file("probe.c", probe);
    const char *object = plg_temporary_path("probe.o");
    check_compiler(&request->compiler,
                   plg_compile_types(&request->compiler, false, source, object));
    plg_describe_functions(object, PLG_PROBE_PREFIX, &request->rules, out);
#else
    (void)request, (void)probe, (void)out;
    plg_cli_warn("enums and structs are not spelled out in this build: install elfutils' libdw "
                 "(Debian: libdw-dev), then configure and build paramlog again");
#endif
}

/* It needs the temporary folder. The text lasts until plg_free_deferred. */
static struct plg_slice source_of(struct plg_run_request *request,
                                  const struct plg_interface *interface, bool for_editing)
{
    struct plg_shim_source source = plg_write_shim(request, interface, for_editing);
    if (source.probe.length) {
        append_descriptions(request, plg_contents(&source.probe), &source.start);
    }
    plg_append(&source.start, plg_contents(&source.rest));
    free(source.probe.text);
    free(source.rest.text);
    plg_defer_free(source.start.text);
    plg_require_rules_applied(&request->rules, "");
    return plg_contents(&source.start);
}

static void write_file(const char *path, const char *mode, struct plg_slice text)
{
    FILE *file = fopen(path, mode);
    const bool written = file && fwrite(text.text, 1, text.length, file) == text.length;
    if (!file || fclose(file) != 0 || !written) {
        plg_cli_die("cannot write %s: %s", path, strerror(errno));
    }
}

void plg_emit_shim(struct plg_run_request *request, const struct plg_interface *interface)
{
    plg_open_temporary_folder(NULL);
    write_file(request->emit, "w", source_of(request, interface, true));
    plg_close_temporary_folder();
}

/* --- The cache. A file gets its name only when it is whole, so commands that run at once need no
 * lock. It ends in the hash of the rest, which the loader ignores, in case it is damaged later. */

const char *plg_open_cache(void)
{
    const char *path = plg_defer_free(plg_cache_path());
    if (!path) {
        plg_cli_die("there is no place for the shim, as HOME is not set. " CACHE_ADVICE);
    }
    char *real = plg_make_private_folder(path);
    if (!real) {
        plg_cli_die("cannot keep the shim in %s: %s. " CACHE_ADVICE, path,
                    errno == EPERM ? "others could put code there" : strerror(errno));
    }
    if (!plg_can_preload_from(plg_defer_free(real))) {
        plg_cli_die("a shim in %s could not be loaded. " CACHE_ADVICE
                    ", with no space or colon in its path",
                    real);
    }
    return real;
}

/* It is empty if the file cannot be read. */
static struct plg_slice contents_of(const char *path)
{
    struct plg_buffer bytes = {0};
    bytes.length = plg_append_file(&bytes, path) ? bytes.length : 0;
    plg_defer_free(bytes.text);
    return plg_contents(&bytes);
}

static bool is_intact(const char *path)
{
    struct plg_slice bytes = contents_of(path);
    if (bytes.length <= sizeof(uint64_t)) {
        return false;
    }
    bytes.length -= sizeof(uint64_t);
    const uint64_t hash = plg_hash_text(bytes);
    return memcmp(bytes.text + bytes.length, &hash, sizeof hash) == 0;
}

static void move_to_cache(const char *built, const char *path)
{
    const uint64_t hash = plg_hash_text(contents_of(built));
    write_file(built, "ab", (struct plg_slice){(const char *)&hash, sizeof hash});
    if (rename(built, path) != 0) {
        plg_cli_die("cannot write %s: %s", path, strerror(errno));
    }
}

static uint64_t mix(uint64_t hash, const char *text)
{
    return plg_hash_more(hash, plg_hash_text(plg_slice_of(text)));
}

/* Of everything that goes into a shim. */
static uint64_t key_of(const struct plg_run_request *request, const struct plg_interface *interface,
                       const struct installation *installation, const char *cache)
{
    const struct plg_rules *rules = &request->rules;
    uint64_t key =
        mix(mix(interface->fingerprint, interface->preamble), request->compiler.compiler);
    for (size_t i = 0; i < request->compiler.flags.count; i++) {
        key = mix(key, request->compiler.flags.items[i]);
    }
    for (size_t i = 0; i < interface->functions.count; i++) {
        key = mix(key, interface->functions.items[i].name);
    }
    for (size_t i = 0; i < rules->count; i++) {
        key = mix(key, rules->items[i].shown);
    }
    key = plg_hash_more(mix(mix(key, installation->libraries), cache), rules->omit_zero);
    key = plg_hash_more(key, plg_stamp_of_file(installation->tool));
    return plg_hash_more(key, plg_stamp_of_file(installation->shim_library));
}

/* Naming the whole folder to the compiler could hide the library's header behind another. */
static void link_header(const struct installation *installation, const char *name)
{
    if (!plg_make_link(PLG_TEMPORARY_TEXT("%s/%s", installation->headers, name),
                       plg_temporary_path(name))) {
        plg_cli_die("cannot make the link %s: %s", plg_temporary_path(name), strerror(errno));
    }
}

/* What is preloaded is an empty library, which names the shim as its auxiliary. glibc's loader then
 * loads the shim in its place. musl's, in a child that has it, knows no such thing, and goes on.
 * With -O2 the wrappers would take twice as long to compile as with -O1, and run no faster. */
static void compile_shim(struct plg_run_request *request, const struct plg_interface *interface,
                         const struct installation *installation, const char *shim,
                         const char *preloaded)
{
    const char *source = plg_write_temporary_file("shim.c", source_of(request, interface, false));
    const char *empty = plg_write_temporary_file("empty.c", plg_slice_of(""));
    const char *built = plg_temporary_path("built.so");
    link_header(installation, "paramlog.h");
    link_header(installation, "paramlog");
    /* clang-format off */
    const char *const for_shim[] = {
        "-w", "-shared", "-fPIC", "-O1", "-funwind-tables", "-DPARAMLOG_ENABLED=1",
        "-I", plg_temporary_path(""), "-iquote", ".", "-o", built, source,
        installation->shim_library, "-L", installation->libraries, "-lparamlog",
        "-Xlinker", "-rpath", "-Xlinker", installation->libraries, "-ldl", "-pthread", NULL};
    const char *const for_preloaded[] = {
        "-w", "-shared", "-fPIC", "-nostdlib", "-o", built, empty,
        "-Xlinker", "--auxiliary", "-Xlinker", shim, NULL};
    /* clang-format on */
    check_compiler(&request->compiler, plg_compile(&request->compiler, for_shim));
    move_to_cache(built, shim);
    check_compiler(&request->compiler, plg_compile(&request->compiler, for_preloaded));
    move_to_cache(built, preloaded);
}

const char *plg_cached_shim(struct plg_run_request *request, const struct plg_interface *interface,
                            const char *cache)
{
    const struct installation installation = find_installation();
    require(PLG_TEMPORARY_TEXT("%s/paramlog/detail/shim.h", installation.headers),
            "Install paramlog's headers");
    require(installation.shim_library, "It is built and installed with glibc on x86-64 and Arm");
    require(PLG_TEMPORARY_TEXT("%s/libparamlog.so", installation.libraries),
            "Build and install paramlog without --disable-shared");
    const uint64_t key = key_of(request, interface, &installation, cache);
    const char *shim = PLG_TEMPORARY_TEXT("%s/shim-%016" PRIx64 ".so", cache, key);
    const char *preloaded = PLG_TEMPORARY_TEXT("%s/load-%016" PRIx64 ".so", cache, key);
    /* The key cannot cover the user's own headers, since only the compiler reads what they include.
     */
    if (request->rules.headers.count || !is_intact(shim) || !is_intact(preloaded)) {
        plg_open_temporary_folder(cache);
        compile_shim(request, interface, &installation, shim, preloaded);
        plg_close_temporary_folder();
    }
    return preloaded;
}
