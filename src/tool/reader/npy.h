/* Reads NumPy's .npy files, versions 1 to 3, a piece at a time. */
#ifndef PLG_TOOL_READER_NPY_H
#define PLG_TOOL_READER_NPY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { PLG_NPY_MAX_RANK = 32, PLG_NPY_PIECE = 4096 };

struct plg_npy {
    FILE *file;
    char type_letter; /* b, i, u or f */
    size_t item_size;
    bool big_endian;
    int rank;
    uint64_t shape[PLG_NPY_MAX_RANK];
    uint64_t count, left;

    /* The last piece. It has PLG_NPY_PIECE elements, unless it ends the file. */
    size_t piece;
    unsigned char bytes[8 * PLG_NPY_PIECE];
    uint64_t codes[PLG_NPY_PIECE]; /* each element's bits, with an integer's sign extended */
    double values[PLG_NPY_PIECE];
};

/* Both return NULL, or what is wrong with the file. The caller closes it. */
const char *plg_npy_start(struct plg_npy *npy, FILE *file);
const char *plg_npy_read(struct plg_npy *npy);

#endif
