/* What a logger gives the harness. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "workloads.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Logs the calls from `first` up to `end`. The loop is the logger's, so its macros are inlined. */
typedef void log_function(int first, int end);

struct contender {
    /* `settings` is keys and values in turn, up to a NULL. Returns false if the logger refuses. */
    bool (*start)(const char *path, char *const *settings);
    /* Returns once every line is in the file. */
    void (*flush)(void);
    /* NULL for a workload that the logger does not run. */
    log_function *scalars, *conv, *lstm, *structs;
};

extern const struct contender contender;

/* Only the programs that sites.py writes have these. The last has no name. */
struct named_workload {
    const char *name;
    log_function *log;
};
extern const struct named_workload more_workloads[] __attribute__((weak));

#ifdef __cplusplus
}
#endif

#endif
