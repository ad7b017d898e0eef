/* The lines of <paramlog/values.h>. Each is a described struct that is logged in the place of the
 * tensor, so that every format and mode takes it as any other value. */
#ifndef PLG_REPORT_H
#define PLG_REPORT_H

#include "tensor/stats.h"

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
/* Puts the type of a report in the place of the tensor's, before any is logged. */
void plg_prepare_reports(struct plg_call *call);
void plg_log_report(struct plg_call *call, struct plg_report report);

#endif
