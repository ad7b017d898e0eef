/* The text is __PRETTY_FUNCTION__ inside a struct that the site declares, such as
 *
 *     static ... nn::{anonymous}::Conv<T>::run(int) const::paramlog_here_place_0_3_::...
 *
 * It does not say whether Conv is a class or a namespace. So the site also has the name of its
 * neighbour, a function in the nearest namespace: if the two are qualified alike, it is no member.
 */
#include "record/class_name.h"

#define SITE_STRUCT_END "_place_0_3_"

/* What comes before the last :: of a name that is being read. */
struct qualifier {
    char *text;
    size_t length;
    bool local;   /* it started inside a function, so it names a class whatever the neighbour */
    bool unnamed; /* it ends in something that has no name */
};

static bool take_prefix(struct plg_slice *text, const char *prefix)
{
    const bool found = plg_starts_with(*text, plg_slice_of(prefix));
    *text = plg_slice_from(*text, found ? strlen(prefix) : 0);
    return found;
}

static bool is_in_identifier(char c)
{
    return plg_is_word(c) || c == '$' || c == '~' || (unsigned char)c >= 0x80;
}

static struct plg_slice take_identifier(struct plg_slice *text)
{
    struct plg_slice name = {text->text, 0};
    while (name.length < text->length && is_in_identifier(text->text[name.length])) {
        name.length++;
    }
    *text = plg_slice_from(*text, name.length);
    return name;
}

/* Takes brackets that start with `open` off the front, with what they hold. Inside round brackets,
 * < and > may be operators. */
static bool take_brackets(struct plg_slice *text, char open)
{
    if (!text->length || text->text[0] != open) {
        return false;
    }
    int round = 0, others = 0;
    do {
        const char c = text->text[0];
        round += (c == '(') - (c == ')');
        others += round ? 0 : (strchr("<[{", c) != NULL) - (strchr(">]}", c) != NULL);
        *text = plg_slice_from(*text, 1);
    } while (text->length && (round > 0 || others > 0));
    return true;
}

/* Takes one name, with its template arguments. That of an operator is just `operator`. It is empty
 * for what has none: an unnamed namespace, an unnamed class, a lambda. */
static struct plg_slice take_component(struct plg_slice *text)
{
    struct plg_slice name = take_identifier(text);
    if (plg_equal(name, plg_slice_of("operator"))) {
        take_prefix(text, "()");
        *text = plg_from_first(*text, "(");
    } else if (plg_starts_with(name, plg_slice_of("_GLOBAL__N_"))) {
        name.length = 0; /* nvcc's name for an unnamed namespace */
    } else if (!name.length && (plg_starts_with(*text, plg_slice_of("(anonymous ")) ||
                                plg_starts_with(*text, plg_slice_of("(unnamed ")) ||
                                plg_starts_with(*text, plg_slice_of("(lambda")))) {
        take_brackets(text, '(');
    }
    while (take_brackets(text, '<') || take_brackets(text, '[') || take_brackets(text, '{')) {
    }
    return name;
}

/* Takes a function's parameters, and the words such as const that may follow them. */
static bool take_parameters(struct plg_slice *text)
{
    const bool found = take_brackets(text, '(');
    while (found && (take_prefix(text, " const") || take_prefix(text, " volatile") ||
                     take_prefix(text, " &&") || take_prefix(text, " &"))) {
    }
    return found;
}

static void add_component(struct qualifier *q, struct plg_slice name)
{
    q->unnamed = !name.length;
    if (name.length && q->length + 2 + name.length <= PLG_CLASS_NAME_MAX) {
        char *out = plg_put(q->text + q->length, q->length ? "::" : "");
        q->length = (size_t)(plg_put_slice(out, name) - q->text);
    }
}

/* Finds the qualifier of the function that the site's struct is in. False if that has no name. */
static bool find_qualifier(struct qualifier *q, struct plg_slice text)
{
    for (bool after_function = false; text.length;) {
        const size_t before = text.length;
        const struct plg_slice name = take_component(&text);
        if (plg_ends_with(name, SITE_STRUCT_END)) {
            return after_function;
        }
        if (after_function) {
            *q = (struct qualifier){.text = q->text, .local = true};
        }
        after_function = name.length && take_parameters(&text);
        if (!take_prefix(&text, "::")) {
            *q = (struct qualifier){.text = q->text};
            text = plg_slice_from(text, text.length == before);
        } else if (!after_function) {
            add_component(q, name);
        }
    }
    return false;
}

/* The name in "... [with F = nn::neighbour]", or in clang's "... [F = &nn::neighbour]". */
static struct plg_slice neighbour_in(const char *text)
{
    struct plg_slice name = plg_from_first(plg_slice_of(text), "= ");
    take_prefix(&name, "= ");
    take_prefix(&name, "&");
    return plg_take_until(&name, ']');
}

struct plg_slice plg_class_name(const struct paramlog_site_ *site, char room[PLG_CLASS_NAME_MAX])
{
    /* abi.h shows these members only to C++. */
    const struct {
        struct paramlog_site_ site;
        const char *signature, *neighbour;
    } *cxx = (const void *)site;
    const struct plg_slice none = {room, 0};
    struct qualifier function = {.text = room};
    if (!site->unit || !site->unit->in_cxx || !cxx->signature ||
        !find_qualifier(&function, plg_slice_of(cxx->signature)) || function.unnamed) {
        return none;
    }
    char other_room[PLG_CLASS_NAME_MAX];
    struct qualifier space = {.text = other_room};
    for (struct plg_slice rest = neighbour_in(cxx->neighbour); rest.length;) {
        const struct plg_slice name = take_component(&rest);
        if (!take_prefix(&rest, "::")) {
            break;
        }
        add_component(&space, name);
    }
    const struct plg_slice name = {room, function.length};
    const bool is_free = plg_equal(name, (struct plg_slice){other_room, space.length});
    return is_free && !function.local ? none : name;
}
