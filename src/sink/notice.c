#include "sink/notice.h"

#include "capture/capture.h"
#include "os/clock.h"
#include "os/os.h"
#include "plan/plan.h"

#include <paramlog.h>

static const struct plg_plan *notice_plan;

bool plg_plan_notices(void)
{
    static const struct paramlog_site_ site = {.role = PARAMLOG_ROLE_MESSAGE_,
                                               .count = 2,
                                               .function = "paramlog",
                                               .file = "paramlog",
                                               .logger = "",
                                               .written = "msg, dropped",
                                               .expanded = ""};
    static const struct paramlog_ref_ refs[] = {
        {.size = sizeof(char *), .kind = PARAMLOG_KIND_STRING_},
        {.size = sizeof(uint64_t), .kind = PARAMLOG_KIND_UNSIGNED_}};
    notice_plan = plg_make_plan(&site, refs);
    return notice_plan != NULL;
}

void plg_make_notice(struct plg_notice *notice, const char *message, uint64_t dropped)
{
    const void *const values[] = {&message, &dropped};
    struct plg_capture capture = {.steps = notice_plan->steps,
                                  .end = notice->values + sizeof notice->values};
    const unsigned char *end = plg_capture(&capture, capture.steps, values, notice->values);
    const size_t size = sizeof notice->record + (size_t)(end - notice->values);
    notice->layout = notice_plan->layout;
    notice->record.header = plg_record_header(size, PARAMLOG_WARN, notice_plan->id);
    notice->stamp = (struct plg_stamp){plg_now(true), plg_os_thread_id()};
}
