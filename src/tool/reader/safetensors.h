/* The header of a .safetensors file: 8 bytes with its length, then JSON with an entry for each
 * array. The arrays fill the rest of the file. */
#ifndef PLG_TOOL_READER_SAFETENSORS_H
#define PLG_TOOL_READER_SAFETENSORS_H

#include "text/slice.h"
#include "tool/reader/array_format.h"

#include <stdint.h>

enum { PLG_SAFETENSORS_PREAMBLE = 8, PLG_SAFETENSORS_HEADER_MAX = 100000000 };

/* Takes one array. `problem` is NULL, or a constant text that says why it alone is unreadable. */
typedef void plg_array_taker(void *user, struct plg_slice name,
                             const struct plg_array_format *format, const char *problem);

/* Returns NULL, or what is wrong with the file. */
const char *plg_parse_safetensors(struct plg_slice json, uint64_t file_size, plg_array_taker *take,
                                  void *user);

#endif
