#include "tool/diff/label.h"

#include "record/keys.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/line.h"
#include "tool/reader/signature.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CALL_BYTES = 84, TENSOR_BYTES = 44, MAX_SCOPES = 8 };

char *plg_printable(const char *text)
{
    /* An escape takes at most 6 bytes, and the writer may run 8 past its limit. */
    const size_t room = 6 * strlen(text) + 1;
    char *result = plg_filled(room + 9, 1, 0);
    *plg_put_escaped(result, result + room, plg_slice_of(text)) = '\0';
    return result;
}

struct label {
    struct plg_buffer text;
    size_t limit; /* the first field goes in whatever its length */
    bool has_field, cut;
};

static void add_field(struct label *label, const struct plg_signature_field *field)
{
    const size_t length = label->text.length + strlen(field->key) + strlen(field->value) + 2;
    if (label->has_field && length > label->limit) {
        label->cut = true;
        return;
    }
    label->has_field = true;
    const char *const parts[] = {" ", field->key, "=", field->value};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        plg_append_text(&label->text, parts[i]);
    }
}

static char *finish(struct label *label)
{
    plg_append_text(&label->text, label->cut ? " ..." : "");
    *plg_reserve(&label->text, 1) = '\0';
    return label->text.text;
}

static bool is_name(const char *key)
{
    return !strcmp(key, "name") || plg_find_key(plg_slice_of(key)) == PLG_KEY_MSG ||
           plg_ends_with(plg_slice_of(key), ".name");
}

static bool is_argument(const struct plg_signature_field *field)
{
    return field->topic == PLG_TOPIC_ARGUMENT || field->topic == PLG_TOPIC_OWN;
}

static bool is_among_changes(const struct plg_comparison *changed, const char *key)
{
    for (size_t i = 0; changed && i < changed->changes.count; i++) {
        if (!strcmp(changed->changes.items[i].key, key)) {
            return true;
        }
    }
    return false;
}

static const struct plg_diff_operation *operation_at(const struct plg_diff *diff, int side,
                                                     uint32_t line)
{
    return &diff->operations.items[plg_signature_at(diff, side, line)->operation];
}

char *plg_label_call(const struct plg_diff *diff, int side, uint32_t line,
                     const struct plg_comparison *changed)
{
    if (diff->runs[side].container) {
        return plg_name_tensor(diff, side, line);
    }
    struct label label = {.limit = CALL_BYTES};
    const struct plg_diff_operation *operation = operation_at(diff, side, line);
    plg_append_text(&label.text, operation->exits ? "exit from " : "");
    plg_append_text(&label.text, diff->names.items[operation->function]);
    struct plg_buffer signature = {0};
    struct plg_signature_field field;
    plg_fetch_signature(diff, side, line, &signature);
    const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = 0; plg_next_field(&signature, &at, &field);) {
            if (is_argument(&field) && is_name(field.key) == (pass == 0) &&
                (pass == 0 ||
                 !(plg_member_of(&tensor, field.key) || is_among_changes(changed, field.key)))) {
                add_field(&label, &field);
            }
        }
    }
    free(signature.text);
    return finish(&label);
}

char *plg_name_tensor(const struct plg_diff *diff, int side, uint32_t line)
{
    if (diff->runs[side].container) {
        return plg_printable(diff->runs[side].arrays.items[line].name);
    }
    struct plg_buffer signature = {0};
    plg_fetch_signature(diff, side, line, &signature);
    const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
    char *name =
        tensor.name
            ? plg_cli_format("%s", tensor.name)
            : plg_cli_format("%s %.*s", diff->names.items[operation_at(diff, side, line)->function],
                             (int)tensor.key.length, tensor.key.text);
    free(signature.text);
    return name;
}

char *plg_label_tensor(const struct plg_diff *diff, int side, uint32_t line)
{
    struct label label = {.limit = TENSOR_BYTES};
    char *name = plg_name_tensor(diff, side, line);
    plg_append_text(&label.text, name);
    free(name);
    struct plg_buffer signature = {0};
    struct plg_signature_field field;
    for (int depth = 0; line != PLG_NO_ID && depth <= MAX_SCOPES; depth++) {
        plg_fetch_signature(diff, side, line, &signature);
        const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
        for (size_t at = 0; plg_next_field(&signature, &at, &field);) {
            if (is_argument(&field) && !plg_member_of(&tensor, field.key) &&
                strcmp(field.value, "<address>") != 0) {
                add_field(&label, &field);
            }
        }
        line = diff->runs[side].lines.items[line].scope;
    }
    free(signature.text);
    return finish(&label);
}

char *plg_label_place(const struct plg_diff *diff, int side, uint32_t line)
{
    const struct plg_diff_run *run = &diff->runs[side];
    if (!run->container) {
        return plg_cli_format("%s:%" PRIu64, run->name, run->lines.items[line].number);
    }
    char *place = plg_place_of_array(run, line), *printable = plg_printable(place);
    free(place);
    return printable;
}
