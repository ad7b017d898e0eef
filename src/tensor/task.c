/* Reaches the elements of a tensor, and reads them for statistics, a grid or a dump. */
#include "tensor/task.h"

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
    plg_prepare_reports(call);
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
        report->error = "the map hook failed";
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

void plg_run_task(struct plg_task *task, struct plg_report report)
{
    report.error = report.error ? report.error : plg_unreadable_in_tensor(report.tensor);
    report.error = report.error ? report.error : plg_open_tensor(&task->reader, report.tensor);
    if (!report.error) {
        reach_and_read(task, &report);
    }
    if (report.summary || report.error) {
        plg_log_report(&task->call, report);
    }
}
