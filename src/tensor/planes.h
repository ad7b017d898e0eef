/* Any tensor as batches and channels of rows, for the grid and the text dump. */
#ifndef PLG_PLANES_H
#define PLG_PLANES_H

#include "tensor/reader.h"
#include "text/float.h"

enum { PLG_BATCH, PLG_CHANNEL, PLG_Y, PLG_X, PLG_AXES };

struct plg_planes {
    struct plg_reader *reader;
    int64_t extents[PLG_AXES];
    int axis_of[PARAMLOG_MAX_RANK];
    int64_t first[PLG_AXES], end[PLG_AXES]; /* of what is chosen */
};

/* `batch` and `channel` may be PLG_ALL. Returns NULL, or which of them the tensor lacks. */
const char *plg_choose_planes(struct plg_planes *planes, struct plg_reader *reader, int64_t batch,
                              int64_t channel);

/* An f32 is in the member `f32` of the result, and so on. */
union plg_number plg_value_at(const struct plg_planes *planes, const int64_t at[PLG_AXES]);

/* The shortest text that reads back as the number. `out` has PLG_FLOAT_ROOM bytes. */
char *plg_put_number(char *out, union plg_number number, enum plg_domain domain);

#endif
