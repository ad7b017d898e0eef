/* NumPy's .npy format, version 1.0. */
#ifndef PLG_NPY_H
#define PLG_NPY_H

#include "tensor/dump_file.h"
#include "tensor/reader.h"

/* Returns as plg_finish_file does. */
int plg_write_npy(struct plg_dump_file *file, const char *path, int64_t budget,
                  struct plg_reader *reader);

#endif
