#include "tool/run/source.h"

#include <string.h>

enum { COLUMNS = 100 };

static const char *declaration(const struct plg_passed *passed, const char *name)
{
    const bool ends_in_star = passed->type[strlen(passed->type) - 1] == '*';
    return PLG_TEMPORARY_TEXT("%s%s%s", passed->type, ends_in_star ? "" : " ", name);
}

static const char *as_declared(const struct plg_passed *passed)
{
    return declaration(passed, passed->name);
}

static const char *as_logged(const struct plg_passed *passed)
{
    if (passed->is_left_out) {
        return "";
    }
    return passed->as_address ? PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(%s)", passed->name)
                              : passed->name;
}

static const char *as_passed(const struct plg_passed *passed)
{
    return passed->name;
}

/* Writes `head`, and the parameters in round brackets. */
static void write_list(FILE *out, const char *head, const struct plg_prototype *prototype,
                       const char *(*form)(const struct plg_passed *))
{
    size_t column = strlen(head);
    fprintf(out, "%s(%s", head, "");
    for (size_t i = 0, written = 0; i < prototype->parameters.count; i++) {
        const char *item = form(prototype->parameters.items[i]);
        if (!*item) {
            continue;
        }
        const bool fits = column + strlen(item) + strlen(", );") < COLUMNS;
        fprintf(out, "%s%s%s", written ? "," : "", !fits ? "\n        " : written ? " " : "", item);
        written++;
        column = (fits ? column + strlen(", ") : strlen("        ")) + strlen(item);
    }
    if (form != as_logged) {
        fprintf(out, "%sPARAMLOG_%sSPARES_(%d, %d)", prototype->parameters.count ? ", " : "",
                form == as_passed ? "PASS_" : "", prototype->words, prototype->reals);
    }
    fputc(')', out);
}

static bool write_probe_of(const struct plg_passed *passed, size_t number, FILE *out)
{
    if (passed && passed->may_need_description) {
        fprintf(out, "void " PLG_PROBE_PREFIX "%zu(%s) {}\n", number, declaration(passed, "value"));
    }
    return passed && passed->may_need_description;
}

bool plg_write_probe(const struct plg_interface *interface, FILE *out)
{
    size_t count = 0;
    fputs(interface->preamble, out);
    for (size_t i = 0; i < interface->prototypes.count; i++) {
        const struct plg_prototype *prototype = interface->prototypes.items[i];
        for (size_t k = 0; !prototype->obstacle && k <= prototype->parameters.count; k++) {
            const struct plg_passed *passed =
                k ? prototype->parameters.items[k - 1] : prototype->result;
            count += write_probe_of(passed, count, out);
        }
    }
    return count > 0;
}

void plg_write_shim_start(const struct plg_interface *interface, FILE *out)
{
    fputs("/* A shim, written by paramlog run " PACKAGE_VERSION " for that release's headers.\n"
          " *\n"
          " *     cc -shared -fPIC -O2 shim.c -o shim.so -lparamlog-shim \\\n"
          " *         $(pkg-config --cflags --libs paramlog-on)\n"
          " *     LD_PRELOAD=$PWD/shim.so ./app\n"
          " *\n"
          " * PARAMLOG_ENTER_WRAPPER_ takes arguments as PARAMLOG does, so an address can be made\n"
          " * a list with PARAMLOG_ARRAY(pointer, count). */\n",
          out);
    fprintf(out, "%s\n#include <paramlog/detail/shim.h>\n", interface->preamble);
}

static void write_wrapper(const struct plg_prototype *prototype, FILE *out)
{
    const char *wrapper = PLG_TEMPORARY_TEXT("paramlog_wrap_%s", prototype->name);
    const struct plg_passed *result = prototype->result;
    fputs("\nPARAMLOG_WRAPPER_\n", out);
    write_list(out, result ? declaration(result, wrapper) : PLG_TEMPORARY_TEXT("void %s", wrapper),
               prototype, as_declared);
    fputs("\n{\n", out);
    write_list(out, "    PARAMLOG_ENTER_WRAPPER_", prototype, as_logged);
    fputs(";\n", out);
    const char *keep = result ? PLG_TEMPORARY_TEXT("__auto_type %s = ", result->name) : "";
    write_list(out, PLG_TEMPORARY_TEXT("    %sPARAMLOG_REAL_(%s)", keep, wrapper), prototype,
               as_passed);
    fprintf(out, ";\n    PARAMLOG_EXIT_WRAPPER_(%s);\n", result ? as_logged(result) : "");
    if (result) {
        fprintf(out, "    return %s;\n", result->name);
    }
    fprintf(out, "}\nPARAMLOG_EXPORT_(%s, \"%s\", \"%s\");\n", wrapper, prototype->name,
            prototype->symbol);
}

void plg_write_wrappers(const struct plg_interface *interface, FILE *out)
{
    for (size_t i = 0; i < interface->prototypes.count; i++) {
        const struct plg_prototype *prototype = interface->prototypes.items[i];
        if (prototype->obstacle) {
            fprintf(out, "\n/* Not wrapped, %s: %s */\n", prototype->obstacle, prototype->name);
        } else {
            write_wrapper(prototype, out);
        }
    }
}
