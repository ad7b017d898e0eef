#include "tool/output/print.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/base/progress.h"
#include "tool/output/to_json.h"
#include "tool/output/tree.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdio.h>

void plg_print(struct plg_slice text)
{
    plg_hide_progress();
    if (fwrite(text.text, 1, text.length, stdout) != text.length) {
        plg_cli_exit(PLG_TROUBLE);
    }
}

void plg_append_logfmt(struct plg_buffer *out, const struct plg_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        plg_append(out, plg_slice_of(i ? " " : ""));
        plg_append(out, fields[i].key);
        plg_append(out, plg_slice_of("="));
        plg_append(out, fields[i].value);
    }
}

void plg_print_record(const struct plg_log_record *record, enum plg_output_format format)
{
    static struct plg_buffer out;
    out.length = 0;
    if (format == PLG_AS_PRETTY) {
        plg_append_tree(&out, record, plg_cli_colour());
    } else if (format == PLG_AS_JSON && !record->json.length) {
        plg_append_json(&out, record);
    } else {
        plg_append(&out, format == PLG_AS_JSON ? record->json : record->line);
    }
    plg_append(&out, plg_slice_of(format == PLG_AS_PRETTY ? "" : "\n"));
    plg_print(plg_contents(&out));
}
