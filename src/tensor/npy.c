#include "tensor/npy.h"

#include "text/digits.h"
#include "text/slice.h"

#include <errno.h>

#define NPY_PREAMBLE 10
#define NPY_ALIGNMENT 64
#define NPY_HEADER_ROOM 320

/* Whether NumPy has a type for the codes. If not, the file holds their real values. */
static bool numpy_has_codes(const struct plg_reader *r)
{
    return !r->quantized &&
           (!plg_is_float(r->type) || r->code_size >= 4 || r->tensor->info.dtype == PARAMLOG_F16);
}

static size_t make_npy_header(char *header, const struct plg_reader *r, size_t item_size)
{
    const paramlog_tensor_info *info = &r->tensor->info;
    const char *kind = r->quantized || plg_is_float(r->type)  ? "f"
                       : r->type->encoding == PLG_CODE_BOOL   ? "b"
                       : r->type->encoding == PLG_CODE_SIGNED ? "i"
                                                              : "u";
    const char *order = item_size == 1 ? "|" : "<";
    char *out = plg_put(plg_put(plg_put(header + NPY_PREAMBLE, "{'descr': '"), order), kind);
    out = plg_put(plg_put_u64(out, item_size), "', 'fortran_order': False, 'shape': (");
    for (int d = 0; d < info->rank; d++) {
        out = plg_put_i64(plg_put(out, d ? ", " : ""), info->shape[d]);
    }
    out = plg_put(out, info->rank == 1 ? ",), }" : "), }");
    while ((out + 1 - header) % NPY_ALIGNMENT) {
        *out++ = ' ';
    }
    *out++ = '\n';
    const size_t length = (size_t)(out - header) - NPY_PREAMBLE;
    const unsigned char preamble[NPY_PREAMBLE] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (unsigned char)length, (unsigned char)(length >> 8)};
    memcpy(header, preamble, sizeof preamble);
    return NPY_PREAMBLE + length;
}

int plg_write_npy(struct plg_dump_file *file, const char *path, int64_t budget,
                  struct plg_reader *r)
{
    const bool as_stored = numpy_has_codes(r);
    const size_t item_size = as_stored ? r->code_size : r->domain == PLG_AS_F32 ? 4 : 8;
    char header[NPY_HEADER_ROOM];
    const size_t header_size = make_npy_header(header, r, item_size);
    plg_create_file(file, path, (int64_t)header_size + r->geometry.count * (int64_t)item_size,
                    budget);
    plg_append_to_file(file, header, header_size);
    for (int64_t first = 0; first < r->geometry.count && !file->error; first += PLG_CHUNK) {
        const size_t count = plg_chunk_at(r, first, PLG_CHUNK);
        const void *codes = plg_read_codes(r, first, count);
        file->error = r->error ? EIO : 0;
        plg_append_to_file(file, as_stored ? codes : plg_decode(r, codes, first, count),
                           count * item_size);
    }
    return plg_finish_file(file, path);
}
