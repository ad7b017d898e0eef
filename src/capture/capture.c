/* Runs the steps of a plan. Each has a general form, and the common ones a short form too. */
#include "capture/capture.h"

#include "capture/readable.h"
#include "record/layout.h"

#include <errno.h>
#include <paramlog/detail/abi.h>

/* Text in UTF-16 or UTF-32, which a record holds as UTF-8. */

struct wide_text {
    const unsigned char *units;
    unsigned unit_size; /* 2 or 4 */
    uint64_t count;
    bool ends_at_nul; /* if that comes before `count` */
};

struct narrowed {
    size_t length;
    bool cut;
    bool unreadable;
};

#define REPLACEMENT_CHARACTER 0xfffd

static bool is_surrogate(uint32_t unit, uint32_t first)
{
    return unit >= first && unit < first + 0x400;
}

static bool load_unit(const struct wide_text *text, uint64_t index, struct plg_pages *pages,
                      uint32_t *unit)
{
    const unsigned char *from = text->units + index * text->unit_size;
    if (!PLG_SMALL && !plg_can_read(pages, from, text->unit_size)) {
        return false;
    }
    *unit = (uint32_t)plg_load_integer(from, text->unit_size, false);
    return true;
}

static size_t encoded_length(uint32_t code)
{
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static void store_utf8(unsigned char *out, uint32_t code)
{
    static const unsigned char first_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = encoded_length(code);
    for (size_t at = length - 1; at > 0; at--, code >>= 6) {
        out[at] = (unsigned char)(0x80 | (code & 0x3f));
    }
    out[0] = (unsigned char)(first_bits[length] | code);
}

/* Writes whole characters, up to `room` bytes. What is no character becomes U+FFFD. */
static struct narrowed narrow_text(unsigned char *out, size_t room, struct wide_text text,
                                   struct plg_pages *pages)
{
    struct narrowed result = {0};
    for (uint64_t at = 0; at < text.count; at++) {
        uint32_t code, low;
        result.unreadable = !load_unit(&text, at, pages, &code);
        if (result.unreadable || (code == 0 && text.ends_at_nul)) {
            break;
        }
        if (text.unit_size == 2 && is_surrogate(code, 0xd800) && at + 1 < text.count &&
            load_unit(&text, at + 1, pages, &low) && is_surrogate(low, 0xdc00)) {
            code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            at++;
        }
        if (is_surrogate(code, 0xd800) || is_surrogate(code, 0xdc00) || code > 0x10ffff) {
            code = REPLACEMENT_CHARACTER;
        }
        result.cut = encoded_length(code) > room - result.length;
        if (result.cut) {
            break;
        }
        store_utf8(out + result.length, code);
        result.length += encoded_length(code);
    }
    return result;
}

/* The steps. */

static inline bool has_room(const struct plg_capture *c, const unsigned char *out, size_t size)
{
    return size + PLG_TAG_ROOM <= (size_t)(c->end - out);
}

static inline bool checks_pointers(const struct plg_capture *c)
{
    return !PLG_SMALL && c->pages;
}

static inline bool can_read(const struct plg_capture *c, const void *start, size_t size)
{
    return !checks_pointers(c) || plg_can_read(c->pages, start, size);
}

/* No later value may take the place of one that was left out. */
static unsigned char *end_record(struct plg_capture *c, unsigned char *out)
{
    c->end = out;
    return out;
}

/* Most runs are short, and two moves that overlap beat a call. */
static inline __attribute__((always_inline)) unsigned char *
copy_short(unsigned char *out, const unsigned char *from, size_t size)
{
    if (size >= 32) {
        memcpy(out, from, 32);
        memcpy(out + size - 32, from + size - 32, 32);
    } else if (size >= 16) {
        memcpy(out, from, 16);
        memcpy(out + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(out, from, 8);
        memcpy(out + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(out, from, 4);
        memcpy(out + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        out[0] = from[0];
        out[size / 2] = from[size / 2];
        out[size - 1] = from[size - 1];
    }
    return out + size;
}

static unsigned char *copy_run(unsigned char *out, const unsigned char *from, size_t size)
{
    return !PLG_SMALL && size <= PLG_SHORT_COPY ? copy_short(out, from, size)
                                                : (unsigned char *)memcpy(out, from, size) + size;
}

static inline unsigned char *store_64(unsigned char *out, uint64_t value)
{
    memcpy(out, &value, 8);
    return out + 8;
}

static inline const unsigned char *items_of(const struct plg_step *step, const unsigned char *base)
{
    const unsigned char *items = base + step->offset;
    if (step->indirect) {
        memcpy(&items, (const void *)items, sizeof items);
    }
    return items;
}

static inline int64_t count_of(const struct plg_step *step, const unsigned char *base)
{
    return step->count_size ? (int64_t)plg_load_integer(base + step->count_offset, step->count_size,
                                                        step->is_signed)
                            : step->extent;
}

static unsigned char *store_address(unsigned char *out, unsigned char tag, const void *pointer)
{
    *out = tag;
    return store_64(out + 1, (uintptr_t)pointer);
}

static uint64_t load_bits(const struct plg_step *step, const unsigned char *from)
{
    uint64_t value = 0;
    for (uint32_t i = 0; i < step->size; i++) {
        const uint32_t bit = (uint32_t)step->operand + i;
        value |= (uint64_t)(from[bit / 8] >> bit % 8 & 1) << i;
    }
    const uint64_t sign = step->is_signed ? (uint64_t)1 << ((step->size - 1) & 63) : 0;
    return (value ^ sign) - sign;
}

static size_t text_room(const struct plg_capture *c, const unsigned char *out)
{
    const size_t room = (size_t)(c->end - out) - PLG_TAG_ROOM;
    return room < PLG_TEXT_MAX ? room : PLG_TEXT_MAX;
}

static unsigned char *store_length(unsigned char *out, size_t length)
{
    const uint16_t stored = (uint16_t)length;
    memcpy(out, &stored, 2);
    return out + 2;
}

static unsigned char *store_unreadable_text(unsigned char *out, const void *text)
{
    return store_64(store_length(out, PLG_TEXT_UNREADABLE), (uintptr_t)text);
}

static unsigned char *copy_wide_text(const struct plg_capture *c, const struct plg_step *step,
                                     const unsigned char *units, int64_t count, unsigned char *out)
{
    const uint64_t most = step->extent ? step->extent : UINT64_MAX;
    const uint64_t wanted = step->count_size ? (uint64_t)count : most;
    const struct wide_text text = {units, step->size,
                                   count < 0       ? 0
                                   : wanted < most ? wanted
                                                   : most,
                                   !step->count_size};
    const struct narrowed done = narrow_text(out + 2, text_room(c, out), text, c->pages);
    if (done.unreadable) {
        return store_unreadable_text(out, units);
    }
    const bool cut = done.cut || text.count < wanted;
    return store_length(out, done.length | (cut ? PLG_TEXT_CUT : 0)) + done.length;
}

static unsigned char *copy_text(struct plg_capture *c, const struct plg_step *step,
                                const unsigned char *base, unsigned char *out)
{
    const unsigned char *text = items_of(step, base);
    const int64_t count = count_of(step, base);
    if (!text) {
        return store_length(out, step->count_size && count == 0 ? 0 : PLG_TEXT_NULL);
    }
    if (step->size > 1) {
        return copy_wide_text(c, step, text, count, out);
    }
    size_t room = text_room(c, out);
    const bool fits = step->extent && step->extent <= room;
    room = fits ? step->extent : room;
    const size_t searched = step->count_size ? 0 : fits ? room : room + 1;
    if (checks_pointers(c) && !plg_can_read_string(c->pages, (const char *)text, searched)) {
        return store_unreadable_text(out, text);
    }
    /* A negative count reads nothing, and is shown as cut. */
    const uint64_t length =
        step->count_size ? (uint64_t)count : strnlen((const char *)text, searched);
    const size_t kept = count < 0 ? 0 : length < room ? (size_t)length : room;
    if (!can_read(c, text, kept)) {
        return store_unreadable_text(out, text);
    }
    return copy_run(store_length(out, kept | (kept < length ? PLG_TEXT_CUT : 0)), text, kept);
}

static unsigned char *run_printer(struct plg_capture *c, const struct plg_step *step,
                                  const void *object, unsigned char *out)
{
    int (*print)(char *, size_t, const void *) =
        (int (*)(char *, size_t, const void *))(c->site + (uintptr_t)step->operand);
    const size_t room = text_room(c, out);
    char *text = (char *)out + 2;
    const int saved = errno;
    text[0] = '\0';
    const int length = print(text, room + 1, object);
    errno = saved;
    if (length < 0) {
        const struct plg_slice failed = plg_slice_of("<failed>");
        return (unsigned char *)plg_put_slice((char *)store_length(out, failed.length), failed);
    }
    /* A printer that claims more than it wrote must not expose the bytes of an older record. */
    const size_t claimed = (size_t)length, kept = strnlen(text, claimed < room ? claimed : room);
    return store_length(out, kept | (kept < claimed ? PLG_TEXT_CUT : 0)) + kept;
}

static unsigned char *run_on(struct plg_capture *c, const struct plg_step *step, const void *object,
                             unsigned pointers, unsigned char *out)
{
    if (c->nesting >= PLG_NESTING_MAX / 2) {
        return end_record(c, out);
    }
    c->nesting++;
    c->pointers += pointers;
    out = plg_capture(c, c->steps + step->target, &object, out);
    c->pointers -= pointers;
    c->nesting--;
    return out;
}

struct borrowing {
    struct plg_capture *capture;
    const struct plg_step *step;
    unsigned char *out;
};

static void capture_borrowed(void *context, const void *result)
{
    struct borrowing *b = context;
    b->out = run_on(b->capture, b->step, result, 0, b->out);
}

static unsigned char *run_lender(struct borrowing b, const void *object)
{
    paramlog_lend_ *lend = (paramlog_lend_ *)(b.capture->site + (uintptr_t)b.step->operand);
    const int saved = errno;
    lend(object, capture_borrowed, &b);
    errno = saved;
    return b.out;
}

static unsigned char *run_view(struct plg_capture *c, const struct plg_step *step,
                               const void *object, unsigned char *out)
{
    void (*view)(const void *, void *) =
        (void (*)(const void *, void *))(c->site + (uintptr_t)step->operand);
    const size_t used = c->scratch_used;
    if (step->size > PLG_SCRATCH_SIZE - used) {
        return end_record(c, out);
    }
    const int saved = errno;
    view(object, c->scratch + used);
    errno = saved;
    c->scratch_used += (step->size + 63) & ~(size_t)63;
    out = run_on(c, step, c->scratch + used, 0, out);
    c->scratch_used = used;
    return out;
}

static unsigned char *follow(struct plg_capture *c, const struct plg_step *step,
                             const unsigned char *base, unsigned char *out)
{
    const unsigned char *object = items_of(step, base);
    if (!object) {
        *out = PLG_TAG_NULL;
        return out + 1;
    }
    if (step->operand && c->pointers >= PLG_POINTERS_MAX) {
        return store_address(out, PLG_TAG_UNFOLLOWED, object);
    }
    *out = 1;
    /* Each step checks what it reads. The start counts too, for a view that looks around it. */
    c->unreadable = !can_read(c, object, 1);
    unsigned char *end =
        c->unreadable ? out : run_on(c, step, object, (unsigned)step->operand, out + 1);
    if (c->unreadable) {
        c->unreadable = false;
        return store_address(out, PLG_TAG_UNREADABLE, object);
    }
    return end;
}

static unsigned char *copy_list(struct plg_capture *c, const struct plg_step *step,
                                const unsigned char *base, unsigned char *out)
{
    const unsigned char *items = items_of(step, base);
    const int64_t count = count_of(step, base);
    const int64_t most = step->extent - 1 < PLG_ITEMS_MAX ? step->extent : PLG_ITEMS_MAX;
    const size_t kept = (size_t)(count < 0 ? 0 : count < most ? count : most);
    if (!items) {
        *out = count == 0 ? 0 : PLG_TAG_NULL;
        return out + 1;
    }
    if (step->op == PLG_EACH && step->indirect && kept && c->pointers >= PLG_POINTERS_MAX) {
        return store_address(out, PLG_TAG_UNFOLLOWED, items);
    }
    if (!can_read(c, items, kept * step->size)) {
        return store_address(out, PLG_TAG_UNREADABLE, items);
    }
    if (step->op != PLG_EACH && !has_room(c, out, kept * step->size)) {
        return end_record(c, out);
    }
    if ((int64_t)kept == count) {
        *out++ = (unsigned char)kept;
    } else {
        *out++ = PLG_TAG_PART;
        *out++ = (unsigned char)kept;
        out = store_64(out, (uint64_t)count);
    }
    if (step->op != PLG_EACH) {
        return copy_run(out, items, kept * step->size);
    }
    for (size_t i = 0; i < kept; i++) {
        out = run_on(c, step, items + i * step->size, step->indirect, out);
    }
    return out;
}

static inline uint64_t word_at(const unsigned char *bytes)
{
    return plg_load_integer(bytes, 8, false);
}

static inline bool guard_holds(const struct plg_step *step, const unsigned char *tag)
{
    if (step->op == PLG_IF_EQUAL) {
        const uint64_t difference =
            plg_load_integer(tag, step->size, false) ^ (uint64_t)step->operand;
        return difference << ((64 - 8 * step->size) & 63) == 0;
    }
    if (step->size < 8) {
        return plg_load_integer(tag, step->size, false) != 0;
    }
    /* The last word may overlap the one before it. */
    const unsigned char *last = tag + step->size - 8;
    uint64_t any = word_at(last);
    for (; last - tag >= 32; tag += 32) {
        any |= word_at(tag) | word_at(tag + 8) | word_at(tag + 16) | word_at(tag + 24);
    }
    for (; tag < last; tag += 8) {
        any |= word_at(tag);
    }
    return any != 0;
}

/* Whether a bit is set among those that the steps after the guard list. */
static bool any_field_is_set(const struct plg_step *guard, const unsigned char *value)
{
    for (const struct plg_step *run = guard + 1; run <= guard + guard->extent; run++) {
        for (size_t item = 0; item < run->extent; item++) {
            const unsigned char *bytes = value + run->offset + item * run->target;
            for (size_t i = 0; i < run->size; i++) {
                if (bytes[i] & run->operand) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* Moves `*step` to the last of the steps that it skips. */
static inline unsigned char *run_guard(const struct plg_step **step, const unsigned char *tag,
                                       unsigned char *out)
{
    const struct plg_step *guard = *step;
    const bool holds = guard->extent ? any_field_is_set(guard, tag) : guard_holds(guard, tag);
    *step += holds ? guard->extent : guard->target;
    *out = holds;
    return out + 1;
}

/* Any step but a guard, in its general form. */
static unsigned char *run_step(struct plg_capture *c, const struct plg_step *step,
                               const unsigned char *base, unsigned char *out)
{
    const unsigned char *from = base + step->offset;
    if (!has_room(c, out, step->op <= PLG_COPY ? step->size : 0)) {
        return end_record(c, out);
    }
    switch (step->op) {
    case PLG_COPY_BITS:
        store_64(out, load_bits(step, from));
        return out + step->extent;
    case PLG_COPY_TEXT:
        return copy_text(c, step, base, out);
    case PLG_COPY_LIST:
    case PLG_EACH:
        return copy_list(c, step, base, out);
    case PLG_FOLLOW:
    case PLG_FOLLOW_COPY:
        return follow(c, step, base, out);
    case PLG_VIEW:
        return step->size ? run_view(c, step, from, out)
                          : run_lender((struct borrowing){c, step, out}, from);
    case PLG_PRINT:
        return run_printer(c, step, from, out);
    default:
        return copy_run(out, from, step->size);
    }
}

/* How many bytes a step reads at its offset. Lists and text check their own items. Where the size
 * of the object of a view or a printer is not known, only its first byte counts. */
static size_t bytes_read_by(const struct plg_step *step)
{
    switch (step->op) {
    case PLG_COPY_4:
    case PLG_COPY_8:
    case PLG_COPY:
    case PLG_IF_NONZERO:
    case PLG_IF_EQUAL:
        return step->size;
    case PLG_COPY_BITS:
        return ((size_t)step->operand + step->size + 7) / 8;
    case PLG_VIEW:
    case PLG_PRINT:
        return step->extent ? step->extent : 1;
    default:
        return step->indirect ? sizeof(void *) : 0;
    }
}

/* The call's own values are on the caller's stack, and need no check. */
static bool can_run(const struct plg_capture *c, const struct plg_step *step, uintptr_t base)
{
    return c->nesting == 0 ||
           (can_read(c, (const void *)(base + step->offset), bytes_read_by(step)) &&
            can_read(c, (const void *)(base + step->count_offset), step->count_size));
}

#if PLG_SMALL
/* A microcontroller has no room for the short forms. */
static const struct plg_step *run_short_steps(const struct plg_capture *c,
                                              const struct plg_step *step,
                                              const void *const *values, unsigned char **end)
{
    (void)c, (void)values, (void)end;
    return step;
}
#else
static inline const unsigned char *pointee(const struct plg_capture *c, const unsigned char *from)
{
    const unsigned char *object;
    memcpy(&object, (const void *)from, sizeof object);
    return c->pointers < PLG_POINTERS_MAX ? object : NULL;
}

/* These two return NULL if the step needs its general form. */

static inline unsigned char *run_packer(const struct plg_capture *c, const struct plg_step *step,
                                        const unsigned char *object, unsigned char *out)
{
    paramlog_packer_ *pack = (paramlog_packer_ *)(c->site + (uintptr_t)(intptr_t)step->packer);
    *out = 1;
    return object ? pack(out + 1, c->end - PLG_TAG_ROOM, object, c->pointers + 1) : NULL;
}

static inline unsigned char *copy_short_list(const struct plg_step *step, const unsigned char *base,
                                             unsigned char *out)
{
    const unsigned char *items = items_of(step, base);
    const uint64_t count = (uint64_t)count_of(step, base);
    if (!items || count > PLG_ITEMS_MAX || count * step->size > PLG_SHORT_COPY ||
        (step->extent && count > step->extent)) {
        return NULL;
    }
    *out = (unsigned char)count;
    return copy_short(out + 1, items, (size_t)count * step->size);
}

/* Does the steps that have a short form, while there is plainly room for them. Returns the first
 * that it has not done. */
static inline __attribute__((always_inline)) const struct plg_step *
run_short_steps(const struct plg_capture *c, const struct plg_step *step, const void *const *values,
                unsigned char **end)
{
    unsigned char *out = *end;
    const uintptr_t limit = (uintptr_t)c->end - (PLG_SHORT_COPY + PLG_TAG_ROOM);
    for (; step->op != PLG_END && (uintptr_t)out <= limit; step++) {
        const unsigned char *from = (const unsigned char *)values[step->value] + step->offset;
        if (step->op == PLG_COPY_4) {
            out = (unsigned char *)memcpy(out, from, 4) + 4;
        } else if (step->op == PLG_COPY_8) {
            out = (unsigned char *)memcpy(out, from, 8) + 8;
        } else if (step->op == PLG_FOLLOW_COPY) {
            if (!(from = pointee(c, from))) {
                break;
            }
            *out = 1;
            out = copy_short(out + 1, from, step->size);
        } else if (step->op == PLG_COPY && step->size <= PLG_SHORT_COPY) {
            out = copy_short(out, from, step->size);
        } else if (step->op >= PLG_IF_NONZERO) {
            out = run_guard(&step, from, out);
        } else {
            unsigned char *next = step->op == PLG_COPY_LIST
                                      ? copy_short_list(step, from - step->offset, out)
                                  : step->packer ? run_packer(c, step, pointee(c, from), out)
                                                 : NULL;
            if (!next) {
                break;
            }
            out = next;
        }
    }
    *end = out;
    return step;
}
#endif

static __attribute__((noinline)) unsigned char *run_steps(struct plg_capture *c,
                                                          const struct plg_step *step,
                                                          const void *const *values,
                                                          unsigned char *out)
{
    while (step->op != PLG_END && has_room(c, out, 0)) {
        const unsigned char *base = values[step->value];
        if (checks_pointers(c) && !can_run(c, step, (uintptr_t)base)) {
            c->unreadable = true;
            return out;
        }
        out = step->op == PLG_IF_NONZERO || step->op == PLG_IF_EQUAL
                  ? run_guard(&step, base + step->offset, out)
                  : run_step(c, step, base, out);
        step = c->pages ? step + 1 : run_short_steps(c, step + 1, values, &out);
    }
    return step->op == PLG_END ? out : end_record(c, out);
}

unsigned char *plg_capture(struct plg_capture *c, const struct plg_step *step,
                           const void *const *values, unsigned char *out)
{
    step = c->pages ? step : run_short_steps(c, step, values, &out);
    return step->op == PLG_END ? out : run_steps(c, step, values, out);
}
