/* Runs the steps of a plan. They decide what to read, and within which limits;
 * <paramlog/detail/inline/encode.h> writes the bytes. */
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
    return !checks_pointers(c) || size == 0 ||
           plg_is_known_readable(c->pages, (uintptr_t)start, size) ||
           plg_can_read(c->pages, start, size);
}

/* No later value may take the place of one that was left out. */
static unsigned char *end_record(struct plg_capture *c, unsigned char *out)
{
    c->end = out;
    return out;
}

/* The loop over the steps takes in the commonest ones, and calls the rest, so that all that it
 * needs stays in registers. A microcontroller has no room for copies. */
#if PLG_SMALL
#define IN_THE_LOOP
#define APART
#else
#define IN_THE_LOOP inline __attribute__((always_inline))
#define APART __attribute__((noinline))
#endif

static IN_THE_LOOP unsigned char *copy_run(unsigned char *out, const unsigned char *from,
                                           size_t size)
{
    return !PLG_SMALL && size <= PARAMLOG_SHORT_LIST_ ? paramlog_put_few_bytes_(out, from, size, 1)
                                                      : paramlog_put_bytes_(out, from, size);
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

static APART unsigned char *copy_wide_text(const struct plg_capture *c, const struct plg_step *step,
                                           const unsigned char *units, int64_t count,
                                           unsigned char *out)
{
    const uint64_t most = step->extent ? step->extent : UINT64_MAX;
    const uint64_t wanted = step->count_size ? (uint64_t)count : most;
    const struct wide_text text = {units, step->size,
                                   count < 0       ? 0
                                   : wanted < most ? wanted
                                                   : most,
                                   !step->count_size};
    const struct narrowed done =
        narrow_text(out + PARAMLOG_LENGTH_SIZE_, text_room(c, out), text, c->pages);
    if (done.unreadable) {
        return paramlog_put_unreadable_text_(out, units);
    }
    const bool cut = done.cut || text.count < wanted;
    return paramlog_put_length_(out, done.length, cut) + done.length;
}

static APART unsigned char *copy_text(const struct plg_capture *c, const struct plg_step *step,
                                      const unsigned char *base, unsigned char *out)
{
    const unsigned char *text = items_of(step, base);
    const int64_t count = count_of(step, base);
    if (!text) {
        return step->count_size && count == 0 ? paramlog_put_length_(out, 0, false)
                                              : paramlog_put_null_text_(out);
    }
    if (step->size > 1) {
        return copy_wide_text(c, step, text, count, out);
    }
    size_t room = text_room(c, out);
    const bool fits = step->extent && step->extent <= room;
    room = fits ? step->extent : room;
    const size_t searched = step->count_size ? 0 : fits ? room : room + 1;
    if (checks_pointers(c) && !plg_can_read_string(c->pages, (const char *)text, searched)) {
        return paramlog_put_unreadable_text_(out, text);
    }
    /* A negative count reads nothing, and is shown as cut. */
    const uint64_t length =
        step->count_size ? (uint64_t)count : strnlen((const char *)text, searched);
    const size_t kept = count < 0 ? 0 : length < room ? (size_t)length : room;
    if (!can_read(c, text, kept)) {
        return paramlog_put_unreadable_text_(out, text);
    }
    return copy_run(paramlog_put_length_(out, kept, kept < length), text, kept);
}

static unsigned char *run_printer(struct plg_capture *c, const struct plg_step *step,
                                  const void *object, unsigned char *out)
{
    int (*print)(char *, size_t, const void *) =
        (int (*)(char *, size_t, const void *))(c->site + (uintptr_t)step->operand);
    const size_t room = text_room(c, out);
    char *text = (char *)out + PARAMLOG_LENGTH_SIZE_;
    const int saved = errno;
    text[0] = '\0';
    const int length = print(text, room + 1, object);
    errno = saved;
    if (length < 0) {
        const struct plg_slice failed = plg_slice_of("<failed>");
        return paramlog_put_bytes_(paramlog_put_length_(out, failed.length, false), failed.text,
                                   failed.length);
    }
    /* A printer that claims more than it wrote must not expose the bytes of an older record. */
    const size_t claimed = (size_t)length, kept = strnlen(text, claimed < room ? claimed : room);
    return paramlog_put_length_(out, kept, kept < claimed) + kept;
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

static APART unsigned char *follow(struct plg_capture *c, const struct plg_step *step,
                                   const unsigned char *base, unsigned char *out)
{
    const unsigned char *object = items_of(step, base);
    if (!object) {
        return paramlog_put_null_(out);
    }
    if (step->operand && c->pointers >= PLG_POINTERS_MAX) {
        return paramlog_put_address_(out, PLG_TAG_UNFOLLOWED, object);
    }
    /* Each step checks what it reads. The start counts too, for a view that looks around it. */
    c->unreadable = !can_read(c, object, 1);
    unsigned char *end = c->unreadable ? out
                                       : run_on(c, step, object, (unsigned)step->operand,
                                                paramlog_put_count_(out, 1));
    if (c->unreadable) {
        c->unreadable = false;
        return paramlog_put_address_(out, PLG_TAG_UNREADABLE, object);
    }
    return end;
}

static APART unsigned char *copy_list(struct plg_capture *c, const struct plg_step *step,
                                      const unsigned char *base, unsigned char *out)
{
    const unsigned char *items = items_of(step, base);
    const int64_t count = count_of(step, base);
    const int64_t most = step->extent - 1 < PLG_ITEMS_MAX ? step->extent : PLG_ITEMS_MAX;
    const size_t kept = (size_t)(count < 0 ? 0 : count < most ? count : most);
    if (!items) {
        return count == 0 ? paramlog_put_count_(out, 0) : paramlog_put_null_(out);
    }
    if (step->op == PLG_EACH && step->indirect && kept && c->pointers >= PLG_POINTERS_MAX) {
        return paramlog_put_address_(out, PLG_TAG_UNFOLLOWED, items);
    }
    if (!can_read(c, items, kept * step->size)) {
        return paramlog_put_address_(out, PLG_TAG_UNREADABLE, items);
    }
    if (step->op != PLG_EACH && !has_room(c, out, kept * step->size)) {
        return end_record(c, out);
    }
    out = (int64_t)kept == count ? paramlog_put_count_(out, kept)
                                 : paramlog_put_part_(out, kept, count);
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
static IN_THE_LOOP unsigned char *run_guard(const struct plg_step **step, const unsigned char *tag,
                                            unsigned char *out)
{
    const struct plg_step *guard = *step;
    const bool holds = guard->extent ? any_field_is_set(guard, tag) : guard_holds(guard, tag);
    *step += holds ? guard->extent : guard->target;
    return paramlog_put_presence_(out, holds);
}

static APART unsigned char *copy_bits(const struct plg_step *step, const unsigned char *from,
                                      unsigned char *out)
{
    const uint64_t bits = load_bits(step, from);
    return paramlog_put_bytes_(out, &bits, step->extent);
}

static APART unsigned char *run_host_code(struct plg_capture *c, const struct plg_step *step,
                                          const unsigned char *from, unsigned char *out)
{
    return !PLG_SMALL && !c->scratch ? end_record(c, out)
           : step->op == PLG_PRINT   ? run_printer(c, step, from, out)
           : step->size              ? run_view(c, step, from, out)
                                     : run_lender((struct borrowing){c, step, out}, from);
}

/* How many bytes a step reads at its offset. Lists and text check their own items. Where the size
 * of the object of a view or a printer is not known, only its first byte counts. */
static size_t bytes_read_by(const struct plg_step *step)
{
    switch (step->op) {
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

/* `checks` is a constant, so that trusted pointers cost no tests. */
static IN_THE_LOOP unsigned char *run_steps(struct plg_capture *c, const struct plg_step *step,
                                            const void *const *values, unsigned char *out,
                                            bool checks)
{
    for (;; step++) {
#if !PLG_SMALL
        if (!checks && step->shortcut) {
            out = plg_take_shortcuts(&step, values, out, c->end, c->site, c->pointers);
        }
#endif
        const enum plg_op op = step->op;
        if (op == PLG_END) {
            return out;
        }
        const unsigned char *base = values[step->value], *from = base + step->offset;
        if (checks && has_room(c, out, 0) && !can_run(c, step, (uintptr_t)base)) {
            c->unreadable = true;
            return out;
        }
        if (op == PLG_COPY) {
            if (__builtin_expect(!has_room(c, out, step->size), 0)) {
                return end_record(c, out);
            }
            out = copy_run(out, from, step->size);
        } else if (__builtin_expect(!has_room(c, out, 0), 0)) {
            return end_record(c, out);
        } else if (op == PLG_IF_NONZERO || op == PLG_IF_EQUAL) {
            out = run_guard(&step, from, out);
        } else if (PLG_SMALL || op != PLG_PACK) {
            out = op == PLG_COPY_TEXT                     ? copy_text(c, step, base, out)
                  : op == PLG_FOLLOW                      ? follow(c, step, base, out)
                  : op == PLG_COPY_LIST || op == PLG_EACH ? copy_list(c, step, base, out)
                  : op == PLG_COPY_BITS                   ? copy_bits(step, from, out)
                                                          : run_host_code(c, step, from, out);
        }
    }
}

static APART unsigned char *run_checked_steps(struct plg_capture *c, const struct plg_step *step,
                                              const void *const *values, unsigned char *out)
{
    return run_steps(c, step, values, out, true);
}

unsigned char *plg_capture(struct plg_capture *c, const struct plg_step *step,
                           const void *const *values, unsigned char *out)
{
    return checks_pointers(c) ? run_checked_steps(c, step, values, out)
                              : run_steps(c, step, values, out, false);
}
