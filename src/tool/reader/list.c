#include "tool/reader/list.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/value.h"

#include <string.h>

static bool is_punctuation(char c)
{
    return c == '[' || c == ']' || c == ',';
}

struct plg_slice plg_take_item(struct plg_slice *items)
{
    struct plg_slice item = {items->text, 0};
    for (size_t depth = 0; item.length < items->length && (depth || item.text[item.length] != ',');
         item.length++) {
        depth += item.text[item.length] == '[';
        depth -= item.text[item.length] == ']';
    }
    *items = plg_slice_from(*items, item.length + (item.length < items->length));
    return item;
}

struct plg_slice plg_take_token(struct plg_slice *rest)
{
    struct plg_slice token = {rest->text, 0};
    while (token.length < rest->length && !is_punctuation(token.text[token.length])) {
        token.length++;
    }
    token.length += !token.length;
    *rest = plg_slice_from(*rest, token.length);
    return token;
}

static void append_dimensions(struct plg_buffer *out, struct plg_slice shape)
{
    plg_append_text(out, "[");
    while (shape.length && !plg_equal(shape, plg_slice_of("scalar"))) {
        plg_append(out, plg_take_until(&shape, 'x'));
        plg_append_text(out, shape.length ? "," : "");
    }
    plg_append_text(out, "]");
}

void plg_append_as_list(struct plg_buffer *out, const struct plg_field *field)
{
    if (field->value.text[0] != '[') {
        append_dimensions(out, field->value);
        return;
    }
    for (struct plg_slice rest = field->value; rest.length;) {
        const struct plg_slice token = plg_take_token(&rest);
        if ((token.text[0] == 's' || plg_contains(token, "x")) &&
            plg_type_of_spelling(token) == PLG_VALUE_SHAPE) {
            append_dimensions(out, token);
        } else {
            plg_append(out, token);
        }
    }
}

bool plg_append_as_shape(struct plg_buffer *out, struct plg_slice list)
{
    const size_t start = out->length;
    struct plg_slice items = plg_items_of(list);
    plg_append_text(out, items.length ? "" : "scalar");
    while (items.length) {
        const struct plg_slice item = plg_take_item(&items);
        if (!plg_is_integer(item) &&
            (items.length || plg_type_of_spelling(item) != PLG_VALUE_REMAINDER)) {
            out->length = start;
            return false;
        }
        plg_append(out, item);
        plg_append_text(out, items.length ? "x" : "");
    }
    return true;
}

void plg_append_bad_count(struct plg_buffer *out, struct plg_slice item)
{
    plg_append_text(out, "\"<count ");
    plg_append(out, plg_slice_from(item, strlen("<count:")));
    plg_append_text(out, "\"");
}
