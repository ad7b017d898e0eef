#include "tool/reader/npy.h"

#include "text/slice.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_HEADER = 4096 };

static const char bad_header[] = "its header is not valid";

static const char *read_bytes(FILE *file, void *bytes, size_t size)
{
    return fread(bytes, 1, size, file) == size ? NULL
           : ferror(file)                      ? strerror(errno)
                                               : "it is cut short";
}

static uint64_t load(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t code = 0;
    for (size_t i = 0; i < size; i++) {
        code = code << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    return code;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* The header is a Python dictionary. This gives the text from a key's value on, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    found = found ? skip_spaces(found + strlen(key)) : "";
    return *found == ':' ? skip_spaces(found + 1) : "";
}

static bool parse_type(struct plg_npy *npy, const char *text)
{
    if (strlen(text) < 5 || text[0] != '\'' || !strchr("<>|", text[1]) || text[4] != '\'' ||
        !plg_is_among((struct plg_slice){text + 2, 2}, "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8")) {
        return false;
    }
    npy->big_endian = text[1] == '>';
    npy->type_letter = text[2];
    npy->item_size = (size_t)(text[3] - '0');
    return true;
}

static bool parse_shape(struct plg_npy *npy, const char *text)
{
    if (*text != '(') {
        return false;
    }
    npy->rank = 0;
    npy->count = 1;
    for (text = skip_spaces(text + 1); plg_is_digit(*text) && npy->rank < PLG_NPY_MAX_RANK;) {
        uint64_t extent = 0;
        for (; plg_is_digit(*text); text++) {
            if (extent > UINT64_MAX / 16) {
                return false;
            }
            extent = 10 * extent + (uint64_t)(*text - '0');
        }
        if (__builtin_mul_overflow(npy->count, extent, &npy->count)) {
            return false;
        }
        npy->shape[npy->rank++] = extent;
        text = skip_spaces(text);
        if (*text != ',') {
            break;
        }
        text = skip_spaces(text + 1);
    }
    npy->left = npy->count;
    return *text == ')';
}

const char *plg_npy_start(struct plg_npy *npy, FILE *file)
{
    unsigned char start[12];
    char header[MAX_HEADER + 1];
    npy->file = file;
    npy->piece = 0;
    if (read_bytes(file, start, 8) || memcmp(start, "\x93NUMPY", 6) != 0) {
        return "it is no .npy file";
    }
    if (start[6] < 1 || start[6] > 3) {
        return "its version of .npy is unknown";
    }
    const size_t width = start[6] == 1 ? 2 : 4;
    if (read_bytes(file, start + 8, width)) {
        return bad_header;
    }
    const size_t length = (size_t)load(start + 8, width, false);
    if (length > MAX_HEADER || read_bytes(file, header, length)) {
        return bad_header;
    }
    header[length] = '\0';
    if (!parse_shape(npy, value_of(header, "'shape'"))) {
        return bad_header;
    }
    if (!parse_type(npy, value_of(header, "'descr'"))) {
        return "its elements are not booleans, integers or floats of up to 64 bits";
    }
    return strncmp(value_of(header, "'fortran_order'"), "False", 5) ? "it is not in C order" : NULL;
}

static double float_of(uint64_t code, size_t size)
{
    if (size == 8) {
        double value;
        memcpy(&value, &code, sizeof value);
        return value;
    }
    if (size == 4) {
        const uint32_t bits = (uint32_t)code;
        float value;
        memcpy(&value, &bits, sizeof value);
        return (double)value;
    }
    const int exponent = (int)(code >> 10 & 31), fraction = (int)(code & 1023);
    const double magnitude = exponent == 31 ? (double)(fraction ? NAN : INFINITY)
                             : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                            : ldexp(fraction, -24);
    return code >> 15 ? -magnitude : magnitude;
}

const char *plg_npy_read(struct plg_npy *npy)
{
    const size_t size = npy->item_size;
    npy->piece = npy->left < PLG_NPY_PIECE ? (size_t)npy->left : PLG_NPY_PIECE;
    npy->left -= npy->piece;
    const char *problem = read_bytes(npy->file, npy->bytes, npy->piece * size);
    const uint64_t sign = npy->type_letter == 'i' ? (uint64_t)1 << (8 * size - 1) : 0;
    for (size_t i = 0; !problem && i < npy->piece; i++) {
        const uint64_t code = (load(npy->bytes + i * size, size, npy->big_endian) ^ sign) - sign;
        npy->codes[i] = code;
        npy->values[i] = npy->type_letter == 'f' ? float_of(code, size)
                         : sign                  ? (double)(int64_t)code
                                                 : (double)code;
    }
    return problem;
}
