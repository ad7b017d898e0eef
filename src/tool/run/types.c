#include "tool/run/types.h"

#include "tool/base/messages.h"

#ifdef HAVE_LIBDW
#include "tool/base/memory.h"
#include "tool/describe/index.h"
#include "tool/describe/types.h"
#include "tool/run/source.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

void plg_write_types(const char *probe, FILE *out)
{
    struct plg_job job = {.path = probe, .follow_const = true, .only_logged = true};
    plg_debug_open(&job);
    for (size_t i = 0; i < job.entries.count; i++) {
        struct plg_dwarf_entry *entry = job.entries.items[i];
        if (dwarf_tag(&entry->die) == DW_TAG_subprogram && entry->name &&
            strncmp(entry->name, PLG_PROBE_PREFIX, strlen(PLG_PROBE_PREFIX)) == 0) {
            plg_reach_function(&job, entry->die);
        }
    }
    struct plg_buffer text = {0};
    for (size_t i = 0; i < job.ready.count; i++) {
        plg_write_description(job.ready.items[i], &text);
    }
    fwrite(plg_contents(&text).text, 1, text.length, out);
    free(text.text);
    plg_free_job(&job);
}
#else
void plg_write_types(const char *probe, FILE *out)
{
    (void)probe;
    (void)out;
    plg_cli_warn("enums and structs are not spelled out in this build: install elfutils' libdw "
                 "(Debian: libdw-dev), then configure and build paramlog again");
}
#endif
