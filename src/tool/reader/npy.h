/* The header of NumPy's .npy files, versions 1 to 3. */
#ifndef PLG_TOOL_READER_NPY_H
#define PLG_TOOL_READER_NPY_H

#include "tool/reader/array_format.h"

#include <stddef.h>

#define PLG_NPY_MAGIC "\x93NUMPY"
enum { PLG_NPY_PREAMBLE = 12, PLG_NPY_HEADER_MAX = 16384 };

/* Both take bytes from the start of a file, and return NULL or what is wrong with it. The first
 * needs PLG_NPY_PREAMBLE of them, and gives the size of the header. The second needs that many. */
const char *plg_npy_header_size(const char *bytes, size_t *size);
const char *plg_parse_npy(struct plg_array_format *format, const char *bytes, size_t size);

#endif
