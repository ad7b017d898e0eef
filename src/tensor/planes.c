#include "tensor/planes.h"

#include "settings/settings.h"
#include "text/digits.h"

const char *plg_choose_planes(struct plg_planes *p, struct plg_reader *reader, int64_t batch,
                              int64_t channel)
{
    static const char letters[] = "bfyx";
    const paramlog_tensor_info *info = &reader->tensor->info;
    const char *axes = plg_axes_of(info);
    *p = (struct plg_planes){.reader = reader, .extents = {1, 1, 1, 1}};
    if (!reader->geometry.count) {
        return NULL;
    }
    for (int d = 0; d < info->rank; d++) {
        p->axis_of[d] = (int)(strchr(letters, axes[d]) - letters);
        p->extents[p->axis_of[d]] *= info->shape[d];
    }
    const int64_t chosen[PLG_AXES] = {batch, channel, PLG_ALL, PLG_ALL};
    for (int axis = 0; axis < PLG_AXES; axis++) {
        p->first[axis] = chosen[axis] == PLG_ALL ? 0 : chosen[axis];
        p->end[axis] = chosen[axis] == PLG_ALL ? p->extents[axis] : chosen[axis] + 1;
    }
    return batch >= p->extents[PLG_BATCH]       ? "the tensor does not have the chosen batch"
           : channel >= p->extents[PLG_CHANNEL] ? "the tensor does not have the chosen channel"
                                                : NULL;
}

union plg_number plg_value_at(const struct plg_planes *p, const int64_t at[PLG_AXES])
{
    const paramlog_tensor_info *info = &p->reader->tensor->info;
    int64_t rest[PLG_AXES], position = 0, step = 1;
    memcpy(rest, at, sizeof rest);
    for (int d = info->rank; d-- > 0;) {
        position += rest[p->axis_of[d]] % info->shape[d] * step;
        rest[p->axis_of[d]] /= info->shape[d];
        step *= info->shape[d];
    }
    union plg_number number = {.u64 = 0};
    memcpy(&number, plg_decode(p->reader, plg_read_codes(p->reader, position, 1), position, 1),
           p->reader->domain == PLG_AS_F32 ? sizeof(float) : sizeof number);
    return number;
}

char *plg_put_number(char *out, union plg_number number, enum plg_domain domain)
{
    return domain == PLG_AS_F32   ? plg_put_f32(out, *(const plg_u32 *)&number)
           : domain == PLG_AS_F64 ? plg_put_f64(out, number.u64)
           : domain == PLG_AS_S64 ? plg_put_i64(out, number.s64)
                                  : plg_put_u64(out, number.u64);
}
