#include "plan/plan.h"

#include "os/memory.h"
#include "plan/fill.h"
#include "text/hash.h"

#define PLANS_PER_PAGE 1024
#define PLAN_PAGES 2048
#define PLAN_BUCKETS 1024

static struct plg_plan **plan_pages[PLAN_PAGES];
static struct plg_plan *plan_buckets[PLAN_BUCKETS];
static uint32_t plan_count;

const struct plg_plan *plg_plan_by_id(uint32_t id)
{
    return plan_pages[id / PLANS_PER_PAGE][id % PLANS_PER_PAGE];
}

/* The parts of a draft, in the order in which a plan holds them. */
enum { DRAFT_PARTS = 5 };
static void list_parts(struct plg_draft *d, struct plg_slice parts[DRAFT_PARTS])
{
    struct plg_layout *layout = &d->layout;
    parts[0] = (struct plg_slice){(const char *)d->steps, d->step_count * sizeof *d->steps};
    parts[1] = (struct plg_slice){(const char *)layout, sizeof *layout};
    parts[2] = (struct plg_slice){(const char *)d->enumerators,
                                  layout->enumerator_count * sizeof *d->enumerators};
    parts[3] = (struct plg_slice){(const char *)d->nodes, layout->node_count * sizeof *d->nodes};
    parts[4] = (struct plg_slice){d->text, layout->text_size};
    layout->size = (uint32_t)(sizeof *layout + parts[2].length + parts[3].length + parts[4].length +
                              PLG_TEXT_SLACK);
}

static bool plan_has_parts(const struct plg_plan *plan, const struct plg_slice *parts)
{
    struct plg_slice rest = {(const char *)plan->steps, plan->size};
    for (int i = 0; i < DRAFT_PARTS; i++) {
        if (!plg_starts_with(rest, parts[i])) {
            return false;
        }
        rest = plg_slice_from(rest, parts[i].length);
    }
    return true;
}

static struct plg_plan *intern_draft(struct plg_draft *d)
{
    struct plg_slice parts[DRAFT_PARTS];
    list_parts(d, parts);
    struct plg_plan **bucket = plan_buckets + plg_hash(d->text, d->layout.text_size) % PLAN_BUCKETS;
    for (struct plg_plan *plan = *bucket; plan; plan = plan->same_hash) {
        if (plan->suits_packers == d->suits_packers && plan_has_parts(plan, parts)) {
            return plan;
        }
    }
    if (plan_count == PLAN_PAGES * PLANS_PER_PAGE) {
        return NULL;
    }
    struct plg_plan ***page = plan_pages + plan_count / PLANS_PER_PAGE;
    if (!*page) {
        *page = plg_keep(PLANS_PER_PAGE * sizeof **page);
    }
    const size_t size = parts[0].length + d->layout.size;
    struct plg_plan *plan = *page ? plg_keep(sizeof *plan + size) : NULL;
    if (!plan) {
        return NULL;
    }
    char *out = (char *)plan->steps;
    for (int i = 0; i < DRAFT_PARTS; i++) {
        out = plg_put_slice(out, parts[i]);
    }
    plan->id = plan_count++;
    plan->size = (uint32_t)size;
    plan->suits_packers = d->suits_packers;
    plan->ticket = d->needs_host_code ? 0 : plg_record_header(0, 0, plan->id) | PLG_IN_TICKS;
    plan->layout = (const void *)(plan->steps + d->step_count);
    for (uint32_t i = 0; i < d->step_count; i++) {
        plan->runs_host_code |= plan->steps[i].op == PLG_VIEW || plan->steps[i].op == PLG_PRINT;
    }
    plan->same_hash = *bucket;
    return *bucket = (*page)[plan->id % PLANS_PER_PAGE] = plan;
}

static struct plg_plan *make_plan(const struct paramlog_site_ *site,
                                  const struct paramlog_ref_ *refs,
                                  const struct paramlog_site_ *origin)
{
    static struct plg_draft *draft;
    static struct plg_source *sources;
    draft = draft ? draft : plg_keep(sizeof *draft);
    sources = sources ? sources : plg_keep(PLG_DRAFT_NODES * sizeof *sources);
    if (!draft || !sources ||
        site->count > PARAMLOG_MAX_ARGUMENTS_ + (site->role == PARAMLOG_ROLE_EXIT_)) {
        return NULL;
    }
    plg_fill_draft(draft, sources, (struct plg_draft_input){site, refs, site->count, origin});
    return draft->overflowed ? NULL : intern_draft(draft);
}

struct plg_plan *plg_make_plan(const struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    return make_plan(site, refs, site);
}

struct plg_plan *plg_make_message_plan(const struct paramlog_site_ *site)
{
    static const struct paramlog_ref_ text = {.size = sizeof(char *),
                                              .kind = PARAMLOG_KIND_STRING_};
    const struct paramlog_site_ message = {.role = PARAMLOG_ROLE_MESSAGE_,
                                           .count = 1,
                                           .line = site->line,
                                           .function = site->function,
                                           .file = site->file,
                                           .logger = site->logger,
                                           .written = "msg",
                                           .expanded = ""};
    return make_plan(&message, &text, site);
}
