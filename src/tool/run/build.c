#include "tool/run/build.h"

#include "os/preload.h"
#include "os/programs.h"
#include "text/hash.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/run/installation.h"
#include "tool/run/source.h"
#include "tool/run/types.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_ADVICE "Set XDG_CACHE_HOME to a folder of your own"

/* Holds the files of one build. It goes at exit too, since any step can end the command. */
static char *workshop;

static void close_workshop(void)
{
    if (workshop) {
        plg_remove_folder(workshop);
    }
    free(workshop);
    workshop = NULL;
}

static void open_workshop(const char *parent)
{
    workshop = plg_make_temporary_folder(parent);
    if (!workshop) {
        plg_cli_die("cannot make a folder in %s: %s", parent ? parent : "TMPDIR", strerror(errno));
    }
    atexit(close_workshop);
}

static char *in_workshop(const char *name)
{
    return PLG_TEMPORARY_TEXT("%s/%s", workshop, name);
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        plg_cli_die("cannot write %s: %s", path, strerror(errno));
    }
    return file;
}

static void finish(FILE *file, const char *path)
{
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        plg_cli_die("cannot write %s: %s", path, strerror(errno));
    }
}

static void add_words(struct plg_words *words, const char *text)
{
    for (char *word = strtok(PLG_TEMPORARY_TEXT("%s", text), " \t"); word;
         word = strtok(NULL, " \t")) {
        *PLG_APPEND(words) = word;
    }
}

/* The start of the compiler's command. As in make, CC may have several words. */
static struct plg_words compiler_for(const struct plg_run_request *request)
{
    struct plg_words words = {0};
    const char *named = getenv("CC");
    add_words(&words, named ? named : "");
    add_words(&words, words.count ? "-w" : "cc -w");
    for (size_t i = 0; i < request->folders.count; i++) {
        *PLG_APPEND(&words) = request->folders.items[i];
    }
    return words;
}

/* Compiles one file of the workshop to another. `libraries` may be NULL, and ends with NULL. */
static void compile(const struct plg_run_request *request, const char *flags, const char *source,
                    const char *output, const char *const *libraries)
{
    struct plg_words words = compiler_for(request);
    add_words(&words, flags);
    *PLG_APPEND(&words) = PLG_TEMPORARY_TEXT("-I%s", workshop);
    *PLG_APPEND(&words) = PLG_TEMPORARY_TEXT("-o%s", in_workshop(output));
    *PLG_APPEND(&words) = in_workshop(source);
    for (; libraries && *libraries; libraries++) {
        *PLG_APPEND(&words) = PLG_TEMPORARY_TEXT("%s", *libraries);
    }
    *PLG_APPEND(&words) = NULL;
    plg_defer_free((void *)words.items);
    const char *name = words.items[0];
    const int status = plg_run_program((char *const *)words.items, NULL);
    if (status < 0) {
        plg_cli_die("cannot run the C compiler %s: %s. The shim needs gcc or clang: install one, "
                    "or name it in CC; or build the shim on another machine, with --emit",
                    name, strerror(errno));
    }
    if (status > 0) {
        plg_cli_die("%s could not compile the shim. Leave out the function at fault with -f, or "
                    "write the source with --emit and mend it",
                    name);
    }
}

static void write_source(const struct plg_run_request *request,
                         const struct plg_interface *interface, const char *path)
{
    FILE *probe = create(in_workshop("probe.c"));
    const bool has_types = plg_write_probe(interface, probe);
    finish(probe, in_workshop("probe.c"));
    if (has_types) {
        compile(request, "-c -g -fno-lto", "probe.c", "probe.o", NULL);
    }
    FILE *out = create(path);
    plg_write_shim_start(interface, out);
    if (has_types) {
        plg_write_types(in_workshop("probe.o"), out);
    }
    plg_write_wrappers(interface, out);
    finish(out, path);
}

void plg_emit_shim(const struct plg_run_request *request, const struct plg_interface *interface)
{
    open_workshop(NULL);
    write_source(request, interface, request->emit);
    close_workshop();
}

const char *plg_open_cache(void)
{
    char *found = plg_cache_path();
    if (!found) {
        plg_cli_die("there is no place for the shim, as HOME is not set. " CACHE_ADVICE);
    }
    const char *path = PLG_TEMPORARY_TEXT("%s", found);
    free(found);
    if (!plg_can_preload_from(path)) {
        plg_cli_die("a shim in %s could not be loaded. " CACHE_ADVICE
                    ", with no space or colon in its path",
                    path);
    }
    if (!plg_make_private_folder(path)) {
        plg_cli_die("cannot keep the shim in %s: %s. " CACHE_ADVICE, path,
                    errno == EPERM ? "others could put code there" : strerror(errno));
    }
    return path;
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    return plg_hash((uint64_t[]){hash, more}, 2 * sizeof hash);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return mix(hash, plg_hash(text, strlen(text)));
}

/* Of everything that goes into a shim. */
static uint64_t key_of(const struct plg_run_request *request, const struct plg_interface *interface,
                       const struct plg_installation *installation)
{
    uint64_t key = mix_text(interface->fingerprint, interface->preamble);
    for (size_t i = 0; i < interface->prototypes.count; i++) {
        key = mix_text(key, ((const struct plg_prototype *)interface->prototypes.items[i])->name);
    }
    const struct plg_words compiler = compiler_for(request);
    plg_defer_free((void *)compiler.items);
    for (size_t i = 0; i < compiler.count; i++) {
        key = mix_text(key, compiler.items[i]);
    }
    key = mix_text(key, installation->libraries);
    key = mix(key, plg_stamp_of_file(installation->tool));
    return mix(key, plg_stamp_of_file(installation->shim_library));
}

/* Naming the whole folder to the compiler could hide the library's header behind another. */
static void bring_header(const struct plg_installation *installation, const char *name)
{
    if (!plg_make_link(PLG_TEMPORARY_TEXT("%s/%s", installation->headers, name),
                       in_workshop(name))) {
        plg_cli_die("cannot make the link %s: %s", in_workshop(name), strerror(errno));
    }
}

/* A shim gets its name only when it is whole, so commands that run at once need no lock. */
const char *plg_cached_shim(const struct plg_run_request *request,
                            const struct plg_interface *interface, const char *cache)
{
    const struct plg_installation installation = plg_find_installation();
    const char *shim = PLG_TEMPORARY_TEXT("%s/shim-%016" PRIx64 ".so", cache,
                                          key_of(request, interface, &installation));
    if (plg_stamp_of_file(shim)) {
        return shim;
    }
    open_workshop(cache);
    write_source(request, interface, in_workshop("shim.c"));
    bring_header(&installation, "paramlog.h");
    bring_header(&installation, "paramlog");
    compile(request, "-shared -fPIC -O1 -funwind-tables -DPARAMLOG_ENABLED=1", "shim.c", "shim.so",
            (const char *const[]){installation.shim_library, "-L", installation.libraries,
                                  "-lparamlog", "-Xlinker", "-rpath", "-Xlinker",
                                  installation.libraries, "-ldl", "-pthread", NULL});
    if (rename(in_workshop("shim.so"), shim) != 0) {
        plg_cli_die("cannot write %s: %s", shim, strerror(errno));
    }
    close_workshop();
    return shim;
}
