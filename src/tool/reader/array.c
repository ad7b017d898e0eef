#include "tool/reader/array.h"

#include "os/tool.h"
#include "tensor/vector.h"
#include "tensor/xxh3.h"
#include "tool/base/messages.h"
#include "tool/reader/array_format.h"
#include "tool/reader/npy.h"
#include "tool/reader/npz.h"

#include <errno.h>
#include <string.h>

#ifndef HAVE_LIBZIP
#define plg_open_member(...) "this build has no libzip"
#define plg_read_member plg_open_member
#define plg_end_member plg_open_member
#define plg_close_member(member) (void)(member)
#endif

enum { COPY_BYTES = 64 * PLG_XXH3_BLOCK };

static uint64_t data_size(const struct plg_array_reader *reader)
{
    return reader->format.count * plg_item_size(&reader->format);
}

static const char *read_bytes(struct plg_array_reader *reader, void *bytes, size_t size,
                              uint64_t offset)
{
    if (reader->member && !reader->unpacked) {
        return plg_read_member(reader->member, bytes, size);
    }
    errno = 0;
    const bool whole = reader->unpacked ? plg_tool_read_back(reader->unpacked, bytes, size,
                                                             offset - reader->format.offset)
                                        : plg_tool_read_at(reader->input, bytes, size, offset);
    return whole ? NULL : errno ? strerror(errno) : "it is cut short";
}

static const char *read_header(struct plg_array_reader *reader)
{
    char header[PLG_NPY_HEADER_MAX];
    size_t size = 0;
    const char *problem = read_bytes(reader, header, PLG_NPY_PREAMBLE, 0);
    if (problem) {
        return reader->member ? problem : "it is no .npy file";
    }
    if ((problem = plg_npy_header_size(header, &size))) {
        return problem;
    }
    problem =
        read_bytes(reader, header + PLG_NPY_PREAMBLE, size - PLG_NPY_PREAMBLE, PLG_NPY_PREAMBLE);
    return problem ? problem : plg_parse_npy(&reader->format, header, size);
}

const char *plg_open_array(struct plg_array_reader *reader, const struct plg_array *array)
{
    *reader = (struct plg_array_reader){.input = -1};
    plg_start_xxh3(&reader->hasher, plg_vector_loops());
    if (array->problem) {
        return array->problem;
    }
    if (array->archive) {
        const char *problem = plg_open_member(&reader->member, array->archive, array->member);
        return problem ? problem : read_header(reader);
    }
    if (!plg_tool_look_up(array->path, &reader->facts)) {
        return strerror(errno);
    }
    if (!reader->facts.regular) {
        return "it is no .npy file";
    }
    if ((reader->input = plg_tool_open_input(array->path)) < 0) {
        return strerror(errno);
    }
    if (array->format) {
        reader->format = *array->format;
        return NULL;
    }
    const char *problem = read_header(reader);
    if (problem) {
        return problem;
    }
    /* Several calls of np.save on one open file make a longer one. */
    const uint64_t size = reader->format.offset + data_size(reader);
    return reader->facts.size < size   ? "it is cut short"
           : reader->facts.size > size ? "it is longer than its header says"
                                       : NULL;
}

void plg_close_array(struct plg_array_reader *reader)
{
    if (reader->member) {
        plg_close_member(reader->member);
    }
    if (reader->unpacked) {
        fclose(reader->unpacked);
    }
    if (reader->input >= 0) {
        plg_tool_close_input(reader->input);
    }
}

const char *plg_allow_any_order(struct plg_array_reader *reader)
{
    if (!reader->member) {
        return NULL;
    }
    FILE *copy = reader->unpacked = plg_tool_open_temporary();
    char bytes[COPY_BYTES];
    bool written = copy != NULL;
    for (uint64_t left = data_size(reader); written && left;) {
        const size_t size = left < sizeof bytes ? (size_t)left : sizeof bytes;
        const char *problem = plg_read_member(reader->member, bytes, size);
        if (problem) {
            return problem;
        }
        written = fwrite(bytes, 1, size, copy) == size;
        left -= size;
    }
    if (!written || fflush(copy) != 0) {
        plg_cli_die("cannot use a temporary file (TMPDIR says where): %s", strerror(errno));
    }
    return plg_end_member(reader->member);
}

static void swap_bytes(unsigned char *item, size_t count, size_t size)
{
    for (; count-- > 0; item += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const unsigned char byte = item[i];
            item[i] = item[size - 1 - i];
            item[size - 1 - i] = byte;
        }
    }
}

const char *plg_read_array(struct plg_array_reader *reader, uint64_t first, size_t count,
                           void *elements)
{
    const struct plg_array_format *format = &reader->format;
    const size_t item_size = plg_item_size(format), size = count * item_size;
    const bool last = first + count == format->count;
    const char *problem = read_bytes(reader, elements, size, format->offset + first * item_size);
    if (!problem && last && reader->member && !reader->unpacked) {
        problem = plg_end_member(reader->member);
    }
    if (problem) {
        return problem;
    }
    if (reader->hashes && first == reader->hashed && (last || size % PLG_XXH3_BLOCK == 0)) {
        reader->hashed += count;
        if (last) {
            reader->hash = plg_finish_xxh3(&reader->hasher, elements, size);
        } else {
            plg_add_xxh3(&reader->hasher, elements, size);
        }
    }
    if (format->big_endian) {
        swap_bytes(elements, count, item_size);
    }
    return NULL;
}

const char *plg_hash_array(struct plg_array_reader *reader)
{
    char bytes[COPY_BYTES];
    const size_t most = sizeof bytes / plg_item_size(&reader->format);
    const char *problem = reader->format.count ? NULL : plg_read_array(reader, 0, 0, bytes);
    for (uint64_t left; !problem && (left = reader->format.count - reader->hashed);) {
        problem = plg_read_array(reader, reader->hashed, left < most ? (size_t)left : most, bytes);
    }
    return problem;
}
