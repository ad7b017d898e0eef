/* Reaches the elements of a tensor, and reads them for statistics, a grid or a dump. */
#include "tensor/task.h"

#include "record/steps.h"
#include "tensor/argument.h"

#include <paramlog/values.h>
#include <stdint.h>

/* The host may flush subnormals to zero, round another way or trap, and may test its flags. So
 * values are worked on in the default floating-point environment, and the host's is put back. The
 * work in between must be in a function that is not inlined. (<fenv.h> would need libm.) */

struct float_environment {
    unsigned long control, status;
    uint32_t x87[7];
};

static inline void enter_default_floats(struct float_environment *host)
{
    *host = (struct float_environment){0};
#if defined(__x86_64__) || defined(__SSE_MATH__)
    const uint32_t all_masked = 0x1f80;
    __asm__ volatile("stmxcsr %0; ldmxcsr %1" : "+m"(host->control) : "m"(all_masked) : "memory");
#endif
#if defined(__i386__)
    __asm__ volatile("fnstenv %0; fninit" : "=m"(host->x87)::"memory");
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr\n mrs %1, fpsr\n msr fpcr, xzr"
                     : "=r"(host->control), "=r"(host->status)::"memory");
#elif defined(__arm__) && defined(__ARM_FP)
    __asm__ volatile("vmrs %0, fpscr\n vmsr fpscr, %1" : "=&r"(host->control) : "r"(0) : "memory");
#endif
}

static inline void leave_default_floats(const struct float_environment *host)
{
    (void)host;
#if defined(__x86_64__) || defined(__SSE_MATH__)
    __asm__ volatile("ldmxcsr %0" ::"m"(host->control) : "memory");
#endif
#if defined(__i386__)
    __asm__ volatile("fldenv %0" ::"m"(host->x87) : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0\n msr fpsr, %1" ::"r"(host->control), "r"(host->status)
                     : "memory");
#elif defined(__arm__) && defined(__ARM_FP)
    __asm__ volatile("vmsr fpscr, %0" ::"r"(host->control) : "memory");
#endif
}

void plg_start_task(struct plg_task *task, struct paramlog_site_ *site, int level, int kind,
                    const struct paramlog_ref_ *refs, const void *const *values)
{
    struct plg_call *call = &task->call;
    task->kind = kind;
    call->site = site;
    call->level = level;
    memcpy(call->refs, refs, site->count * sizeof *refs);
    for (unsigned i = 0; i < site->count; i++) {
        call->values[i] = (const char *)values[refs->framed ? 0 : i] + refs[i].offset;
        call->refs[i].framed = 0;
    }
    call->refs[0] = plg_report_ref();
    task->views.used = 0;
}

static __attribute__((noinline)) void read_values(struct plg_task *task, struct plg_report *report)
{
    if (task->kind == PARAMLOG_TASK_GRID_) {
        report->error = plg_log_grid(&task->grid, &task->reader, &task->call);
        return;
    }
    plg_summarize(&task->summary, &task->reader);
    if (task->reader.error) {
        report->error = task->reader.error;
        return;
    }
    report->summary = &task->summary;
    if (task->kind == PARAMLOG_TASK_DUMP_ && task->dump) {
        task->dump(task, report);
    }
}

void plg_read_task_at(struct plg_task *task, struct plg_report *report, const void *data)
{
    struct plg_reader *reader = &task->reader;
    if (reader->geometry.count && !reader->window && !report->tensor->read) {
        report->error = plg_attach_data(reader, data);
        report->error = report->error ? report->error : plg_unreadable_in_data(reader);
    }
    if (!report->error) {
        struct float_environment host;
        enter_default_floats(&host);
        read_values(task, report);
        leave_default_floats(&host);
    }
}

static void map_and_read(struct plg_task *task, struct plg_report *report)
{
    const paramlog_tensor *t = report->tensor;
    const void *data = t->map(t->user);
    if (!data) {
        report->error = "the tensor is not allocated, or its map hook cannot reach it";
        return;
    }
    plg_read_task_at(task, report, data);
    if (t->unmap) {
        t->unmap(t->user, data);
    }
}

static void reach_and_read(struct plg_task *task, struct plg_report *report)
{
    const paramlog_tensor *t = report->tensor;
    const bool has_elements = task->reader.geometry.count > 0, uses_data = has_elements && !t->read;
    if (has_elements && t->map) {
        map_and_read(task, report);
    } else if (uses_data && task->read_on_device && task->read_on_device(task, report)) {
        return;
    } else if (uses_data && t->device) {
        report->error = "the data is on a device, and there is no map hook";
    } else {
        plg_read_task_at(task, report, t->data);
    }
}

void plg_read_task(struct plg_task *task, struct plg_report *report)
{
    report->error = report->error ? report->error : plg_unreadable_in_tensor(report->tensor);
    report->error = report->error ? report->error : plg_open_tensor(&task->reader, report->tensor);
    if (!report->error) {
        reach_and_read(task, report);
    }
}

static void log_one_tensor(void *context, const paramlog_tensor *tensor, const char *error)
{
    struct plg_task *task = context;
    struct plg_report report = {.tensor = tensor, .error = error};
    if (task->read_if_wanted(task, &report) && (report.summary || report.error)) {
        task->call.values[0] = &report;
        task->write(task->call.site, task->call.level, task->call.refs, task->call.values);
    }
}

void plg_run_task(struct plg_task *task, struct paramlog_ref_ tensor)
{
    plg_find_tensor(task->call.site, tensor, task->call.values[0], &task->views, log_one_tensor,
                    task);
}

/* The tensors among an exit's outputs. They share a line, and what a view lends exists only during
 * its callback. So each is read inside the callback of the one before, and the last writes the
 * line. The task's call has the outputs' own refs, with no type for those that are no tensors. */

struct exit_line {
    struct plg_task *task;
    const struct paramlog_ref_ *refs;
    const void **values;
    const void **output_values; /* the end of `values` */
    unsigned next, outputs;
};

void plg_start_exit_task(struct plg_task *task, struct paramlog_site_ *site, unsigned outputs,
                         struct paramlog_ref_ *refs)
{
    task->kind = PARAMLOG_TASK_DUMP_;
    task->call.site = site;
    task->call.level = PARAMLOG_INFO;
    task->views.used = 0;
    refs += site->count - outputs;
    for (unsigned i = 0; i < outputs; i++) {
        const bool is_tensor = plg_leads_to_tensor(site, refs[i]);
        task->call.refs[i] = is_tensor ? refs[i] : (struct paramlog_ref_){0};
        refs[i] = is_tensor ? plg_report_ref() : refs[i];
    }
}

/* The next tensor's dump would overwrite the text. */
static const char *keep_text(struct plg_task *task, const char *text)
{
    if (!text || !task->dump) {
        return text;
    }
    const size_t size = strlen(text) + 1;
    char *room = plg_take_room(&task->views, size);
    return room ? memcpy(room, text, size) : "...";
}

static void read_next_output(struct exit_line *line);

static void read_output(void *context, const paramlog_tensor *tensor, const char *error)
{
    struct exit_line *line = context;
    struct plg_task *task = line->task;
    struct plg_report report = {.tensor = tensor, .error = error};
    task->read_if_wanted(task, &report);
    /* A view may keep its strides in a static array, which the next output's view overwrites. */
    paramlog_tensor kept;
    int64_t strides[PARAMLOG_MAX_RANK];
    if (report.summary && tensor->info.strides && !tensor->read) {
        kept = *tensor;
        kept.info.strides =
            memcpy(strides, kept.info.strides, (size_t)kept.info.rank * sizeof *strides);
        report.tensor = &kept;
    }
    const struct plg_summary summary = task->summary;
    report.summary = report.summary ? &summary : NULL;
    report.file = keep_text(task, report.file);
    report.error = keep_text(task, report.error);
    line->output_values[line->next++] = &report;
    read_next_output(line);
}

static void read_next_output(struct exit_line *line)
{
    struct plg_task *task = line->task;
    while (line->next < line->outputs && !task->call.refs[line->next].type) {
        line->next++;
    }
    if (line->next < line->outputs) {
        plg_find_tensor(task->call.site, task->call.refs[line->next],
                        line->output_values[line->next], &task->views, read_output, line);
    } else {
        task->write(task->call.site, PARAMLOG_INFO, line->refs, line->values);
    }
}

void plg_run_exit_task(struct plg_task *task, unsigned outputs, const struct paramlog_ref_ *refs,
                       const void **values)
{
    const unsigned own_count = PLG_SPAN_VALUES + task->call.site->count - outputs + 1;
    read_next_output(&(struct exit_line){task, refs, values, values + own_count, 0, outputs});
}
