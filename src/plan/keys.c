/* A draft's second pass: the keys of a line. They are cut from the text of the arguments, cleaned
 * of what a key may not hold, and made unique. */
#include "record/keys.h"
#include "plan/draft.h"
#include "text/digits.h"
#include "text/escape.h"

/* Text and names in a draft. */

/* Leaves room for "arg." and a suffix. */
#define NAME_LENGTH (PLG_NAME_MAX - 16)

struct plg_text plg_draft_text(struct plg_draft *d, struct plg_slice text)
{
    const struct plg_text added = {d->layout.text_size, (uint32_t)text.length};
    if (text.length > PLG_DRAFT_TEXT - added.at) {
        d->overflowed = true;
        return (struct plg_text){0, 0};
    }
    plg_put_slice(d->text + added.at, text);
    d->layout.text_size += added.length;
    return added;
}

struct plg_text plg_draft_name(struct plg_draft *d, struct plg_slice text)
{
    char name[PLG_NAME_MAX];
    char *out = name;
    while (text.length && out < name + NAME_LENGTH) {
        const char c = text.text[0];
        size_t length = plg_plain_character(text);
        if (plg_starts_with(text, plg_slice_of("->"))) {
            *out++ = '.';
            length = 2;
        } else if (c == ' ') {
            *out = '_';
            out +=
                out > name && plg_is_word(out[-1]) && text.length > 1 && plg_is_word(text.text[1]);
        } else if (!length || c == '=') {
            *out++ = (char)(c == '=' ? '~' : c == '"' ? '\'' : c == '\\' ? '/' : '_');
        } else {
            out = plg_put_slice(out, (struct plg_slice){text.text, length});
        }
        text = plg_slice_from(text, length ? length : 1);
    }
    out = out > name ? out : plg_put(out, "arg");
    return plg_draft_text(d, (struct plg_slice){name, (size_t)(out - name)});
}

/* Keys from the text of a macro's arguments. */

/* What every wrapper expands to, before its parts; see <paramlog/detail/pp/wrappers.h>. */
#define WRAPPER_MARK "()()()()()()("

/* The longest argument whose key shows what is inside its braces. */
#define BRACES_KEPT_UP_TO 32

/* The length of a raw string such as R"x(text)x" at the start, or 0. Its prefix is `at` long. */
static size_t raw_string_length(struct plg_slice text, size_t at)
{
    struct plg_slice rest = plg_slice_from(text, at);
    if (!plg_starts_with(rest, plg_slice_of("\"")) ||
        !plg_is_among((struct plg_slice){text.text, at}, "R LR uR UR u8R")) {
        return 0;
    }
    rest = plg_slice_from(rest, 1);
    const struct plg_slice delimiter = plg_take_until(&rest, '(');
    while (rest.length) {
        plg_take_until(&rest, ')');
        if (rest.length > delimiter.length && plg_starts_with(rest, delimiter) &&
            rest.text[delimiter.length] == '"') {
            return text.length - rest.length + delimiter.length + 1;
        }
    }
    return text.length;
}

/* The length of the literal, name, number or single character at the start. */
static size_t token_length(struct plg_slice text)
{
    const char first = text.text[0];
    size_t at = 1;
    if (first == '"' || first == '\'') {
        while (at < text.length && text.text[at] != first) {
            at += text.text[at] == '\\' ? 2 : 1;
        }
        return at < text.length ? at + 1 : text.length;
    }
    while (plg_is_word(first) && at < text.length &&
           (plg_is_word(text.text[at]) || (plg_is_digit(first) && text.text[at] == '\''))) {
        at++;
    }
    const size_t raw = raw_string_length(text, at);
    return raw ? raw : plg_starts_with(text, plg_slice_of("->")) ? 2 : at;
}

/* What keeps a comma inside an item. The preprocessor minds only round brackets, but C++ can pass
 * a template's commas through it. A `<` counts only if a `>` closes it, and at first only if no
 * space comes before it, as one does in most comparisons. */
enum nesting { NEST_ROUND, NEST_BRACKETS, NEST_TIGHT_ANGLES, NEST_ANGLES };

static int depth_change(char c, enum nesting nesting)
{
    return (strchr(nesting == NEST_ROUND ? "(" : "([{", c) != NULL) -
           (strchr(nesting == NEST_ROUND ? ")" : ")]}", c) != NULL);
}

/* The length from the `<` at the start to its `>`, or 1 if it has none. A `>` before a name or a
 * number compares. */
static size_t angles_length(struct plg_slice text)
{
    int depth = 0, angles = 0;
    for (size_t at = 0; at < text.length; at += token_length(plg_slice_from(text, at))) {
        depth += depth_change(text.text[at], NEST_BRACKETS);
        angles += depth ? 0 : (text.text[at] == '<') - (text.text[at] == '>');
        if (angles == 0) {
            const struct plg_slice after = plg_trim(plg_slice_from(text, at + 1));
            return after.length && plg_is_word(after.text[0]) ? 1 : at + 1;
        }
    }
    return 1;
}

/* Takes the text up to a comma or a closing bracket that is not nested. */
static struct plg_slice take_item(struct plg_slice *rest, enum nesting nesting)
{
    size_t at = 0;
    for (int depth = 0; at < rest->length;) {
        const struct plg_slice next = plg_slice_from(*rest, at);
        depth += depth_change(next.text[0], nesting);
        if (depth < 0 || (depth == 0 && next.text[0] == ',')) {
            break;
        }
        const bool tight = at > 0 && plg_is_word(next.text[-1]);
        const bool opens = depth == 0 && next.text[0] == '<' &&
                           nesting >= (tight ? NEST_TIGHT_ANGLES : NEST_ANGLES);
        at += opens ? angles_length(next) : token_length(next);
    }
    const struct plg_slice item = {rest->text, at};
    *rest = plg_slice_from(*rest, at + (at < rest->length));
    return plg_trim(item);
}

static bool is_pack(struct plg_slice item)
{
    return item.length > 3 && memcmp(item.text + item.length - 3, "...", 3) == 0;
}

/* An entry's site has the outputs in its text as it was written, but not among its values. */
static bool is_output(struct plg_slice item)
{
    for (; item.length; item = plg_slice_from(item, token_length(item))) {
        if (plg_starts_with(item, plg_slice_of("PARAMLOG_OUT"))) {
            return token_length(item) == strlen("PARAMLOG_OUT");
        }
    }
    return false;
}

/* Takes an item. Nothing tells where one pack ends and the next starts, so a pack takes with it all
 * up to the last one. */
static struct plg_slice take_run(struct plg_slice *rest, enum nesting nesting)
{
    struct plg_slice run = take_item(rest, nesting);
    for (struct plg_slice ahead = *rest; is_pack(run) && ahead.length;) {
        const struct plg_slice item = take_item(&ahead, nesting);
        if (is_pack(item)) {
            run.length = (size_t)(item.text + item.length - run.text);
            *rest = ahead;
        }
    }
    return run;
}

/* Finds the text of each of `count` values, where a pack stands for as many as the other items
 * leave. Returns the number of items, or 0 if they do not fit. */
static unsigned split_as(struct plg_slice list, enum nesting nesting, unsigned count,
                         struct plg_slice *texts)
{
    unsigned items = 0, packs = 0;
    for (struct plg_slice rest = list; rest.length;) {
        const struct plg_slice item = take_run(&rest, nesting);
        items += !is_output(item);
        packs += is_pack(item);
    }
    /* A pack fits any count, so the count cannot show that a template was cut in two. */
    if (packs ? nesting < NEST_TIGHT_ANGLES || items - 1 > count : items != count) {
        return 0;
    }
    while (list.length) {
        struct plg_slice item = take_run(&list, nesting);
        const bool pack = is_pack(item);
        item.length -= pack ? 3 : 0;
        for (unsigned n = pack ? count - (items - 1) : !is_output(item); n > 0; n--) {
            *texts++ = plg_trim(item);
        }
    }
    return items;
}

static unsigned split_list(const char *text, unsigned skipped, unsigned count,
                           struct plg_slice *texts)
{
    unsigned items = 0;
    for (enum nesting nesting = NEST_ROUND; nesting <= NEST_ANGLES && !items; nesting++) {
        struct plg_slice list = plg_slice_of(text);
        for (unsigned i = 0; i < skipped; i++) {
            take_item(&list, nesting);
        }
        items = split_as(list, nesting, count, texts);
    }
    return items;
}

/* Takes `start` off the front, whatever the spaces in between. */
static bool take_start(struct plg_slice *text, const char *start)
{
    struct plg_slice rest = *text;
    for (; *start; start++) {
        rest = plg_trim(rest);
        if (!rest.length || rest.text[0] != *start) {
            return false;
        }
        rest = plg_slice_from(rest, 1);
    }
    *text = rest;
    return true;
}

/* `given` says that it is the string literal of a wrapper, and not an expression. */
static struct plg_slice text_for_key(struct plg_slice written, struct plg_slice expanded,
                                     bool *given)
{
    *given = false;
    if (!take_start(&expanded, WRAPPER_MARK)) {
        return written.length ? written : expanded;
    }
    take_item(&expanded, NEST_ROUND);
    const struct plg_slice key = take_item(&expanded, NEST_ROUND);
    if (key.length > 2) {
        *given = true;
        return key;
    }
    if (take_start(&written, "PARAMLOG_HEX(")) {
        written = take_item(&written, NEST_ROUND);
    }
    if (take_start(&written, "PARAMLOG_ARRAY(") || take_start(&written, "PARAMLOG_SHAPE(") ||
        take_start(&written, "PARAMLOG_ADDRESS(") || take_start(&written, "PARAMLOG_TEXT(")) {
        return take_item(&written, NEST_ROUND);
    }
    const bool shows_wrapper =
        take_start(&written, WRAPPER_MARK) || take_start(&written, "PARAMLOG_NAMED(");
    return written.length && !shows_wrapper ? written : take_item(&expanded, NEST_ROUND);
}

/* Joins the contents of adjacent string literals. */
static struct plg_slice unquote(struct plg_slice literals, char *buffer, size_t size)
{
    size_t length = 0;
    for (bool inside = false; literals.length; literals = plg_slice_from(literals, 1)) {
        const bool escaped = literals.text[0] == '\\' && literals.length > 1;
        literals = plg_slice_from(literals, escaped);
        if (literals.text[0] == '"' && !escaped) {
            inside = !inside;
        } else if (inside && length < size) {
            buffer[length++] = literals.text[0];
        }
    }
    return (struct plg_slice){buffer, length};
}

/* Copies `text` without what is inside its braces. */
static struct plg_slice empty_braces(struct plg_slice text, char *buffer, size_t size)
{
    size_t length = 0;
    for (int depth = 0; text.length;) {
        const size_t token = token_length(text);
        depth -= text.text[0] == '}';
        for (size_t i = 0; depth <= 0 && i < token && length < size; i++) {
            buffer[length++] = text.text[i];
        }
        depth += text.text[0] == '{';
        text = plg_slice_from(text, token);
    }
    return (struct plg_slice){buffer, length};
}

/* The T of a compound literal (T){}, even in brackets or after an &. Any other text as it is. */
static struct plg_slice type_of_literal(struct plg_slice text)
{
    struct plg_slice rest = text;
    while (take_start(&rest, "(") || take_start(&rest, "&")) {
    }
    const struct plg_slice type = take_item(&rest, NEST_ROUND);
    if (!take_start(&rest, "{}")) {
        return text;
    }
    while (take_start(&rest, ")")) {
    }
    return rest.length ? text : type;
}

/* The key of a struct starts the key of each of its fields, so a long initialiser is left out. */
static struct plg_slice shorten(struct plg_slice text, char *buffer, size_t size)
{
    const bool is_long = text.length > BRACES_KEPT_UP_TO && memchr(text.text, '{', text.length);
    return is_long ? type_of_literal(empty_braces(text, buffer, size)) : text;
}

void plg_name_arguments(struct plg_draft *d, uint32_t first)
{
    struct plg_slice *const written = d->written, *const expanded = d->expanded;
    const uint32_t count = d->layout.own_count + d->layout.argument_count;
    const struct paramlog_site_ *site = d->site;
    const struct plg_slice none = {"", 0};
    /* A macro that stands for several arguments leaves only the expanded text to go by. */
    const unsigned written_items = split_list(site->written, site->skipped, site->count, written);
    const unsigned expanded_items = split_list(site->expanded, 0, site->count, expanded);
    const bool has_expanded = expanded_items > 0;
    const bool has_written = written_items && site->role != PARAMLOG_ROLE_EXIT_ &&
                             (!has_expanded || written_items == expanded_items);
    for (uint32_t i = 0; i < site->count && first + i < count; i++) {
        char buffer[PLG_NAME_MAX];
        bool given;
        struct plg_slice text = text_for_key(has_written ? written[i] : none,
                                             has_expanded ? expanded[i] : none, &given);
        text = given ? unquote(text, buffer, sizeof buffer) : text;
        take_start(&text, "&");
        text = given ? text : shorten(text, buffer, sizeof buffer);
        if (first + i >= d->layout.own_count) {
            d->nodes[first + i].name = plg_draft_name(d, text);
        }
    }
}

struct plg_slice plg_leading_argument(const struct paramlog_site_ *site)
{
    struct plg_slice written = plg_slice_of(site->written);
    return take_item(&written, NEST_ROUND);
}

/* Unique keys. */

static struct plg_slice name_of(const struct plg_draft *d, const struct plg_node *node)
{
    return (struct plg_slice){d->text + node->name.at, node->name.length};
}

static const struct plg_node *struct_behind(const struct plg_draft *d, const struct plg_node *node)
{
    for (int i = 0; i < 8 && (node->encoding == PLG_ALIAS || node->encoding == PLG_POINTER); i++) {
        node = d->nodes + node->first;
    }
    return node->encoding == PLG_STRUCT ? node : NULL;
}

/* Whether a field, or one inside it, is written under `key`. */
static bool writes_key(const struct plg_draft *d, const struct plg_node *field,
                       struct plg_slice key, unsigned nesting)
{
    const struct plg_node *inner = struct_behind(d, field);
    if (!inner || !(field->flags & PLG_FLAT)) {
        const struct plg_slice name = name_of(d, field);
        if (!plg_starts_with(key, name) || key.length == name.length) {
            return plg_equal(key, name);
        }
        if (!inner || key.text[name.length] != '.') {
            return false;
        }
        key = plg_slice_from(key, name.length + 1);
    }
    for (uint32_t i = 0; i < inner->count && nesting < 8; i++) {
        if (writes_key(d, d->nodes + inner->first + i, key, nesting + 1)) {
            return true;
        }
    }
    return false;
}

/* Two arms of a tagged union never appear together. Nor does a pointer that is set appear with the
 * field that takes its place when it is null. */
static bool are_exclusive(const struct paramlog_field_ *a, const struct paramlog_field_ *b)
{
    if (!a || !b || a->tag_offset != b->tag_offset) {
        return false;
    }
    if (a->guard == PARAMLOG_GUARD_EQUAL_ && b->guard == PARAMLOG_GUARD_EQUAL_) {
        return a->tag_value != b->tag_value;
    }
    return (a->guard == PARAMLOG_GUARD_NULL_POINTER_) != (b->guard == PARAMLOG_GUARD_NULL_POINTER_);
}

/* A name yields to the fields before it, and to flattened ones, which cannot be renamed. */
static bool is_taken(const struct plg_draft *d, uint32_t at, uint32_t first, uint32_t count)
{
    const struct plg_node *node = d->nodes + at;
    for (uint32_t i = first; i < first + count; i++) {
        const struct plg_node *other = d->nodes + i;
        const bool flat = (other->flags & PLG_FLAT) && struct_behind(d, other);
        if (i != at && (i < at || flat) &&
            !are_exclusive(d->sources[at].guarded, d->sources[i].guarded) &&
            (writes_key(d, other, name_of(d, node), 0) ||
             (!flat && writes_key(d, node, name_of(d, other), 0)))) {
            return true;
        }
    }
    return false;
}

static void rename_node(struct plg_draft *d, uint32_t at, const char *prefix, struct plg_slice name,
                        unsigned repeat)
{
    char text[PLG_NAME_MAX + PLG_DIGITS_ROOM];
    char *out = plg_put_slice(plg_put(text, prefix), name);
    out = repeat ? plg_put_u64(plg_put(out, "_"), repeat) : out;
    d->nodes[at].name = plg_draft_text(d, (struct plg_slice){text, (size_t)(out - text)});
}

static void number_repeats(struct plg_draft *d, uint32_t first, uint32_t count)
{
    for (uint32_t at = first; at < first + count; at++) {
        const struct plg_slice name = name_of(d, d->nodes + at);
        if ((d->nodes[at].flags & PLG_FLAT) && struct_behind(d, d->nodes + at)) {
            continue;
        }
        for (unsigned repeat = 2; !d->overflowed && is_taken(d, at, first, count); repeat++) {
            d->layout.text_size -= repeat > 2 ? d->nodes[at].name.length : 0;
            rename_node(d, at, "", name, repeat);
        }
    }
}

void plg_make_keys_unique(struct plg_draft *d)
{
    const uint32_t count = d->layout.own_count + d->layout.argument_count;
    for (uint32_t i = d->type_count; i-- > 0;) {
        if (!d->types[i].type->enumerators) {
            number_repeats(d, d->types[i].first, d->types[i].count);
        }
    }
    for (uint32_t at = d->layout.own_count; at < count; at++) {
        if (plg_is_reserved_key(name_of(d, d->nodes + at), d->class_name.length > 0,
                                d->site->role == PARAMLOG_ROLE_EXIT_)) {
            rename_node(d, at, "arg.", name_of(d, d->nodes + at), 0);
        }
    }
    number_repeats(d, 0, count);
}
