#include "tool/reader/safetensors.h"

#include "text/slice.h"
#include "tool/reader/array_format.h"
#include "tool/reader/json.h"

#include <json.h>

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

/* The list under a key, if it holds only whole numbers from 0 up. */
static json_object *sizes_under(json_object *entry, const char *key)
{
    json_object *list = json_object_object_get(entry, key);
    if (!json_object_is_type(list, json_type_array)) {
        return NULL;
    }
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        if (!json_object_is_type(item, json_type_int) || json_object_get_int64(item) < 0) {
            return NULL;
        }
    }
    return list;
}

static uint64_t size_at(json_object *list, size_t index)
{
    return (uint64_t)json_object_get_int64(json_object_array_get_idx(list, index));
}

struct file {
    uint64_t data_start, data_size;
    uint64_t used; /* by the arrays so far */
    plg_array_taker *take;
    void *user;
};

static const char bad_header[] = "its header is not valid";

static const char *read_entry(struct file *file, struct plg_slice name, json_object *entry)
{
    json_object *shape = sizes_under(entry, "shape"), *ends = sizes_under(entry, "data_offsets");
    if (!shape || !ends || json_object_array_length(ends) != 2 ||
        size_at(ends, 0) > size_at(ends, 1)) {
        return bad_header;
    }
    if (size_at(ends, 1) > file->data_size) {
        return "it is cut short";
    }
    struct plg_array_format format = {.count = 1, .offset = file->data_start + size_at(ends, 0)};
    for (size_t i = 0; i < json_object_array_length(shape); i++) {
        if (!plg_add_dimension(&format, size_at(shape, i))) {
            return bad_header;
        }
    }
    const uint64_t size = size_at(ends, 1) - size_at(ends, 0);
    const bool known =
        find_type(&format, plg_json_string_of(json_object_object_get(entry, "dtype")).text);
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
    json_object *header = plg_parse_json(plg_trim(json));
    if (!header) {
        return bad_header;
    }
    const char *problem = NULL;
    for (const struct lh_entry *member = json_object_get_object(header)->head; member && !problem;
         member = member->next) {
        const struct plg_slice name = plg_json_name_of(member);
        if (!plg_equal(name, plg_slice_of("__metadata__"))) {
            problem = read_entry(&file, name, lh_entry_v(member));
        }
    }
    json_object_put(header);
    return problem || file.used == file.data_size ? problem : "it is longer than its header says";
}
