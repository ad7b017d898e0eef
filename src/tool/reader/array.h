/* Finds the arrays in a .npy, .npz or .safetensors file, or in a folder of such files, and reads
 * their elements a piece at a time. A function that returns text gives NULL for success, or else
 * what is wrong with the file. */
#ifndef PLG_TOOL_READER_ARRAY_H
#define PLG_TOOL_READER_ARRAY_H

#include "os/tool.h"
#include "tensor/dtype.h"
#include "tensor/xxh3.h"
#include "tool/base/memory.h"

#include <paramlog/data_type.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { PLG_ARRAY_MAX_RANK = 32 };

struct plg_array_format {
    paramlog_data_type dtype; /* of whole bytes */
    bool big_endian;
    bool fortran_order; /* the first index is fastest */
    bool is_complex;    /* the last dimension is the real and the imaginary part, and is fastest */
    int rank;
    uint64_t shape[PLG_ARRAY_MAX_RANK];
    uint64_t count;  /* starts as 1 */
    uint64_t offset; /* of the first element */
};

static inline size_t plg_item_size(const struct plg_array_format *format)
{
    return plg_dtype_of(format->dtype)->bits / 8U;
}

/* The distance in the file between neighbours along a dimension, in elements. */
uint64_t plg_step_along(const struct plg_array_format *format, int dimension);

struct zip;
struct zip_file;

/* Where an array is. With only a path, it is a .npy file. */
struct plg_array {
    char *name;
    char *path;
    struct zip *archive; /* of a .npz file, with the index of the member */
    uint64_t member;
    struct plg_array_format *format; /* if it has no header of its own */
    const char *problem;             /* if it is known to be unreadable */
    /* A member is unpacked once, to its list's temporary file. */
    struct plg_array_list *list;
    uint64_t unpacked_at; /* plus 1; 0 until then */
};

struct plg_array_reader {
    struct plg_array_format format;
    struct plg_file_status facts;
    int input;
    struct zip_file *member;
    struct plg_array *array; /* of a member */
    FILE *unpacked;          /* has the member's elements, once they are needed out of order */
    bool hashes;             /* set it before reading, if plg_hash_array will be called */
    struct plg_xxh3 hasher;
    uint64_t hashed, hash;
};

/* Close the reader whatever the result. */
const char *plg_open_array(struct plg_array_reader *reader, const struct plg_array *array);
void plg_close_array(struct plg_array_reader *reader);

/* Unless this is called first, each read must start where the last one ended. */
const char *plg_allow_any_order(struct plg_array_reader *reader);
/* Gives elements by their positions in the file, in this machine's byte order. */
const char *plg_read_array(struct plg_array_reader *reader, uint64_t first, size_t count,
                           void *elements);
/* Sets `hash` to the XXH3 of all the elements of a .npy file. That takes no more reading if they
 * have just been read in order, in whole blocks of the hash. */
const char *plg_hash_array(struct plg_array_reader *reader);

enum plg_container { PLG_NO_ARRAYS, PLG_NPY_FILE, PLG_NPZ_FILE, PLG_SAFETENSORS_FILE, PLG_FOLDER };

/* Recognises a file by its first bytes, or else by its name. A pipe is left unread. */
enum plg_container plg_container_of(const char *path);

/* NULL, or the name of a format that is neither read nor a log, and what to do about it. */
const char *plg_foreign_format_of(const char *path);

/* The list starts as zeros. Only a .npz file has its arrays in the order in which they were
 * saved. */
struct plg_array_list {
    struct PLG_LIST(struct plg_array);
    struct zip *archive;
    FILE *unpacked;
    uint64_t unpacked_size;
};

/* Returns false, after a message, if the path is unreadable or has no array. */
bool plg_list_arrays(struct plg_array_list *list, const char *path, enum plg_container container);
void plg_free_array_list(struct plg_array_list *list);

#endif
