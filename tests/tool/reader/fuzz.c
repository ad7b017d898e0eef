/* Gives each line to the reader, and what it finds to the printers. A line is a condition too. */
#include "text/escape.h"
#include "tool/grep.c" /* NOLINT(bugprone-suspicious-include): its conditions are static */
#include "tool/output/print.h"
#include "tool/reader/json.h"
#include "tool/reader/parser.h"
#include "tool/reader/signature.h"

#include <assert.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_safe(struct plg_slice text)
{
    for (size_t length = 1; text.length && length; text = plg_slice_from(text, length)) {
        const char c = text.text[0];
        length = c == '"' || c == '\\' || c == '\n' ? 1 : plg_plain_character(text);
    }
    return !text.length;
}

static void print(const struct plg_log_record *record)
{
    static struct plg_buffer out;
    out.length = 0;
    plg_append_json(&out, record);
#ifdef HAVE_YAJL
    /* The reader must accept it, unless brackets nest deeper than the library's can. */
    static struct plg_record_builder back;
    size_t nesting = 0;
    for (size_t at = 0; at < out.length; at++) {
        nesting += out.text[at] == '[' || out.text[at] == '{';
    }

    const bool accepted = plg_read_json(&back, plg_contents(&out));
    assert(accepted || nesting > 60);
#endif
    static struct plg_buffer signature;
    plg_make_signature(&signature, record, &(struct plg_key_patterns){0});
    plg_append_tree(&out, record, false);
    assert(is_safe(plg_contents(&out)) && is_safe(record->line) && is_safe(record->json));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct plg_parser parser = {0};
    struct condition condition;
    struct plg_slice rest = {(const char *)data, size}, before = {"", 0};
    while (rest.length) {
        const struct plg_slice line = plg_take_until(&rest, '\n');
        if (plg_parse_line(&parser, line, true) & PLG_FOUND_RECORD) {
            print(&parser.builder.record);
            if (!parse_condition(&condition, before)) {
                satisfies(&condition, &parser.builder.record);
            }
        }
        before = line;
    }
    plg_free_parser(&parser);
    return 0;
}
