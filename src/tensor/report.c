#include "tensor/report.h"

#include "text/slice.h"

#define EXTREME_FIELDS(key, member)                                                                \
    PARAMLOG_WHEN(domain, PLG_AS_F32, PARAMLOG_NAMED(key, member.f32)),                            \
        PARAMLOG_WHEN(domain, PLG_AS_F64, PARAMLOG_NAMED(key, member.f64)),                        \
        PARAMLOG_WHEN(domain, PLG_AS_S64, PARAMLOG_NAMED(key, member.s64)),                        \
        PARAMLOG_WHEN(domain, PLG_AS_U64, PARAMLOG_NAMED(key, member.u64))

#define PARAMLOG_STRUCT                                                                            \
    struct plg_summary, EXTREME_FIELDS("min", min), EXTREME_FIELDS("max", max),                    \
        PARAMLOG_WHEN(has_moments, 1, mean), PARAMLOG_WHEN(has_moments, 1, std), nan, inf, zero,   \
        PARAMLOG_WHEN(has_nan, 1, PARAMLOG_ARRAY(first_nan, rank)), hash
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT struct plg_grid_row, batch, channel, y, row
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    struct plg_report, PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", tensor)),                              \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", summary)),                                            \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", grid)), PARAMLOG_OPTIONAL(file),                      \
        PARAMLOG_OPTIONAL(error)
#include <paramlog/describe.h>

void plg_summarize(struct plg_summary *summary, struct plg_reader *reader)
{
    const paramlog_tensor_info *info = &reader->tensor->info;
    struct plg_stats stats;
    plg_take_stats(&stats, reader);
    *summary = (struct plg_summary){.domain = stats.finite ? (int)reader->domain : -1,
                                    .has_moments = stats.finite > 0,
                                    .has_nan = stats.nan > 0,
                                    .min = stats.min,
                                    .max = stats.max,
                                    .mean = stats.mean,
                                    .std = stats.deviation,
                                    .nan = stats.nan,
                                    .inf = stats.inf,
                                    .zero = stats.zero,
                                    .rank = info->rank};
    for (int d = info->rank; stats.nan && d-- > 0;) {
        summary->first_nan[d] = stats.first_nan % info->shape[d];
        stats.first_nan /= info->shape[d];
    }
    /* The prefix keeps a reader from taking a hash of only digits for a number. */
    plg_put_hex(plg_put(summary->hash, "xxh3:"), stats.hash, 16);
}

void plg_prepare_reports(struct plg_call *call)
{
    PARAMLOG_DECLARE_TYPES_(1, (struct plg_report){0})
    call->refs[0] = paramlog_refs_[0];
}

void plg_log_report(struct plg_call *call, struct plg_report report)
{
    call->values[0] = &report;
    paramlog_write_(call->site, call->level, call->refs, call->values);
    call->values[0] = NULL;
}
