#include "tool/log/print.h"

#include "tool/cli.h"

#include <stdio.h>

enum plg_output_format plg_output_format_of(const char *name)
{
    static const char *const names[] = {"logfmt", "json", "pretty"};
    for (int format = PLG_AS_LOGFMT; format <= PLG_AS_PRETTY; format++) {
        if (strcmp(name, names[format]) == 0) {
            return (enum plg_output_format)format;
        }
    }
    plg_cli_misuse("unknown format '%s': use logfmt, json or pretty", name);
}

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

void plg_print_entry(const struct plg_entry *entry, enum plg_output_format format)
{
    static struct plg_buffer out;
    out.length = 0;
    if (format == PLG_AS_PRETTY) {
        plg_append_tree(&out, entry, plg_cli_colour());
    } else if (format == PLG_AS_JSON && !entry->json.length) {
        plg_append_json(&out, entry);
    } else {
        plg_append(&out, format == PLG_AS_JSON ? entry->json : entry->line);
    }
    plg_append(&out, plg_slice_of(format == PLG_AS_PRETTY ? "" : "\n"));
    plg_print(plg_contents(&out));
}
