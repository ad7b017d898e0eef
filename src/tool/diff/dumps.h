/* Finds the files that two lines name, and compares their elements in constant memory. */
#ifndef PLG_TOOL_DIFF_DUMPS_H
#define PLG_TOOL_DIFF_DUMPS_H

#include "tool/diff/runs.h"
#include "tool/reader/npy.h"

#include <stdbool.h>
#include <stdint.h>

/* How two tensors' elements differ. */
struct plg_error {
    uint64_t count, beyond; /* all, and those outside the tolerance */
    double largest;         /* infinite where only one side is finite */
    double scale;           /* the largest finite magnitude in the good tensor */
    bool same_bytes;
    /* The worst of those outside the tolerance. */
    char index[21 * PLG_NPY_MAX_RANK + 3];
    char values[PLG_SIDES][32];
};

struct plg_logged_dump {
    const char *path; /* as logged, with any quotes */
    const char *hash; /* of the file's elements; NULL if not known */
};

/* Returns NULL, or why the files cannot be compared, for the caller to free. */
char *plg_compare_dumps(const struct plg_diff *diff, const struct plg_logged_dump dumps[PLG_SIDES],
                        struct plg_error *error);

#endif
