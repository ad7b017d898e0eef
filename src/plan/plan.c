#include "plan/plan.h"

#include "os/memory.h"
#include "os/paths.h"
#include "plan/arguments.h"
#include "plan/keys.h"
#include "plan/nodes.h"
#include "plan/steps.h"
#include "record/class_name.h"
#include "record/keys.h"
#include "text/digits.h"
#include "text/escape.h"
#include "text/hash.h"

#define PLANS_PER_PAGE 1024
#define PLAN_PAGES 2048
#define PLAN_BUCKETS 1024
#define HEAD_VALUE_MAX 512
#define CALLER_FILE_MAX 400

static struct plg_plan **plan_pages[PLAN_PAGES];
static struct plg_plan *plan_buckets[PLAN_BUCKETS];
static uint32_t plan_count;
static bool callers_are_paths;

const struct plg_plan *plg_plan_by_id(uint32_t id)
{
    return plan_pages[id / PLANS_PER_PAGE][id % PLANS_PER_PAGE];
}

void plg_name_callers_by_path(bool by_path)
{
    callers_are_paths = by_path;
}

/* A path that is too long loses its first folders. */
static char *put_file(char *out, const char *path)
{
    struct plg_slice file = plg_slice_of(callers_are_paths ? path : plg_last_part(path));
    if (file.length > CALLER_FILE_MAX) {
        file = plg_slice_from(file, file.length - CALLER_FILE_MAX);
        file = plg_contains(file, "/") ? plg_from_first(file, "/") : file;
        out = plg_put(out, "...");
    }
    return plg_put_slice(out, file);
}

static void add_head_field(struct plg_draft *d, enum plg_key key, struct plg_slice value, bool json)
{
    static char text[HEAD_VALUE_MAX + 64];
    char *out = plg_put_slice(plg_put(text, json ? ",\"" : " "), plg_key_name(key));
    out = plg_put(out, json ? "\":" : "=");
    out = plg_put_string(out, text + HEAD_VALUE_MAX, value, json);
    plg_draft_text(d, (struct plg_slice){text, (size_t)(out - text)});
}

static struct plg_text add_head(struct plg_draft *d, bool json)
{
    static char caller[CALLER_FILE_MAX + 4 + PLG_DIGITS_ROOM];
    const struct paramlog_site_ *site = d->site;
    const uint32_t start = d->layout.text_size;
    char *end = put_file(caller, site->file);
    /* A shim's site has no line: its `file` is the whole place. */
    end = site->line ? plg_put_u64(plg_put(end, ":"), site->line) : end;
    add_head_field(d, PLG_KEY_FUNC, plg_slice_of(site->function), json);
    if (d->class_name.length) {
        add_head_field(d, PLG_KEY_CLASS, d->class_name, json);
    }
    add_head_field(d, PLG_KEY_CALLER, (struct plg_slice){caller, (size_t)(end - caller)}, json);
    if (site->logger[0]) {
        add_head_field(d, PLG_KEY_LOGGER, plg_slice_of(site->logger), json);
    }
    if (site->role == PARAMLOG_ROLE_ENTER_ || site->role == PARAMLOG_ROLE_EXIT_) {
        add_head_field(d, PLG_KEY_EVENT,
                       plg_slice_of(site->role == PARAMLOG_ROLE_EXIT_ ? "exit" : "enter"), json);
        if (site->skipped) {
            add_head_field(d, PLG_KEY_CALL, plg_leading_argument(site), json);
        }
    }
    return (struct plg_text){start, d->layout.text_size - start};
}

static void fill_draft(struct plg_draft *d, const struct paramlog_ref_ *site_refs)
{
    static const struct paramlog_ref_ u32 = {.size = 4, .kind = PARAMLOG_KIND_UNSIGNED_};
    static const struct paramlog_ref_ u64 = {.size = 8, .kind = PARAMLOG_KIND_UNSIGNED_};
    static const struct paramlog_ref_ *refs[PARAMLOG_MAX_ARGUMENTS_ + PLG_SPAN_VALUES + 1];
    const struct paramlog_site_ *site = d->site;
    const bool exits = site->role == PARAMLOG_ROLE_EXIT_;
    const uint32_t first = exits || site->role == PARAMLOG_ROLE_ENTER_ ? PLG_SPAN_VALUES : 0;
    const uint32_t count = first + site->count + exits;
    /* Only the first `count` are used: those of a scope, the site's own, and an exit's duration. */
    refs[0] = &u64;
    refs[1] = &u32;
    for (uint32_t i = 0; i < site->count; i++) {
        refs[first + i] = site_refs + i;
    }
    refs[first + site->count] = &u64;
    d->layout.own_count = exits ? count : site->role == PARAMLOG_ROLE_MESSAGE_ ? 1 : first;
    d->layout.argument_count = count - d->layout.own_count;
    plg_draft_nodes(d, refs, count);
    if (d->overflowed) {
        return;
    }

    const enum plg_key own_keys[] = {first ? PLG_KEY_SPAN_ID : PLG_KEY_MSG, PLG_KEY_SPAN_DEPTH,
                                     site->count ? PLG_KEY_RESULT : PLG_KEY_DURATION_NS,
                                     PLG_KEY_DURATION_NS};
    for (uint32_t i = 0; i < d->layout.own_count && i < sizeof own_keys / sizeof *own_keys; i++) {
        d->nodes[i].name = plg_draft_text(d, plg_key_name(own_keys[i]));
    }
    plg_name_arguments(d, first);
    plg_make_keys_unique(d);
    plg_draft_steps(d);
    d->layout.logfmt_head = add_head(d, false);
    d->layout.json_head = add_head(d, true);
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
        if (plan->suits_packers != d->defeats_packers && plan_has_parts(plan, parts)) {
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
    plan->suits_packers = !d->defeats_packers;
    plan->layout = (const void *)(plan->steps + d->step_count);
    plan->same_hash = *bucket;
    return *bucket = (*page)[plan->id % PLANS_PER_PAGE] = plan;
}

/* The class is that of `origin`. */
static struct plg_plan *make_plan(const struct paramlog_site_ *site,
                                  const struct paramlog_ref_ *refs,
                                  const struct paramlog_site_ *origin)
{
    static struct plg_draft *draft;
    static char class_name[PLG_CLASS_NAME_MAX];
    draft = draft ? draft : plg_keep(sizeof *draft);
    if (!draft || site->count > PARAMLOG_MAX_ARGUMENTS_) {
        return NULL;
    }
    memset(draft, 0, offsetof(struct plg_draft, types));
    draft->site = site;
    draft->class_name = plg_class_name(origin, class_name);
    fill_draft(draft, refs);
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
