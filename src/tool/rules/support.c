#include "tool/rules/support.h"

#include "text/hash.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 100 };

static char *finished(struct plg_buffer *text)
{
    *plg_reserve(text, 1) = '\0';
    return plg_defer_free(text->text);
}

void plg_add_support(struct plg_buffer *code, const char *support)
{
    if (support && !plg_contains(plg_contents(code), support)) {
        plg_append_text(code, support);
    }
}

/* Makes an identifier that is the same wherever the text is. */
static const char *name_for(const char *kind, const char *text)
{
    return PLG_TEMPORARY_TEXT("%s_%08" PRIx32, kind, (uint32_t)plg_hash(text, strlen(text)));
}

static char *guarded(const char *name, const char *code)
{
    return PLG_TEMPORARY_TEXT("#ifndef " PLG_SUPPORT_GUARD "%s\n#define " PLG_SUPPORT_GUARD
                              "%s\n%s#endif\n",
                              name, name, code);
}

char *plg_description_text(const char *form, const char *type, const struct plg_words *items)
{
    struct plg_buffer text = {0};
    plg_append_text(&text, PLG_TEMPORARY_TEXT("#define PARAMLOG_%s %s", form, type));
    size_t column = text.length;
    for (size_t i = 0; i < items->count; i++) {
        const char *item = items->items[i];
        const bool fits = column + strlen(", ") + strlen(item) + strlen(", \\") <= COLUMNS;
        plg_append_text(&text, fits ? ", " : ", \\\n    ");
        plg_append_text(&text, item);
        column = (fits ? column + strlen(", ") : strlen("    ")) + strlen(item);
    }
    plg_append_text(&text, "\n#include <paramlog/describe.h>\n");
    return finished(&text);
}

static char *described_by(const char *form, const char *type, const char *rest)
{
    char *item = PLG_TEMPORARY_TEXT("%s", rest);
    return plg_description_text(form, type, &(struct plg_words){&item, 1, 1});
}

static char *enum_printer(const char *type, const struct plg_enumerators *enumerators)
{
    const char *name = name_for("names", type);
    struct plg_buffer text = {0};
    plg_append_text(
        &text, PLG_TEMPORARY_TEXT(
                   PLG_IF_LOGGING
                   "static int paramlog_%s(char *paramlog_text, size_t paramlog_size,\n"
                   "    const %s *paramlog_value)\n{\n"
                   "    static const struct { const char *name; %s value; } paramlog_names[] = {\n",
                   name, type, type));
    for (size_t i = 0; i < enumerators->count; i++) {
        plg_append_text(&text,
                        PLG_TEMPORARY_TEXT("        {\"%s\", %s},\n", enumerators->items[i].name,
                                           enumerators->items[i].value));
    }
    plg_append_text(
        &text, PLG_TEMPORARY_TEXT(
                   "    };\n    for (size_t paramlog_i = 0; paramlog_i < %zu; paramlog_i++) {\n"
                   "        if (paramlog_names[paramlog_i].value == *paramlog_value) {\n"
                   "            return __builtin_snprintf(paramlog_text, paramlog_size, \"%%s\",\n"
                   "                                      paramlog_names[paramlog_i].name);\n"
                   "        }\n    }\n"
                   "    return __builtin_snprintf(paramlog_text, paramlog_size, \"%%lld\",\n"
                   "                              (long long)*paramlog_value);\n}\n%s#endif\n",
                   enumerators->count,
                   described_by("PRINTER", type, PLG_TEMPORARY_TEXT("paramlog_%s", name))));
    return guarded(name, finished(&text));
}

char *plg_enum_text(const char *type, const struct plg_enumerators *enumerators, bool of_bits)
{
    if (enumerators->count > PLG_MAX_ITEMS) {
        return enum_printer(type, enumerators);
    }
    struct plg_words items = {0};
    for (size_t i = 0; i < enumerators->count; i++) {
        const struct plg_enumerator *one = &enumerators->items[i];
        *PLG_APPEND(&items) =
            strcmp(one->name, one->value) == 0
                ? PLG_TEMPORARY_TEXT("%s", one->name)
                : PLG_TEMPORARY_TEXT("PARAMLOG_NAMED(\"%s\", %s)", one->name, one->value);
    }
    char *text = plg_description_text(of_bits ? "FLAGS" : "ENUM", type, &items);
    free((void *)items.items);
    return text;
}

struct plg_support plg_box_of(const char *item_type)
{
    const char *name = name_for("one", item_type);
    const char *type = PLG_TEMPORARY_TEXT("struct paramlog_%s", name);
    const char *code =
        PLG_TEMPORARY_TEXT("%s { %s value; };\n%s", type, item_type,
                           described_by("STRUCT", type, "PARAMLOG_NAMED(\"\", value)"));
    return (struct plg_support){type, guarded(name, code)};
}

static struct plg_support field_as_enum(struct plg_support names, const char *field_type)
{
    const char *name = name_for("constant", PLG_TEMPORARY_TEXT("%s %s", names.type, field_type));
    const char *type = PLG_TEMPORARY_TEXT("struct paramlog_%s", name);
    const char *code = PLG_TEMPORARY_TEXT(
        "%s { %s value; };\nstatic inline %s paramlog_view_%s(const %s *paramlog_field)\n{\n"
        "    return (%s)paramlog_field->value;\n}\n%s",
        type, field_type, names.type, name, type, names.type,
        described_by("VIEW", type, PLG_TEMPORARY_TEXT("%s, paramlog_view_%s", names.type, name)));
    return (struct plg_support){type, PLG_TEMPORARY_TEXT("%s%s", names.code, guarded(name, code))};
}

/* The enum's own two enumerators make it wide enough for any integer. */
struct plg_support plg_enum_of_macros(const struct plg_words *macros, const char *field_type)
{
    struct plg_buffer all = {0};
    for (size_t i = 0; i < macros->count; i++) {
        plg_append_text(&all, macros->items[i]);
    }
    const char *name = name_for("constants", finished(&all));
    const char *type = PLG_TEMPORARY_TEXT("enum paramlog_%s", name);
    struct plg_enumerators enumerators = {0};
    for (size_t i = 0; i < macros->count; i++) {
        *PLG_APPEND(&enumerators) = (struct plg_enumerator){
            macros->items[i], PLG_TEMPORARY_TEXT("(%s)(%s)", type, macros->items[i])};
    }
    const char *code =
        PLG_TEMPORARY_TEXT("__extension__ %s {\n    paramlog_%s_least = -1,\n"
                           "    paramlog_%s_most = 0x7fffffffffffffff\n};\n%s",
                           type, name, name, plg_enum_text(type, &enumerators, false));
    free(enumerators.items);
    const struct plg_support names = {type, guarded(name, code)};
    return field_type ? field_as_enum(names, field_type) : names;
}

char *plg_tensor_view(const char *type, const char *data, const char *dtype,
                      const struct plg_words *extents)
{
    const char *name = name_for("tensor", type);
    struct plg_buffer text = {0};
    plg_append_text(
        &text, PLG_TEMPORARY_TEXT(PLG_IF_LOGGING
                                  "#include <paramlog/tensor.h>\n"
                                  "static paramlog_tensor paramlog_%s(const %s *paramlog_object)\n"
                                  "{\n    paramlog_tensor paramlog_view;\n"
                                  "    __builtin_memset(&paramlog_view, 0, sizeof paramlog_view);\n"
                                  "    paramlog_view.data = %s;\n"
                                  "    paramlog_view.info.dtype = %s;\n"
                                  "    paramlog_view.info.rank = %zu;\n",
                                  name, type, data, dtype, extents->count));
    for (size_t i = 0; i < extents->count; i++) {
        plg_append_text(&text,
                        PLG_TEMPORARY_TEXT("    paramlog_view.info.shape[%zu] = (int64_t)(%s);\n",
                                           i, extents->items[i]));
    }
    plg_append_text(&text, "    return paramlog_view;\n}\n");
    plg_append_text(&text, described_by("VIEW", type,
                                        PLG_TEMPORARY_TEXT("paramlog_tensor, paramlog_%s", name)));
    plg_append_text(&text, "#endif\n");
    return guarded(name, finished(&text));
}
