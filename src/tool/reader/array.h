/* Reads the elements of one array in a file, a piece at a time.
 * What returns text returns NULL, or what is wrong with the file. */
#ifndef PLG_TOOL_READER_ARRAY_H
#define PLG_TOOL_READER_ARRAY_H

#include "os/tool.h"
#include "tensor/xxh3.h"
#include "tool/reader/array_format.h"
#include "tool/reader/npz.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Where an array is. With only a path, it is a .npy file. */
struct plg_array {
    char *name;
    char *path;
    struct zip *archive; /* of a .npz file, with the index of the member */
    uint64_t member;
    struct plg_array_format *format; /* if it has no header of its own */
    const char *problem;             /* if it is known to be unreadable */
};

struct plg_array_reader {
    struct plg_array_format format;
    struct plg_file_facts facts;
    int input;
    struct zip_file *member;
    FILE *unpacked; /* the member's elements, once they are needed out of order */
    bool hashes;    /* set it before reading, if plg_hash_array will be called */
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
/* Sets `hash` to the XXH3 of all the elements of a .npy file. It is free if they have just been
 * read in order, in whole blocks of the hash. */
const char *plg_hash_array(struct plg_array_reader *reader);

#endif
