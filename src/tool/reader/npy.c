#include "tool/reader/npy.h"

#include "text/slice.h"
#include "tool/reader/array_format.h"

#include <stdlib.h>
#include <string.h>

static const char bad_header[] = "its header is not valid";

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* The header is a Python dictionary. This gives the text from a key's value on, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    found = found && is_quote(found[strlen(key)]) ? skip_spaces(found + strlen(key) + 1) : "";
    return *found == ':' ? skip_spaces(found + 1) : "";
}

static const char *parse_type(struct plg_array_format *format, const char *text)
{
    /* The last two are what NumPy writes for types of the ml_dtypes package. */
    static const struct {
        char code[3];
        paramlog_data_type dtype;
    } types[] = {{"b1", PARAMLOG_BOOL}, {"i1", PARAMLOG_S8},     {"i2", PARAMLOG_S16},
                 {"i4", PARAMLOG_S32},  {"i8", PARAMLOG_S64},    {"u1", PARAMLOG_U8},
                 {"u2", PARAMLOG_U16},  {"u4", PARAMLOG_U32},    {"u8", PARAMLOG_U64},
                 {"f2", PARAMLOG_F16},  {"f4", PARAMLOG_F32},    {"f8", PARAMLOG_F64},
                 {"V2", PARAMLOG_BF16}, {"f1", PARAMLOG_F8_E5M2}};
    if (strlen(text) >= 5 && is_quote(text[0]) && strchr("<>|=", text[1]) && text[4] == text[0]) {
        /* Raw bytes, unlike bfloat16, have no byte order. */
        if (text[2] == 'V' && (text[1] == '|' || text[3] == '1')) {
            return "its header does not say which type its elements have; save them as float32, "
                   "or with safetensors";
        }
        for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
            if (!memcmp(text + 2, types[i].code, 2)) {
                format->dtype = types[i].dtype;
                format->big_endian = text[1] == '>';
                return NULL;
            }
        }
    }
    return "its elements are not booleans, integers or floats of up to 64 bits";
}

static bool parse_shape(struct plg_array_format *format, const char *text)
{
    if (*text != '(') {
        return false;
    }
    for (text = skip_spaces(text + 1); plg_is_digit(*text); text = skip_spaces(text + 1)) {
        char *end;
        const uint64_t extent = strtoull(text, &end, 10);
        text = end;
        if (extent > INT64_MAX || !plg_add_dimension(format, extent)) {
            return false;
        }
        text = skip_spaces(text + (*text == 'L')); /* Python 2's long integers */
        if (*text != ',') {
            break;
        }
    }
    return *text == ')';
}

/* The magic, two bytes of version, and then the length of the dictionary. */
enum { VERSION_AT = 6, LENGTH_AT = 8 };

static size_t dictionary_start(const char *bytes)
{
    return LENGTH_AT + (bytes[VERSION_AT] == 1 ? 2U : 4U);
}

const char *plg_npy_header_size(const char *bytes, size_t *size)
{
    if (memcmp(bytes, PLG_NPY_MAGIC, VERSION_AT) != 0) {
        return "it is no .npy file";
    }
    if (bytes[VERSION_AT] < 1 || bytes[VERSION_AT] > 3) {
        return "its version of .npy is unknown";
    }
    const size_t start = dictionary_start(bytes);
    const uint64_t end = start + plg_little_endian(bytes + LENGTH_AT, start - LENGTH_AT);
    *size = (size_t)end;
    return end < PLG_NPY_PREAMBLE || end > PLG_NPY_HEADER_MAX ? bad_header : NULL;
}

const char *plg_parse_npy(struct plg_array_format *format, const char *bytes, size_t size)
{
    char header[PLG_NPY_HEADER_MAX];
    const size_t start = dictionary_start(bytes);
    *plg_put_slice(header, (struct plg_slice){bytes + start, size - start}) = '\0';
    const char *order = value_of(header, "fortran_order");
    *format = (struct plg_array_format){
        .count = 1, .offset = size, .fortran_order = !strncmp(order, "True", 4)};
    if (!parse_shape(format, value_of(header, "shape")) ||
        (!format->fortran_order && strncmp(order, "False", 5) != 0)) {
        return bad_header;
    }
    return parse_type(format, value_of(header, "descr"));
}
