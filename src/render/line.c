#include "render/line.h"

#include "record/keys.h"
#include "text/digits.h"

/* Kept for closing brackets and the mark of a cut. */
#define ENDING_ROOM (PLG_NESTING_MAX + 64)

const char *plg_level_name(int level)
{
    static const char *const names[] = {"trace", "debug", "info", "warn", "error"};
    return level >= 1 && level <= 5 ? names[level - 1] : "unknown";
}

static uint32_t days_in_month(uint32_t year, uint32_t month)
{
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 2 ? 28U + leap : 30 + ((month + month / 8) & 1);
}

static char *put_then(char *out, uint32_t value, unsigned width, char next)
{
    out = plg_put_padded(out, value, width);
    *out = next;
    return out + 1;
}

/* It runs once a second, so it can count off the months. */
static void set_date(struct plg_renderer *r, uint64_t second)
{
    uint32_t day = (uint32_t)(second / 86400), year = 1970, month = 1;
    const uint32_t time = (uint32_t)(second % 86400);
    while (day >= days_in_month(year, month)) {
        day -= days_in_month(year, month);
        year += month == 12;
        month = month % 12 + 1;
    }
    char text[sizeof r->date + PLG_DIGITS_ROOM] = "";
    char *out = put_then(put_then(put_then(text, year, 4, '-'), month, 2, '-'), day + 1, 2, 'T');
    put_then(put_then(put_then(out, time / 3600, 2, ':'), time / 60 % 60, 2, ':'), time % 60, 2,
             '.');
    memcpy(r->date, text, sizeof r->date);
    r->second = second + 1;
}

void plg_refresh_renderer(struct plg_renderer *r)
{
    r->second = 0;
    memset(r->origins, 0, sizeof r->origins);
    if (r->templates) {
        plg_forget_templates(r->templates);
    }
}

static struct plg_slice origin_of(struct plg_renderer *r, int level, uint64_t tid, bool json)
{
    struct plg_origin *origin = &r->origins[json][(tid + (unsigned)level) % PLG_ORIGINS];
    if (origin->thread != tid || origin->level != level || !origin->length) {
        char *out = plg_put(origin->text, json ? "Z\",\"level\":\"" : "Z level=");
        out = plg_put(out, plg_level_name(level));
        out = plg_put_u64(plg_put(out, json ? "\",\"pid\":" : " pid="), r->pid);
        out = plg_put_u64(plg_put(out, json ? ",\"tid\":" : " tid="), tid);
        origin->thread = tid;
        origin->level = level;
        origin->length = (uint32_t)(out - origin->text);
    }
    return (struct plg_slice){origin->text, origin->length};
}

static char *put_head(struct plg_renderer *r, char *out, int level, struct plg_stamp stamp,
                      bool json)
{
    const uint64_t second = stamp.time / 1000000000;
    if (r->second != second + 1) {
        set_date(r, second);
    }
    out = json ? plg_put(out, "{\"ts\":\"") : plg_put(out, "ts=");
    out = plg_put_slice(out, (struct plg_slice){r->date, 20});
    out = plg_put_padded(out, (uint32_t)(stamp.time % 1000000000), 9);
    return plg_put_blocks(out, origin_of(r, level, stamp.thread, json));
}

/* The constant fields change at run time, so only here can an argument give way to one. */
static char *put_argument(struct plg_renderer *r, char *out, const struct plg_node *node)
{
    const struct plg_slice name = plg_walk_text(&r->walk, node->name);
    if (!r->constants || !plg_is_among(name, r->constants->keys)) {
        return plg_put_field(&r->walk, out, node, name);
    }
    char renamed[PLG_NAME_MAX + 2 * PLG_TEXT_SLACK] = "arg.";
    plg_put_slice(renamed + 4, name);
    return plg_put_field(&r->walk, out, node, (struct plg_slice){renamed, name.length + 4});
}

/* The fields from func to call. A constant field that is named class takes the place of the site's.
 */
static char *put_site(const struct plg_renderer *r, char *out, struct plg_slice head, bool json)
{
    if (r->constants && plg_is_among(plg_key_name(PLG_KEY_CLASS), r->constants->keys)) {
        const struct plg_slice from_class = plg_from_first(head, json ? ",\"class\":" : " class=");
        out = plg_put_slice(out, (struct plg_slice){head.text, head.length - from_class.length});
        head = plg_from_first(from_class, json ? ",\"caller\":" : " caller=");
    }
    return plg_put_blocks(out, head);
}

static char *put_body(struct plg_renderer *r, char *out, const struct plg_layout *layout)
{
    struct plg_walk *w = &r->walk;
    const bool json = w->style == PLG_STYLE_JSON;
    const struct plg_slice constants = plg_slice_of(!r->constants ? ""
                                                    : json        ? r->constants->json
                                                                  : r->constants->logfmt);
    w->limit -= constants.length;
    out = put_site(r, out, plg_walk_text(w, json ? layout->json_head : layout->logfmt_head), json);

    const struct plg_node *node = w->nodes;
    for (uint32_t i = 0; i < layout->own_count && !w->stopped; i++, node++) {
        out = plg_put_field(w, out, node, plg_walk_text(w, node->name));
    }
    out = plg_put_slice(out, constants);
    w->limit += constants.length;
    out = json ? plg_put(out, ",\"args\":{") : out;
    for (uint32_t i = 0; i < layout->argument_count && !w->stopped; i++, node++) {
        out = put_argument(r, out, node);
    }
    out = json ? plg_put(out, "}") : out;
    if (w->stopped || w->shortened) {
        out = plg_put(out, json ? ",\"truncated\":true" : " truncated=true");
    }
    return json ? plg_put(out, "}\n") : plg_put(out, "\n");
}

char *plg_put_line(struct plg_renderer *r, char *out, const struct plg_layout *layout,
                   const struct plg_record *record, struct plg_stamp stamp, enum plg_style style)
{
    plg_start_walk(&r->walk, layout, record, style, out + PLG_LINE_MAX - ENDING_ROOM);
    out = put_head(r, out, plg_record_level(record), stamp, style == PLG_STYLE_JSON);
    if (PLG_SMALL) { /* no room for templates */
        return put_body(r, out, layout);
    }
    char *end = r->templates ? plg_put_from_template(r->templates, &r->walk, out, layout) : NULL;
    if (!end) {
        end = put_body(r, out, layout);
        plg_end_template(&r->walk, end);
    }
    return end;
}

char *plg_put_value(struct plg_walk *w, char *out, const struct plg_layout *layout,
                    const struct plg_record *record)
{
    plg_start_walk(w, layout, record, PLG_STYLE_BRACES, out + PLG_LINE_MAX - ENDING_ROOM);
    out = plg_put_field(w, out, w->nodes, plg_slice_of(""));
    return w->stopped ? plg_put(out, "...") : out;
}
