#include "tool/reader/array_list.h"

#include "os/paths.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/array.h"
#include "tool/reader/array_format.h"
#include "tool/reader/npy.h"
#include "tool/reader/npz.h"
#include "tool/reader/safetensors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum plg_container plg_container_of(const char *path)
{
    struct plg_file_facts facts;
    if (!plg_tool_look_up(path, &facts)) {
        return PLG_NO_ARRAYS;
    }
    if (!facts.regular) {
        return facts.directory ? PLG_FOLDER : PLG_NO_ARRAYS;
    }
    char start[PLG_SAFETENSORS_PREAMBLE + 1];
    const int input = plg_tool_open_input(path);
    const bool read = input >= 0 && plg_tool_read_at(input, start, sizeof start, 0);
    if (input >= 0) {
        plg_tool_close_input(input);
    }
    const struct plg_slice name = plg_slice_of(path), bytes = {start, read ? sizeof start : 0};
    if (plg_starts_with(bytes, plg_slice_of(PLG_NPY_MAGIC))) {
        return PLG_NPY_FILE;
    }
    if (plg_starts_with(bytes, plg_slice_of("PK\3\4")) || plg_ends_with(name, ".npz")) {
        return PLG_NPZ_FILE;
    }
    const uint64_t length = read ? plg_little_endian(start, PLG_SAFETENSORS_PREAMBLE) : 0;
    if ((length && length < facts.size && plg_ends_with(bytes, "{")) ||
        plg_ends_with(name, ".safetensors")) {
        return PLG_SAFETENSORS_FILE;
    }
    return plg_ends_with(name, ".npy") ? PLG_NPY_FILE : PLG_NO_ARRAYS;
}

struct listing {
    struct plg_array_list *list;
    const char *path;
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

static void add_file(void *user, const char *file)
{
    const struct listing *folder = user;
    const bool has_slash = !*plg_last_part(folder->path);
    char *path = plg_cli_format("%s%s%s", folder->path, has_slash ? "" : "/", file);
    struct plg_file_facts facts;
    if (names_an_array(file)) {
        add_array(&(struct listing){folder->list, path}, without_suffix(file));
    } else if (*file != '.' && plg_tool_look_up(path, &facts) && facts.directory) {
        plg_cli_warn("%s: a folder within the folder is not read", path);
    }
    free(path);
}

#ifdef HAVE_LIBZIP
static const char *list_npz(const struct listing *listing)
{
    struct plg_array_list *list = listing->list;
    const char *problem = plg_open_npz(&list->archive, listing->path), *file;
    for (uint64_t i = 0; !problem && (file = plg_member_name(list->archive, i)); i++) {
        if (names_an_array(file)) {
            struct plg_array *array = add_array(listing, without_suffix(file));
            array->archive = list->archive;
            array->member = i;
        } else if (!strcmp(plg_last_part(file), "data.pkl")) {
            problem = "what torch.save writes is not read; use numpy.savez or safetensors";
        }
    }
    return problem;
}
#else
#define list_npz(listing) "this build cannot read .npz files, which needs libzip"
#define plg_close_npz(archive) (void)(archive)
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
    char preamble[PLG_SAFETENSORS_PREAMBLE];
    struct plg_file_facts facts;
    if (!plg_tool_look_at_input(input, &facts) ||
        !plg_tool_read_at(input, preamble, sizeof preamble, 0)) {
        return "it is cut short";
    }
    const uint64_t length = plg_little_endian(preamble, sizeof preamble);
    if (length > PLG_SAFETENSORS_HEADER_MAX) {
        return "it is no .safetensors file";
    }
    if (length + sizeof preamble > facts.size) {
        return "it is cut short";
    }
    char *json = plg_cli_resize(NULL, (size_t)length, 1);
    const char *problem = plg_tool_read_at(input, json, (size_t)length, sizeof preamble)
                              ? plg_parse_safetensors((struct plg_slice){json, (size_t)length},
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

bool plg_list_arrays(struct plg_array_list *list, const char *path, enum plg_container container)
{
    struct listing listing = {list, path};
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
        problem = container == PLG_FOLDER ? "the folder has no .npy file" : "it has no array";
    }
    if (problem) {
        plg_cli_warn("%s: %s", path, problem);
    }
    return !problem;
}

void plg_free_array_list(struct plg_array_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].path);
        free(list->items[i].format);
    }
    free(list->items);
    if (list->archive) {
        plg_close_npz(list->archive);
    }
}
