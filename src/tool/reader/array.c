#include "tool/reader/array.h"

#include "os/paths.h"
#include "os/tool.h"
#include "recorder/format.h"
#include "tensor/dtype.h"
#include "tensor/vector.h"
#include "tensor/xxh3.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/json.h"
#include "tool/reader/value.h"

#include <errno.h>
#include <paramlog/data_type.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_LIBZIP
#include <zip.h>
#endif

/* Returns false if no file could hold such an array. */
static inline bool add_dimension(struct plg_array_format *format, uint64_t extent)
{
    if (format->rank == PLG_ARRAY_MAX_RANK) {
        return false;
    }
    format->shape[format->rank++] = extent;
    return !__builtin_mul_overflow(format->count, extent, &format->count) &&
           format->count <= (uint64_t)1 << 56;
}

/* A complex number is read as two floats. */
static inline bool make_complex(struct plg_array_format *format, paramlog_data_type part)
{
    format->dtype = part;
    format->is_complex = true;
    return add_dimension(format, 2);
}

uint64_t plg_step_along(const struct plg_array_format *format, int dimension)
{
    const int rank = format->rank - format->is_complex;
    uint64_t step = format->is_complex && dimension < rank ? 2 : 1;
    for (int other = 0; other < rank && dimension < rank; other++) {
        if (format->fortran_order ? other < dimension : other > dimension) {
            step *= format->shape[other];
        }
    }
    return step;
}

/* Reads an unsigned number of up to 8 bytes. */
static inline uint64_t little_endian(const void *bytes, size_t size)
{
    uint64_t number = 0;
    while (size-- > 0) {
        number = number << 8 | ((const unsigned char *)bytes)[size];
    }
    return number;
}

/* --- The header of NumPy's .npy files, versions 1 to 3. */

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_PREAMBLE = 12, NPY_HEADER_MAX = 16384 };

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
    if (strlen(text) >= 5 && is_quote(text[0]) && strchr("<>", text[1]) &&
        (!strncmp(text + 2, "c8", 2) || !strncmp(text + 2, "c16", 3))) {
        format->big_endian = text[1] == '>';
        return make_complex(format, text[3] == '8' ? PARAMLOG_F32 : PARAMLOG_F64) ? NULL
                                                                                  : bad_header;
    }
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
        if (extent > INT64_MAX || !add_dimension(format, extent)) {
            return false;
        }
        text = skip_spaces(text + (*text == 'L')); /* Python 2's long integers */
        if (*text != ',') {
            break;
        }
    }
    return *text == ')';
}

/* A file starts with the magic string, two bytes of version, and the length of the dictionary. */
enum { VERSION_AT = 6, LENGTH_AT = 8 };

static size_t dictionary_start(const char *bytes)
{
    return LENGTH_AT + (bytes[VERSION_AT] == 1 ? 2U : 4U);
}

/* Gives the size of the header, from the first NPY_PREAMBLE bytes of the file. */
static const char *npy_header_size(const char *bytes, size_t *size)
{
    if (memcmp(bytes, NPY_MAGIC, VERSION_AT) != 0) {
        return "it is no .npy file";
    }
    if (bytes[VERSION_AT] < 1 || bytes[VERSION_AT] > 3) {
        return "its version of .npy is unknown";
    }
    const size_t start = dictionary_start(bytes);
    const uint64_t end = start + little_endian(bytes + LENGTH_AT, start - LENGTH_AT);
    *size = (size_t)end;
    return end < NPY_PREAMBLE || end > NPY_HEADER_MAX ? bad_header : NULL;
}

static const char *parse_npy(struct plg_array_format *format, const char *bytes, size_t size)
{
    char header[NPY_HEADER_MAX];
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

#ifdef HAVE_LIBZIP
/* --- A .npz file is a zip archive of .npy files. A message from libzip lasts until the next one.
 */

static const char *explain(zip_error_t *error)
{
    static char text[256];
    snprintf(text, sizeof text, "the archive cannot be read: %s", zip_error_strerror(error));
    return text;
}

static const char *open_npz(struct zip **archive, const char *path)
{
    int code = 0;
    if ((*archive = zip_open(path, ZIP_RDONLY, &code))) {
        return NULL;
    }
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const char *problem = explain(&error);
    zip_error_fini(&error);
    return problem;
}

/* Returns NULL after the last member. */
static const char *member_name(struct zip *archive, uint64_t index)
{
    if (index >= (uint64_t)zip_get_num_entries(archive, 0)) {
        return NULL;
    }
    const char *name = zip_get_name(archive, index, 0);
    return name ? name : "";
}

static void close_npz(struct zip *archive)
{
    zip_discard(archive);
}

static const char *open_member(struct zip_file **member, struct zip *archive, uint64_t index)
{
    *member = zip_fopen_index(archive, index, 0);
    return *member ? NULL : explain(zip_get_error(archive));
}

static const char *read_member(struct zip_file *member, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const zip_int64_t count = zip_fread(member, (char *)bytes + done, size - done);
        if (count <= 0) {
            return count ? explain(zip_file_get_error(member)) : "it is cut short";
        }
        done += (size_t)count;
    }
    return NULL;
}

/* Checks that the member ends here, and that what was read has the archive's checksum. */
static const char *end_member(struct zip_file *member)
{
    char byte;
    const zip_int64_t count = zip_fread(member, &byte, 1);
    return count < 0 ? explain(zip_file_get_error(member))
           : count   ? "it is longer than its header says"
                     : NULL;
}

static void close_member(struct zip_file *member)
{
    zip_fclose(member);
}

#else
#define open_member(...) "this build has no libzip"
#define read_member open_member
#define end_member open_member
#define close_member(member) (void)(member)
#endif

/* --- A .safetensors file has 8 bytes with the length of its header, which is JSON with an entry
 * for each array. The arrays fill the rest of the file. */

enum { SAFETENSORS_PREAMBLE = 8, SAFETENSORS_HEADER_MAX = 100000000 };

#ifdef HAVE_YAJL
static bool find_type(struct plg_array_format *format, struct plg_slice name)
{
    static const struct {
        const char *name;
        paramlog_data_type dtype;
    } types[] = {{"BOOL", PARAMLOG_BOOL},
                 {"U8", PARAMLOG_U8},
                 {"I8", PARAMLOG_S8},
                 {"U16", PARAMLOG_U16},
                 {"I16", PARAMLOG_S16},
                 {"U32", PARAMLOG_U32},
                 {"I32", PARAMLOG_S32},
                 {"U64", PARAMLOG_U64},
                 {"I64", PARAMLOG_S64},
                 {"F16", PARAMLOG_F16},
                 {"BF16", PARAMLOG_BF16},
                 {"F32", PARAMLOG_F32},
                 {"F64", PARAMLOG_F64},
                 {"F8_E4M3", PARAMLOG_F8_E4M3FN},
                 {"F8_E4M3FNUZ", PARAMLOG_F8_E4M3FNUZ},
                 {"F8_E5M2", PARAMLOG_F8_E5M2},
                 {"F8_E5M2FNUZ", PARAMLOG_F8_E5M2FNUZ},
                 {"F8_E8M0", PARAMLOG_F8_E8M0FNU}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (plg_equal(name, plg_slice_of(types[i].name))) {
            format->dtype = types[i].dtype;
            return true;
        }
    }
    return plg_equal(name, plg_slice_of("C64")) && make_complex(format, PARAMLOG_F32);
}

/* Reads the list under a key. Returns its length, or -1 unless it holds up to `most` integers that
 * are not negative. */
static int read_sizes(const struct plg_json *entry, const char *key, uint64_t *sizes, int most)
{
    const struct plg_json *list = plg_json_member(entry, key);
    int count = 0;
    for (const struct plg_json *item = plg_json_first(list); item; item = plg_json_next(item)) {
        int64_t size;
        if (count == most || item->type != PLG_JSON_NUMBER || !plg_integer_of(item->text, &size) ||
            size < 0) {
            return -1;
        }
        sizes[count++] = (uint64_t)size;
    }
    return list->type == PLG_JSON_ARRAY ? count : -1;
}

/* Takes one array. `problem` is NULL, or a constant text that says why it alone is unreadable. */
typedef void array_taker(void *user, struct plg_slice name, const struct plg_array_format *format,
                         const char *problem);

struct safetensors_file {
    uint64_t data_start, data_size;
    uint64_t used; /* by the arrays so far */
    array_taker *take;
    void *user;
};

static const char *read_entry(struct safetensors_file *file, struct plg_slice name,
                              const struct plg_json *entry)
{
    uint64_t shape[PLG_ARRAY_MAX_RANK], ends[2];
    const int rank = read_sizes(entry, "shape", shape, PLG_ARRAY_MAX_RANK);
    if (rank < 0 || read_sizes(entry, "data_offsets", ends, 2) != 2 || ends[0] > ends[1]) {
        return bad_header;
    }
    if (ends[1] > file->data_size) {
        return "it is cut short";
    }
    struct plg_array_format format = {.count = 1, .offset = file->data_start + ends[0]};
    for (int i = 0; i < rank; i++) {
        if (!add_dimension(&format, shape[i])) {
            return bad_header;
        }
    }
    const uint64_t size = ends[1] - ends[0];
    const bool known = find_type(&format, plg_json_string(plg_json_member(entry, "dtype")));
    file->used += size;
    if (file->used > file->data_size || (known && size != format.count * plg_item_size(&format))) {
        return bad_header;
    }
    file->take(file->user, name, &format,
               known ? NULL : "its elements are not booleans, integers or floats of 8 to 64 bits");
    return NULL;
}

/* Returns NULL, or what is wrong with the file. */
static const char *parse_safetensors(struct plg_slice json, uint64_t file_size, array_taker *take,
                                     void *user)
{
    const uint64_t start = SAFETENSORS_PREAMBLE + (uint64_t)json.length;
    struct safetensors_file file = {start, file_size - start, 0, take, user};
    const struct plg_json *header = plg_parse_json(plg_trim(json));
    if (!header) {
        return bad_header;
    }
    const char *problem = NULL;
    for (const struct plg_json *member = plg_json_first(header); member && !problem;
         member = plg_json_next(member)) {
        const struct plg_slice name = member->name;
        if (!plg_equal(name, plg_slice_of("__metadata__"))) {
            problem = read_entry(&file, name, member);
        }
    }

    return problem || file.used == file.data_size ? problem : "it is longer than its header says";
}

#endif

/* --- The elements of one array. */

enum { COPY_BYTES = 64 * PLG_XXH3_BLOCK };

static uint64_t data_size(const struct plg_array_reader *reader)
{
    return reader->format.count * plg_item_size(&reader->format);
}

static const char *read_bytes(struct plg_array_reader *reader, void *bytes, size_t size,
                              uint64_t offset)
{
    if (reader->member && !reader->unpacked) {
        return read_member(reader->member, bytes, size);
    }
    errno = 0;
    const bool whole =
        reader->unpacked
            ? plg_tool_read_back(reader->unpacked, bytes, size,
                                 reader->array->unpacked_at - 1 + offset - reader->format.offset)
            : plg_tool_read_at(reader->input, bytes, size, offset);
    return whole ? NULL : errno ? strerror(errno) : "it is cut short";
}

static const char *read_header(struct plg_array_reader *reader)
{
    char header[NPY_HEADER_MAX];
    size_t size = 0;
    const char *problem = read_bytes(reader, header, NPY_PREAMBLE, 0);
    if (problem) {
        return reader->member ? problem : "it is no .npy file";
    }
    if ((problem = npy_header_size(header, &size))) {
        return problem;
    }
    problem = read_bytes(reader, header + NPY_PREAMBLE, size - NPY_PREAMBLE, NPY_PREAMBLE);
    return problem ? problem : parse_npy(&reader->format, header, size);
}

const char *plg_open_array(struct plg_array_reader *reader, const struct plg_array *array)
{
    *reader = (struct plg_array_reader){.input = -1};
    plg_start_xxh3(&reader->hasher, plg_vector_loops());
    if (array->problem) {
        return array->problem;
    }
    if (array->archive) {
        reader->array = array->list->items + (array - array->list->items);
        const char *problem = open_member(&reader->member, array->archive, array->member);
        return problem ? problem : read_header(reader);
    }
    if (!plg_tool_stat(array->path, &reader->facts)) {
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
    /* A file is longer than its header says if np.save was called on it several times. */
    const uint64_t size = reader->format.offset + data_size(reader);
    return reader->facts.size < size   ? "it is cut short"
           : reader->facts.size > size ? "it is longer than its header says"
                                       : NULL;
}

void plg_close_array(struct plg_array_reader *reader)
{
    if (reader->member) {
        close_member(reader->member);
    }
    if (reader->input >= 0) {
        plg_tool_close_input(reader->input);
    }
}

static const char *unpack_member(struct plg_array_reader *reader)
{
    struct plg_array_list *list = reader->array->list;
    FILE *copy = list->unpacked = list->unpacked ? list->unpacked : plg_tool_open_temporary();
    const uint64_t start = list->unpacked_size;
    char bytes[COPY_BYTES];
    const char *problem = NULL;
    bool written = copy && fseek(copy, 0, SEEK_END) == 0;
    for (uint64_t left = data_size(reader); written && left && !problem;) {
        const size_t size = left < sizeof bytes ? (size_t)left : sizeof bytes;
        problem = read_member(reader->member, bytes, size);
        written = problem || fwrite(bytes, 1, size, copy) == size;
        list->unpacked_size += problem ? 0 : size;
        left -= size;
    }
    if (!written || fflush(copy) != 0) {
        plg_cli_die("cannot use a temporary file (TMPDIR says where): %s", strerror(errno));
    }
    problem = problem ? problem : end_member(reader->member);
    reader->array->unpacked_at = problem ? 0 : start + 1;
    return problem;
}

const char *plg_allow_any_order(struct plg_array_reader *reader)
{
    if (!reader->member) {
        return NULL;
    }
    const char *problem = reader->array->unpacked_at ? NULL : unpack_member(reader);
    reader->unpacked = problem ? NULL : reader->array->list->unpacked;
    return problem;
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
        problem = end_member(reader->member);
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
    char bytes[COPY_BYTES] = {0};
    const size_t most = sizeof bytes / plg_item_size(&reader->format);
    const char *problem = reader->format.count ? NULL : plg_read_array(reader, 0, 0, bytes);
    for (uint64_t left; !problem && (left = reader->format.count - reader->hashed);) {
        problem = plg_read_array(reader, reader->hashed, left < most ? (size_t)left : most, bytes);
    }
    return problem;
}

/* --- The arrays in a file or a folder. */

enum plg_container plg_container_of(const char *path)
{
    struct plg_file_status facts;
    if (!plg_tool_stat(path, &facts)) {
        return PLG_NO_ARRAYS;
    }
    if (!facts.regular) {
        return facts.directory ? PLG_FOLDER : PLG_NO_ARRAYS;
    }
    char start[SAFETENSORS_PREAMBLE + 1];
    const int input = plg_tool_open_input(path);
    const bool read = input >= 0 && plg_tool_read_at(input, start, sizeof start, 0);
    if (input >= 0) {
        plg_tool_close_input(input);
    }
    const struct plg_slice name = plg_slice_of(path), bytes = {start, read ? sizeof start : 0};
    if (plg_starts_with(bytes, plg_slice_of(NPY_MAGIC))) {
        return PLG_NPY_FILE;
    }
    if (plg_starts_with(bytes, plg_slice_of("PK\3\4")) || plg_ends_with(name, ".npz")) {
        return PLG_NPZ_FILE;
    }
    const uint64_t length = read ? little_endian(start, SAFETENSORS_PREAMBLE) : 0;
    if ((length && length < facts.size && plg_ends_with(bytes, "{")) ||
        plg_ends_with(name, ".safetensors")) {
        return PLG_SAFETENSORS_FILE;
    }
    return plg_ends_with(name, ".npy") ? PLG_NPY_FILE : PLG_NO_ARRAYS;
}

static const char *foreign_format_named(const char *path)
{
    static const struct {
        const char *suffixes, *advice;
    } formats[] = {
        {"pb onnx", "ONNX's protobuf files are not read; save onnx.numpy_helper.to_array of each "
                    "tensor with numpy.save"},
        {"gguf", "GGUF files are not read; save the tensors of gguf.GGUFReader with numpy.savez"},
        {"bin raw", "raw binary files state no type or shape; read each with numpy.fromfile, "
                    "reshape it, and save it with numpy.save"}};
    const char *dot = strrchr(plg_last_part(path), '.');
    for (size_t i = 0; dot && i < sizeof formats / sizeof *formats; i++) {
        if (plg_is_among(plg_slice_of(dot + 1), formats[i].suffixes)) {
            return formats[i].advice;
        }
    }
    return NULL;
}

const char *plg_foreign_format_of(const char *path)
{
    struct plg_file_status facts;
    char start[32] = "";
    const int input = plg_tool_stat(path, &facts) && facts.regular ? plg_tool_open_input(path) : -1;
    if (input < 0) {
        return NULL;
    }
    const size_t size = facts.size < sizeof start ? (size_t)facts.size : sizeof start;
    const bool read = plg_tool_read_at(input, start, size, 0);
    plg_tool_close_input(input);
    /* A log or a recorder file may have any name. */
    bool text = true;
    for (size_t i = 0; i < size; i++) {
        text &= (start[i] >= ' ' && start[i] <= '~') || plg_is_space(start[i]);
    }
    if (!read || text || !memcmp(start, PLG_FILE_MAGIC, strlen(PLG_FILE_MAGIC))) {
        return NULL;
    }
    return foreign_format_named(memcmp(start, "GGUF", 4) != 0 ? path : ".gguf");
}

struct listing {
    struct plg_array_list *list;
    const char *path;
    const char *foreign; /* what to say of a folder's other files, if it has no array */
    bool failed;         /* one of its files could not be listed, which has been reported */
};

static struct plg_array *add_array(const struct listing *listing, struct plg_slice name)
{
    struct plg_array *array = PLG_APPEND(listing->list);
    *array = (struct plg_array){.name = plg_cli_format("%.*s", (int)name.length, name.text),
                                .path = plg_cli_format("%s", listing->path)};
    return array;
}

/* macOS puts a file's attributes beside it, under its name after "._". */
static bool names_an_array(const char *file)
{
    return plg_ends_with(plg_slice_of(file), ".npy") && strncmp(plg_last_part(file), "._", 2) != 0;
}

static struct plg_slice without_suffix(const char *file)
{
    return (struct plg_slice){file, strlen(file) - (names_an_array(file) ? strlen(".npy") : 0)};
}

#ifdef HAVE_LIBZIP
static const char *list_npz(const struct listing *listing)
{
    struct plg_array_list *list = listing->list;
    const char *problem = open_npz(&list->archive, listing->path), *file;
    for (uint64_t i = 0; !problem && (file = member_name(list->archive, i)); i++) {
        if (names_an_array(file)) {
            struct plg_array *array = add_array(listing, without_suffix(file));
            array->archive = list->archive;
            array->member = i;
            array->list = list;
        } else if (!strcmp(plg_last_part(file), "data.pkl")) {
            problem = "what torch.save writes is not read; use numpy.savez or safetensors";
        }
    }
    return problem;
}
#else
#define list_npz(listing) "this build cannot read .npz files, which needs libzip"
#define close_npz(archive) (void)(archive)
#endif

#ifdef HAVE_YAJL
static void add_entry(void *user, struct plg_slice name, const struct plg_array_format *format,
                      const char *problem)
{
    struct plg_array *array = add_array(user, name);
    array->format = plg_filled(1, sizeof *format, 0);
    *array->format = *format;
    array->problem = problem;
}

static const char *list_entries(struct listing *listing, int input)
{
    char preamble[SAFETENSORS_PREAMBLE];
    struct plg_file_status facts;
    if (!plg_tool_stat_input(input, &facts) ||
        !plg_tool_read_at(input, preamble, sizeof preamble, 0)) {
        return "it is cut short";
    }
    const uint64_t length = little_endian(preamble, sizeof preamble);
    if (length > SAFETENSORS_HEADER_MAX) {
        return "it is no .safetensors file";
    }
    if (length + sizeof preamble > facts.size) {
        return "it is cut short";
    }
    char *json = plg_cli_resize(NULL, (size_t)length, 1);
    const char *problem = plg_tool_read_at(input, json, (size_t)length, sizeof preamble)
                              ? parse_safetensors((struct plg_slice){json, (size_t)length},
                                                  facts.size, add_entry, listing)
                              : "it is cut short";
    free(json);
    return problem;
}

static const char *list_safetensors(struct listing *listing)
{
    const int input = plg_tool_open_input(listing->path);
    if (input < 0) {
        return strerror(errno);
    }
    const char *problem = list_entries(listing, input);
    plg_tool_close_input(input);
    return problem;
}
#else
#define list_safetensors(listing) "this build cannot read .safetensors files, which needs yajl"
#endif

static void add_file(void *user, const char *file)
{
    struct listing *folder = user;
    const bool has_slash = !*plg_last_part(folder->path);
    char *path = plg_cli_format("%s%s%s", folder->path, has_slash ? "" : "/", file);
    struct plg_file_status facts;
    if (names_an_array(file)) {
        add_array(&(struct listing){.list = folder->list, .path = path}, without_suffix(file));
    } else if (*file != '.' && plg_ends_with(plg_slice_of(file), ".safetensors")) {
        folder->failed |= !plg_list_arrays(folder->list, path, PLG_SAFETENSORS_FILE);
    } else if (*file != '.' && plg_tool_stat(path, &facts) && facts.directory) {
        plg_cli_warn("%s: a folder within the folder is not read", path);
    } else if (!folder->foreign) {
        folder->foreign = foreign_format_named(file);
    }
    free(path);
}

bool plg_list_arrays(struct plg_array_list *list, const char *path, enum plg_container container)
{
    struct listing listing = {.list = list, .path = path};
    const char *problem = NULL;
    if (container == PLG_NPZ_FILE) {
        problem = list_npz(&listing);
    } else if (container == PLG_SAFETENSORS_FILE) {
        problem = list_safetensors(&listing);
    } else if (container == PLG_FOLDER) {
        problem = plg_tool_list_directory(path, add_file, &listing) ? NULL : strerror(errno);
    } else {
        add_array(&listing, without_suffix(plg_last_part(path)));
    }
    if (!problem && !list->count) {
        problem = listing.foreign           ? listing.foreign
                  : container == PLG_FOLDER ? "the folder has no .npy or .safetensors file"
                                            : "it has no array";
    }
    if (problem) {
        plg_cli_warn("%s: %s", path, problem);
    }
    return !problem && !listing.failed;
}

void plg_free_array_list(struct plg_array_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].path);
        free(list->items[i].format);
    }
    free(list->items);
    if (list->unpacked) {
        fclose(list->unpacked);
    }
    if (list->archive) {
        close_npz(list->archive);
    }
}
