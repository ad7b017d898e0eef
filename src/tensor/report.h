/* The lines of <paramlog/values.h>. Each is a described struct that is logged in the place of the
 * tensor, so that every format and mode takes it as any other value. */
#ifndef PLG_REPORT_H
#define PLG_REPORT_H

#include "settings/settings.h"
#include "tensor/reader.h"
#include "tensor/stats.h"
#include "text/float.h"

#include <paramlog/detail/abi.h>

/* A call of one of the macros. Its first argument is the tensor. */
struct plg_call {
    struct paramlog_site_ *site;
    int level;
    struct paramlog_ref_ refs[PARAMLOG_MAX_ARGUMENTS_];
    const void *values[PARAMLOG_MAX_ARGUMENTS_];
};

struct plg_summary {
    int domain; /* of `min` and `max`, or -1 if no element is finite */
    bool has_moments;
    bool has_nan;
    union plg_number min, max;
    double mean, std;
    int64_t nan, inf, zero;
    int64_t first_nan[PARAMLOG_MAX_RANK];
    int32_t rank;
    char hash[24];
};

struct plg_grid_row {
    int64_t batch, channel, y;
    const char *row;
};

/* A line has the members that are not NULL. */
struct plg_report {
    const paramlog_tensor *tensor;
    const struct plg_summary *summary;
    const struct plg_grid_row *grid;
    const char *file;
    const char *error;
};

void plg_summarize(struct plg_summary *summary, struct plg_reader *reader);
/* The type of a report, which takes the place of the tensor's before any line is logged. */
struct paramlog_ref_ plg_report_ref(void);
void plg_log_report(struct plg_call *call, struct plg_report report);

/* Any tensor as batches and channels of rows, for the grid and the text dump. */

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

/* A tensor as rows of aligned numbers, one line each. */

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
