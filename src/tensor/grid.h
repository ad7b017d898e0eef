/* A tensor as rows of aligned numbers, one line each. */
#ifndef PLG_GRID_H
#define PLG_GRID_H

#include "settings/settings.h"
#include "tensor/planes.h"
#include "tensor/report.h"

struct plg_grid {
    struct plg_grid_settings settings;
    struct plg_planes planes;
    int64_t at[PLG_AXES];
    size_t width;          /* of the widest number */
    struct plg_call *call; /* NULL while the width is being found */
    char row[(PLG_GRID_SIZE_MAX + 1) * PLG_FLOAT_ROOM];
};

/* Logs the description, and then the rows, by the grid's `settings`.
 * Returns NULL, or why it has stopped. */
const char *plg_log_grid(struct plg_grid *grid, struct plg_reader *reader, struct plg_call *call);

#endif
