/* paramlog_to_string. It uses no lane, so it works inside a printer or a handler. */
#include "capture/capture.h"
#include "os/memory.h"
#include "render/line.h"
#include "runtime/first_use.h"
#include "runtime/pointers.h"

#include <errno.h>

struct workbench {
    _Alignas(64) unsigned char scratch[PLG_SCRATCH_SIZE];
    union {
        struct plg_record record;
        unsigned char bytes[PLG_RECORD_MAX];
    };
    struct plg_walk walk;
    char text[PLG_LINE_ROOM];
};

static struct plg_spares spare_benches;

static size_t format_on(struct workbench *bench, const struct paramlog_site_ *site,
                        const struct plg_plan *plan, const void *const *values)
{
    struct plg_pages pages;
    struct plg_capture capture = {.steps = plan->steps,
                                  .site = (uintptr_t)site,
                                  .end = bench->bytes + sizeof bench->bytes,
                                  .scratch = bench->scratch,
                                  .pages = plg_begin_checks(&pages)};
    const unsigned char *end =
        plg_capture(&capture, plan->steps, values, bench->bytes + sizeof bench->record);
    bench->record.header = plg_record_header((size_t)(end - bench->bytes), 0, 0);
    return (size_t)(plg_put_value(&bench->walk, bench->text, plan->layout, &bench->record) -
                    bench->text);
}

int paramlog_format_(struct paramlog_site_ *site, char *buffer, size_t size,
                     const struct paramlog_ref_ *refs, const void *const *values)
{
    const int saved = errno;
    const struct plg_plan *plan = plg_plan_if_made(site);
    plan = plan ? plan : plg_plan_slowly(site, refs);
    struct workbench *bench = plan ? plg_borrow(&spare_benches, sizeof *bench) : NULL;
    const struct plg_slice text =
        bench ? (struct plg_slice){bench->text, format_on(bench, site, plan, values)}
              : plg_slice_of("");
    if (size > 0) {
        *plg_put_slice(buffer, (struct plg_slice){text.text, text.length < size ? text.length
                                                                                : size - 1}) = '\0';
    }
    const int result = bench ? (int)text.length : -1;
    plg_give_back(&spare_benches, bench, sizeof *bench);
    errno = saved;
    return result;
}
