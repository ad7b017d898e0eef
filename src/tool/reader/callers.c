#include "tool/reader/callers.h"

#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_DEMANGLER
/* The C++ runtime has this, but declares it only for C++. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

/* No symbol in a caller is longer. */
#define SYMBOL_MAX 512

/* Leaves out the arguments of templates, and a last `const`. The brackets of operator<< and
 * operator-> stay. */
static void shorten(char *name)
{
    char *out = name;
    int depth = 0;
    bool in_operator = false;
    for (const char *c = name; *c; c++) {
        in_operator = strchr("<>-=", *c) &&
                      (in_operator ||
                       plg_ends_with((struct plg_slice){name, (size_t)(out - name)}, "operator"));
        depth -= !in_operator && *c == '>' && depth > 0;
        if (depth == 0) {
            *out++ = *c;
        }
        depth += !in_operator && *c == '<';
    }
    out -= plg_ends_with((struct plg_slice){name, (size_t)(out - name)}, " const")
               ? strlen(" const")
               : 0;
    *out = '\0';
}

/* A symbol is a name, and then the types of the parameters, which may have been cut. So the
 * shortest start that can be demangled is the name. Returns NULL if there is none. */
static char *name_in(struct plg_slice symbol)
{
    char start[SYMBOL_MAX], *name = NULL;
    for (size_t length = 1; !name && length <= symbol.length && length < sizeof start; length++) {
        *plg_put_slice(start, (struct plg_slice){symbol.text, length}) = '\0';
        name = __cxa_demangle(start, NULL, NULL, &(int){0});
    }
    if (name) {
        shorten(name);
    }
    return name;
}

/* Returns the caller as logfmt spells it. Each is worked out once. */
static struct plg_slice readable(struct plg_slice caller)
{
    static struct plg_ids ids;
    static struct PLG_LIST(struct plg_buffer) known;
    bool is_new;
    const uint32_t id = plg_id_of(&ids, plg_hash_text(caller), &is_new);
    if (is_new) {
        char *scratch = plg_cli_resize(NULL, caller.length, 1);
        const struct plg_slice text = plg_text_of(caller, scratch);
        const struct plg_slice rest = plg_from_first(text, ":_Z");
        const struct plg_slice offset = plg_from_first(rest, "+0x");
        char *name =
            offset.length
                ? name_in((struct plg_slice){rest.text + 1, rest.length - offset.length - 1})
                : NULL;
        struct plg_buffer spelled = {0};
        if (name) {
            char *whole = plg_cli_format("%.*s:%s%.*s", (int)(text.length - rest.length), text.text,
                                         name, (int)offset.length, offset.text);
            plg_append_escaped(&spelled, plg_slice_of(whole), false);
            free(whole);
        } else {
            plg_append(&spelled, caller);
        }
        *PLG_APPEND(&known) = spelled;
        free(name);
        free(scratch);
    }
    return plg_contents(known.items + id);
}

const struct plg_log_record *plg_demangle_caller(struct plg_record_builder *builder,
                                                 const struct plg_log_record *record)
{
    const struct plg_slice caller = plg_own_value(record, PLG_KEY_CALLER);
    if (!memchr(caller.text, 'Z', caller.length) || !plg_contains(caller, ":_Z")) {
        return record;
    }
    const struct plg_slice name = readable(caller);
    const size_t start = (size_t)(caller.text - record->line.text);
    builder->spelled.length = builder->fields.count = 0;
    plg_append(&builder->spelled, (struct plg_slice){record->line.text, start});
    plg_append(&builder->spelled, name);
    plg_append(&builder->spelled, plg_slice_from(record->line, start + caller.length));
    for (size_t i = 0; i < record->count; i++) {
        *PLG_APPEND(&builder->fields) = record->fields[i];
    }
    builder->fields.items[record->places[PLG_KEY_CALLER] - 1].value.length = name.length;
    builder->record = *record;
    builder->record.line = plg_contents(&builder->spelled);
    builder->record.fields = builder->fields.items;
    plg_place_fields(builder, builder->record.line.text);
    return &builder->record;
}
#else
const struct plg_log_record *plg_demangle_caller(struct plg_record_builder *builder,
                                                 const struct plg_log_record *record)
{
    (void)builder;
    return record;
}
#endif
