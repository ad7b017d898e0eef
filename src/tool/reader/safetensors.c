#include "tool/reader/safetensors.h"

#include "text/slice.h"
#include "tool/reader/array_format.h"
#include "tool/reader/json.h"
#include "tool/reader/value.h"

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
    return false;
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

struct file {
    uint64_t data_start, data_size;
    uint64_t used; /* by the arrays so far */
    plg_array_taker *take;
    void *user;
};

static const char bad_header[] = "its header is not valid";

static const char *read_entry(struct file *file, struct plg_slice name,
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
        if (!plg_add_dimension(&format, shape[i])) {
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

const char *plg_parse_safetensors(struct plg_slice json, uint64_t file_size, plg_array_taker *take,
                                  void *user)
{
    const uint64_t start = PLG_SAFETENSORS_PREAMBLE + (uint64_t)json.length;
    struct file file = {start, file_size - start, 0, take, user};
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
