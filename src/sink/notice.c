#include "sink/notice.h"

#include "capture/capture.h"
#include "os/clock.h"
#include "os/os.h"
#include "plan/plan.h"
#include "record/notice_site.h"

#include <paramlog.h>

static const struct plg_plan *notice_plan;

bool plg_plan_notices(void)
{
    static const struct paramlog_site_ site = PLG_NOTICE_SITE;
    static const struct paramlog_ref_ refs[] = {
        {.size = sizeof(char *), .kind = PARAMLOG_KIND_STRING_},
        {.size = sizeof(uint64_t), .kind = PARAMLOG_KIND_UNSIGNED_}};
    notice_plan = plg_make_plan(&site, refs);
    return notice_plan != NULL;
}

static void fill_notice(struct plg_notice *notice, const struct plg_plan *plan, int level,
                        const void *const *values)
{
    struct plg_capture capture = {.steps = plan->steps,
                                  .end = notice->values + sizeof notice->values};
    const unsigned char *end = plg_capture(&capture, capture.steps, values, notice->values);
    const size_t size = sizeof notice->record + (size_t)(end - notice->values);
    notice->layout = plan->layout;
    notice->record.header = plg_record_header(size, level, plan->id);
    notice->stamp = (struct plg_stamp){plg_now(true), plg_os_thread_id()};
}

void plg_make_notice(struct plg_notice *notice, const char *message, uint64_t dropped)
{
    fill_notice(notice, notice_plan, PARAMLOG_WARN, (const void *const[]){&message, &dropped});
}

bool plg_make_fault_notice(struct plg_notice *notice, const struct paramlog_site_ *site)
{
    const char *const message = "crashed while reading this call's arguments";
    const struct plg_plan *plan = plg_make_message_plan(site);
    if (plan) {
        fill_notice(notice, plan, PARAMLOG_ERROR, (const void *const[]){&message});
    }
    return plan != NULL;
}
