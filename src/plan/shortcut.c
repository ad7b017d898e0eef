#include "plan/shortcut.h"

#include <paramlog/tensor.h>
#include <stdbool.h>

#define INFO_AT(member) ((uint32_t)offsetof(paramlog_tensor_info, member))
#define INFO_SIZE(member) ((uint32_t)sizeof(((paramlog_tensor_info *)0)->member))
/* clang-format off */
#define INFO_LIST(member, count, item_size, limit, pointer)                                                 \
    {.op = PLG_COPY_LIST, .offset = INFO_AT(member), .size = item_size, .extent = limit,           \
     .indirect = pointer, .count_offset = INFO_AT(count), .count_size = INFO_SIZE(count)}
#define INFO_GUARD(member, skipped)                                                                \
    {.op = PLG_IF_NONZERO, .offset = INFO_AT(member), .size = INFO_SIZE(member), .target = skipped}
/* clang-format on */

static const struct plg_step info_steps[] = {
    INFO_LIST(shape, rank, 8, PARAMLOG_MAX_RANK, 0),
    {.op = PLG_COPY_8, .offset = INFO_AT(dtype), .size = 8},
    INFO_GUARD(strides, 1),
    INFO_LIST(strides, rank, 8, PARAMLOG_MAX_RANK, 1),
    INFO_GUARD(quantization, 3),
    INFO_LIST(quantization.scale, quantization.scale_count, 4, 0, 1),
    INFO_LIST(quantization.offset, quantization.offset_count, 4, 0, 1),
    {.op = sizeof(ptrdiff_t) == 8 ? PLG_COPY_8 : PLG_COPY_4,
     .offset = INFO_AT(quantization.axis),
     .size = sizeof(ptrdiff_t)}};

static bool does_the_same(const struct plg_step *step, const struct plg_step *model, uint32_t base)
{
    return step->op == model->op && step->offset == base + model->offset &&
           step->size == model->size &&
           (step->op != PLG_IF_NONZERO || step->target == model->target) &&
           (step->op != PLG_COPY_LIST ||
            (step->extent == model->extent && step->indirect == model->indirect &&
             step->count_offset == base + model->count_offset &&
             step->count_size == model->count_size));
}

void plg_shorten_tensor(struct plg_step *first)
{
    const uint32_t base = first->offset - INFO_AT(shape);
    const uint32_t end = INFO_AT(details) + INFO_SIZE(details);
    const struct plg_step *step = first;
    for (size_t i = 0; i < sizeof info_steps / sizeof *info_steps; i++, step++) {
        if (first->offset < INFO_AT(shape) || step->value != first->value ||
            !does_the_same(step, info_steps + i, base)) {
            return;
        }
    }
    /* The members from `offset` on, each behind a guard. */
    uint32_t guards = 0, reached = 0;
    for (; reached < end && guards < PLG_TENSOR_GUARDS_MAX; guards++, step += 1 + step->target) {
        if (step->op != PLG_IF_NONZERO || step->value != first->value ||
            step->offset < base + INFO_AT(offset)) {
            return;
        }
        reached = step->offset - base + step->size;
    }
    if (reached == end) {
        first->op = PLG_TENSOR;
        first->target = guards;
        first->operand = step - first - 1;
    }
}
