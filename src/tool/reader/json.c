#include "tool/reader/json.h"

#include "record/layout.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/value.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
enum { JSON_DEPTH_MAX = PLG_NESTING_MAX + 4 };

/* The latest tree. Its root is item 0, so as a link that index stands for none. */
static struct PLG_LIST(struct plg_json) tree;
/* The strings of that tree that differ from their source. */
static struct plg_buffer decoded_strings;

/* An array or object whose end has not come yet. */
struct open_value {
    size_t index, last_item;
    uint64_t serial; /* unlike the index, it is not used again when a key repeats */
};

struct tree_builder {
    yajl_handle yajl;
    struct plg_slice source;
    size_t after_string; /* where the previous key or string ended in the source */
    struct plg_slice key;
    struct open_value open[JSON_DEPTH_MAX];
    size_t depth;
    bool complete; /* the outermost value has ended, and so has the source */
    uint64_t serial;
    struct plg_ids member_ids; /* by the object's serial and the key */
    struct PLG_LIST(size_t) member_indexes;
};

/* Adds a value to the innermost open one, and returns its index. */
static size_t add_to_tree(struct tree_builder *b, struct plg_json value)
{
    struct open_value *parent = b->depth ? &b->open[b->depth - 1] : NULL;
    const size_t index = tree.count;
    if (parent && tree.items[parent->index].type == PLG_JSON_OBJECT) {
        bool is_new;
        const uint32_t id = plg_id_of(
            &b->member_ids, plg_hash_more(parent->serial, plg_hash_text(b->key)), &is_new);
        value.name = b->key;
        if (!is_new && id < b->member_indexes.count) {
            const size_t earlier = b->member_indexes.items[id];
            value.next = tree.items[earlier].next;
            tree.items[earlier] = value;
            return earlier;
        }
        *PLG_APPEND(&b->member_indexes) = index;
    }
    *PLG_APPEND(&tree) = value;
    if (parent) {
        *(parent->last_item ? &tree.items[parent->last_item].next
                            : &tree.items[parent->index].first) = index;
        parent->last_item = index;
    }
    return index;
}

/* Returns the string that yajl has just accepted, with its quotes and escapes. yajl's decoded text
 * would not show the mark, and loses the character after half a surrogate pair. */
static struct plg_slice latest_string(struct tree_builder *b)
{
    const size_t end = yajl_get_bytes_consumed(b->yajl);
    const struct plg_slice since = {b->source.text + b->after_string, end - b->after_string};
    b->after_string = end;
    return plg_from_first(since, "\"");
}

static struct plg_slice decode_string(struct plg_slice quoted)
{
    static struct plg_buffer unescaped;
    bool plain = true;
    for (size_t at = 0; at < quoted.length; at++) {
        plain &= quoted.text[at] != '\\' && (unsigned char)quoted.text[at] < 0x80;
    }
    if (plain) {
        return (struct plg_slice){quoted.text + 1, quoted.length - 2};
    }
    const size_t start = decoded_strings.length;
    for (struct plg_slice rest = plg_text_of(quoted, plg_reserve(&unescaped, quoted.length));
         rest.length;) {
        uint32_t code;
        const size_t length = (unsigned char)rest.text[0] < 0x80 ? 1 : plg_decode_utf8(rest, &code);
        plg_append(&decoded_strings, length ? (struct plg_slice){rest.text, length}
                                            : plg_slice_of(REPLACEMENT_CHARACTER));
        rest = plg_slice_from(rest, length ? length : 1);
    }
    return plg_slice_from(plg_contents(&decoded_strings), start);
}

/* These are yajl's callbacks, which return false to stop it. */

static int on_null(void *builder)
{
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_LITERAL, .text = plg_slice_of("null")});
    return true;
}

static int on_boolean(void *builder, int value)
{
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_LITERAL,
                                           .text = plg_slice_of(value ? "true" : "false")});
    return true;
}

static int on_number(void *builder, const char *text, size_t length)
{
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_NUMBER, .text = {text, length}});
    return true;
}

static int on_string(void *builder, const unsigned char *text, size_t length)
{
    (void)text, (void)length;
    const struct plg_slice quoted = latest_string(builder);
    add_to_tree(builder, (struct plg_json){.type = PLG_JSON_STRING,
                                           .marked = quoted.text[1] == '\\',
                                           .text = decode_string(quoted)});
    return true;
}

static int on_key(void *builder, const unsigned char *text, size_t length)
{
    (void)text, (void)length;
    struct tree_builder *b = builder;
    b->key = decode_string(latest_string(b));
    return true;
}

static int open_container(struct tree_builder *b, enum plg_json_type type)
{
    if (b->depth == JSON_DEPTH_MAX) {
        return false;
    }
    const size_t index = add_to_tree(b, (struct plg_json){.type = type});
    b->open[b->depth++] = (struct open_value){.index = index, .serial = b->serial++};
    return true;
}

static int on_object(void *builder)
{
    return open_container(builder, PLG_JSON_OBJECT);
}

static int on_array(void *builder)
{
    return open_container(builder, PLG_JSON_ARRAY);
}

static int on_end(void *builder)
{
    struct tree_builder *b = builder;
    b->complete = --b->depth == 0 && yajl_get_bytes_consumed(b->yajl) == b->source.length;
    return true;
}

const struct plg_json *plg_parse_json(struct plg_slice text)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    struct tree_builder b = {.source = text};
    if (!(b.yajl = yajl_alloc(&callbacks, NULL, &b))) {
        plg_cli_die("out of memory");
    }
    yajl_config(b.yajl, yajl_dont_validate_strings, 1);
    tree.count = decoded_strings.length = 0;
    /* The tree points into this buffer, so it must not move. At worst, every byte is replaced. */
    plg_reserve(&decoded_strings, text.length * strlen(REPLACEMENT_CHARACTER));
    const bool valid =
        yajl_parse(b.yajl, (const unsigned char *)text.text, text.length) == yajl_status_ok &&
        b.complete && tree.items[0].type == PLG_JSON_OBJECT;
    yajl_free(b.yajl);
    plg_free_ids(&b.member_ids);
    free(b.member_indexes.items);
    return valid ? tree.items : NULL;
}

const struct plg_json *plg_json_first(const struct plg_json *parent)
{
    return parent->first ? &tree.items[parent->first] : NULL;
}

const struct plg_json *plg_json_next(const struct plg_json *item)
{
    return item->next ? &tree.items[item->next] : NULL;
}

const struct plg_json *plg_json_member(const struct plg_json *object, const char *name)
{
    static const struct plg_json missing = {.type = PLG_JSON_NONE};
    for (const struct plg_json *m = plg_json_first(object); m; m = plg_json_next(m)) {
        if (plg_equal(m->name, plg_slice_of(name))) {
            return m;
        }
    }
    return &missing;
}
