/* A libFuzzer target for the readers of .npy, .npz and .safetensors files. */
#include "tool/reader/array.h"
#include "tool/reader/elements.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PIECE = 128 };

static void read_all(const struct plg_array *array, size_t file_size, bool any_order)
{
    static double elements[PIECE], values[PIECE];
    struct plg_array_reader reader;
    const char *problem = plg_open_array(&reader, array);
    /* Only compression puts more elements in a file than it has bytes. */
    if (!problem && !array->archive &&
        reader.format.offset + reader.format.count * plg_item_size(&reader.format) > file_size) {
        abort();
    }
    problem = problem || !any_order ? problem : plg_allow_any_order(&reader);
    reader.hashes = true;
    for (uint64_t at = 0; !problem && at < reader.format.count; at += PIECE) {
        const size_t count =
            reader.format.count - at < PIECE ? (size_t)(reader.format.count - at) : PIECE;
        if (!(problem = plg_read_array(&reader, at, count, elements))) {
            plg_as_doubles(reader.format.dtype, elements, count, values);
        }
    }
    plg_close_array(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fopen("input", "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
    const enum plg_container container = plg_container_of("input");
    struct plg_array_list list = {0};
    if (container && plg_list_arrays(&list, "input", container)) {
        for (size_t i = 0; i < list.count; i++) {
            read_all(&list.items[i], size, i % 2);
        }
    }
    plg_free_array_list(&list);
    return 0;
}
