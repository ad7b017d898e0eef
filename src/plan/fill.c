#include "plan/fill.h"

#include "os/paths.h"
#include "plan/draft.h"
#include "record/class_name.h"
#include "record/keys.h"
#include "text/digits.h"
#include "text/escape.h"

#define HEAD_VALUE_MAX 512
#define CALLER_FILE_MAX 400

static bool callers_are_paths;

void plg_name_callers_by_path(bool by_path)
{
    callers_are_paths = by_path;
}

/* A path that is too long loses its first folders. */
static char *put_file(char *out, const char *path)
{
    const char *const name = plg_last_part(path);
    struct plg_slice file = plg_slice_of(callers_are_paths ? path : name);
    if (file.length > CALLER_FILE_MAX) {
        file = plg_slice_from(file, file.length - CALLER_FILE_MAX);
        while (file.text < name && !plg_is_separator(file.text[0])) {
            file = plg_slice_from(file, 1);
        }
        out = plg_put(out, "...");
    }
    char *const end = plg_put_slice(out, file);
    *end = '\0';
    plg_use_slashes(out);
    return end;
}

static void add_head_field(struct plg_draft *d, enum plg_key key, struct plg_slice value, bool json)
{
    char text[HEAD_VALUE_MAX + 64];
    char *out = plg_put_slice(plg_put(text, json ? ",\"" : " "), plg_key_name(key));
    out = plg_put(out, json ? "\":" : "=");
    out = plg_put_string(out, text + HEAD_VALUE_MAX, value, json);
    plg_draft_text(d, (struct plg_slice){text, (size_t)(out - text)});
}

/* Not inlined, so that its buffers are not on the stack during the other passes. */
static __attribute__((noinline)) struct plg_text add_head(struct plg_draft *d, bool json)
{
    char caller[CALLER_FILE_MAX + 4 + PLG_DIGITS_ROOM];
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

static void fill_draft(struct plg_draft *d, const struct paramlog_ref_ *site_refs, uint32_t kept)
{
    static const struct paramlog_ref_ u32 = {.size = 4, .kind = PARAMLOG_KIND_UNSIGNED_};
    static const struct paramlog_ref_ u64 = {.size = 8, .kind = PARAMLOG_KIND_UNSIGNED_};
    const struct paramlog_ref_ *refs[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_ + 2];
    const struct paramlog_site_ *site = d->site;
    const bool exits = site->role == PARAMLOG_ROLE_EXIT_;
    const uint32_t first = exits || site->role == PARAMLOG_ROLE_ENTER_ ? PLG_SPAN_VALUES : 0;
    /* In an exit's text each output is a wrapper, which starts with a bracket. */
    const bool has_result = exits && site->count && site->expanded[0] != '(';
    const bool is_cut = kept < site->count;
    const uint32_t count = first + kept + (exits && kept >= has_result) + is_cut;
    /* What is not the site's own is a number: those of a scope, an exit's duration, and the
     * stand-in for the values that are cut. */
    for (uint32_t i = 0; i < count; i++) {
        refs[i] = first && i == 1 ? &u32 : &u64;
    }
    for (uint32_t i = 0; i < kept; i++) {
        refs[first + i + (exits && i >= has_result)] = site_refs + i;
    }
    d->layout.own_count = exits                                  ? first + has_result + 1
                          : site->role == PARAMLOG_ROLE_MESSAGE_ ? 1
                                                                 : first;
    d->layout.own_count = d->layout.own_count < count ? d->layout.own_count : count;
    d->layout.argument_count = count - d->layout.own_count;
    plg_draft_nodes(d, refs, count);
    if (d->overflowed) {
        return;
    }
    if (is_cut) {
        /* Nothing captures it, so a walk finds that the record ends early. */
        d->sources[count - 1].step.op = PLG_END;
    }

    const enum plg_key own_keys[] = {first ? PLG_KEY_SPAN_ID : PLG_KEY_MSG, PLG_KEY_SPAN_DEPTH,
                                     has_result ? PLG_KEY_RESULT : PLG_KEY_DURATION_NS,
                                     PLG_KEY_DURATION_NS};
    for (uint32_t i = 0; i < d->layout.own_count && i < sizeof own_keys / sizeof *own_keys; i++) {
        d->nodes[i].name = plg_draft_text(d, plg_key_name(own_keys[i]));
    }
    plg_name_arguments(d, first + exits);
    plg_make_keys_unique(d);
    plg_draft_steps(d);
    d->layout.logfmt_head = add_head(d, false);
    d->layout.json_head = add_head(d, true);
}

void plg_fill_draft(struct plg_draft *d, struct plg_source *sources, struct plg_draft_input input)
{
    char class_name[PLG_CLASS_NAME_MAX];
    memset(d, 0, offsetof(struct plg_draft, types));
    memset(&d->layout, 0, sizeof d->layout);
    d->suits_packers = true;
    d->site = input.site;
    d->sources = sources;
    d->class_name = plg_class_name(input.origin, class_name);
    fill_draft(d, input.refs, input.kept);
    d->class_name = plg_slice_of("");
}

const struct plg_layout *plg_finish_in_place(struct plg_draft *d)
{
    const size_t node_bytes = d->layout.node_count * sizeof *d->nodes;
    char *nodes = (char *)d + offsetof(struct plg_draft, enumerators) +
                  d->layout.enumerator_count * sizeof *d->enumerators;
    memmove(nodes, d->nodes, node_bytes);
    memmove(nodes + node_bytes, d->text, d->layout.text_size);
    return &d->layout;
}
