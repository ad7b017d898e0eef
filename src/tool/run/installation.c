#include "tool/run/installation.h"

#include "os/tool.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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

struct plg_installation plg_find_installation(void)
{
    struct plg_installation found = {.tool = beside_program("paramlog-clang")};
    if (exists(beside_program("config.status"))) {
        found.headers = *SRCDIR == '/' ? SRCDIR "/include" : beside_program(SRCDIR "/include");
        found.libraries = beside_program(".libs");
        found.shim_library = beside_program("libparamlog-shim.a");
    } else {
        found.headers = installed(INCLUDEDIR);
        found.libraries = installed(LIBDIR);
        found.shim_library = PLG_TEMPORARY_TEXT("%s/libparamlog-shim.a", found.libraries);
    }
    require(PLG_TEMPORARY_TEXT("%s/paramlog/detail/shim.h", found.headers),
            "Install paramlog's headers");
    require(found.shim_library, "It is built and installed with glibc on x86-64 and Arm");
    require(PLG_TEMPORARY_TEXT("%s/libparamlog.so", found.libraries),
            "Build and install paramlog without --disable-shared");
    return found;
}
