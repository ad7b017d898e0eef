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
    struct plg_rules rules = {0};
    struct plg_buffer text = {0};
    plg_describe_functions(probe, PLG_PROBE_PREFIX, &rules, &text);
    fwrite(plg_contents(&text).text, 1, text.length, out);
    free(text.text);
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
