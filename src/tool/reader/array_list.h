/* Finds the arrays in a .npy, .npz or .safetensors file, or in a folder of .npy files. */
#ifndef PLG_TOOL_READER_ARRAY_LIST_H
#define PLG_TOOL_READER_ARRAY_LIST_H

#include "tool/base/memory.h"
#include "tool/reader/array.h"

#include <stdbool.h>
#include <stddef.h>

enum plg_container { PLG_NO_ARRAYS, PLG_NPY_FILE, PLG_NPZ_FILE, PLG_SAFETENSORS_FILE, PLG_FOLDER };

/* By how the file starts, or else by its name. A pipe is left unread. */
enum plg_container plg_container_of(const char *path);

/* Starts as zeros. Only a .npz file has its arrays in the order in which they were given. */
struct plg_array_list {
    struct PLG_LIST(struct plg_array);
    struct zip *archive;
};

/* False if the path is unreadable or has no array, which has been reported. */
bool plg_list_arrays(struct plg_array_list *list, const char *path, enum plg_container container);
void plg_free_array_list(struct plg_array_list *list);

#endif
