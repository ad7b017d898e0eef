#include "capture/exit.h"

#include "record/layout.h"
#include "record/steps.h"

#include <paramlog.h>
#include <paramlog/detail/readable.h>

/* If the count cannot be read, no item is, and the list is shown as <count -1>. */
static void read_count(struct paramlog_output_ *output)
{
    const void *count = (const void *)(uintptr_t)output->count;
    if (count && paramlog_readable_(count, output->count_size)) {
        output->value.count =
            (int64_t)plg_load_integer(count, output->count_size, output->count_signed);
    } else {
        output->value.count = -1;
    }
}

/* `own` are the `own_count` values that come before the outputs. Not inlined, so that an exit with
 * no outputs needs no stack for these tables. */
static __attribute__((noinline)) void write_with_outputs(const struct paramlog_scope_ *scope,
                                                         const struct paramlog_ref_ *result,
                                                         const void *const *own, size_t own_count)
{
    struct paramlog_ref_ refs[1 + PARAMLOG_MAX_ARGUMENTS_], *ref = refs;
    const void *values[PLG_SPAN_VALUES + 2 + PARAMLOG_MAX_ARGUMENTS_];
    const struct paramlog_output_ *tensor = NULL;
    memcpy(values, own, own_count * sizeof *own);
    if (result) {
        *ref++ = *result;
    }
    for (uint32_t i = 0; i < scope->output_count; i++) {
        struct paramlog_output_ *output = scope->outputs + i;
        if (output->count_size) {
            read_count(output);
        }
        *ref++ = *output->ref;
        values[own_count + i] = &output->value;
        tensor = output->writer ? output : tensor;
    }
    if (tensor) {
        tensor->writer(scope->exit, tensor->find, scope->output_count, refs, values);
    } else {
        paramlog_write_(scope->exit, PARAMLOG_INFO, refs, values);
    }
}

void plg_write_exit(const struct paramlog_scope_ *scope, uint32_t depth, uint64_t duration,
                    const struct paramlog_ref_ *refs, const void *const *values)
{
    const bool has_result = scope->exit->count > scope->output_count;
    const void *const own[] = {&scope->id, &depth, has_result ? values[0] : &duration, &duration};
    if (scope->output_count) {
        write_with_outputs(scope, has_result ? refs : NULL, own, PLG_SPAN_VALUES + has_result + 1U);
    } else {
        paramlog_write_(scope->exit, PARAMLOG_INFO, refs, own);
    }
}
