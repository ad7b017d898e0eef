/* The renderer trusts a layout, so one from a file is checked first. */
#include "tool/recover/validate.h"

#include "record/layout.h"
#include "text/escape.h"
#include "text/slice.h"

#include <string.h>

#define HEAD_MAX 4096

static bool is_made_of(struct plg_slice text, const char *also, const char *never)
{
    while (text.length) {
        const char c = text.text[0];
        const size_t length = c && strchr(also, c) ? 1 : plg_plain_character(text);
        if (!length || strchr(never, c)) {
            return false;
        }
        text = plg_slice_from(text, length);
    }
    return true;
}

bool plg_is_printable(struct plg_slice text)
{
    return is_made_of(text, "\"\\", "");
}

static bool is_within(uint32_t first, uint32_t count, uint32_t total)
{
    return first <= total && count <= total - first;
}

static struct plg_slice text_at(const struct plg_layout *layout, struct plg_text text)
{
    return (struct plg_slice){plg_layout_text(layout) + text.at, text.length};
}

static bool is_valid_name(const struct plg_layout *layout, struct plg_text name)
{
    return is_within(name.at, name.length, layout->text_size) && name.length <= PLG_NAME_MAX &&
           is_made_of(text_at(layout, name), "", " =");
}

static bool is_valid_head(const struct plg_layout *layout, struct plg_text head)
{
    return is_within(head.at, head.length, layout->text_size) && head.length <= HEAD_MAX &&
           plg_is_printable(text_at(layout, head));
}

static bool is_valid_node(const struct plg_layout *layout, const struct plg_node *node)
{
    const bool has_child = node->first < layout->node_count;
    switch (node->encoding) {
    case PLG_BOOL:
    case PLG_ADDRESS:
        return node->size >= 1 && node->size <= 8;
    case PLG_SIGNED_ENUM:
    case PLG_UNSIGNED_ENUM:
        return node->size >= 1 && node->size <= 8 &&
               is_within(node->first, node->count, layout->enumerator_count);
    case PLG_COMPLEX:
        return has_child && plg_layout_nodes(layout)[node->first].encoding >= PLG_F16 &&
               plg_layout_nodes(layout)[node->first].encoding <= PLG_F128;
    case PLG_OPAQUE:
    case PLG_TEXT:
        return node->size == 0;
    case PLG_STRUCT:
        return is_within(node->first, node->count, layout->node_count);
    default:
        return node->encoding <= PLG_F128 ? node->size >= 1 && node->size <= 16
                                          : node->encoding < PLG_ENCODINGS && has_child;
    }
}

bool plg_is_valid_layout(const struct plg_layout *layout, size_t size)
{
    if (size < sizeof *layout ||
        size != sizeof *layout +
                    (uint64_t)layout->enumerator_count * sizeof(struct plg_enumerator) +
                    (uint64_t)layout->node_count * sizeof(struct plg_node) + layout->text_size +
                    PLG_TEXT_SLACK) {
        return false;
    }
    bool valid = is_within(layout->own_count, layout->argument_count, layout->node_count) &&
                 is_valid_head(layout, layout->logfmt_head) &&
                 is_valid_head(layout, layout->json_head);
    for (uint32_t i = 0; valid && i < layout->enumerator_count; i++) {
        valid = is_valid_name(layout, plg_layout_enumerators(layout)[i].name);
    }
    for (uint32_t i = 0; valid && i < layout->node_count; i++) {
        const struct plg_node *node = plg_layout_nodes(layout) + i;
        valid = is_valid_node(layout, node) && is_valid_name(layout, node->name);
    }
    return valid;
}
