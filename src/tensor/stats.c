/* The statistics of a tensor, in one pass. */
#include "tensor/stats.h"

#include "tensor/number.h"
#include "tensor/xxh3.h"

#include <stdint.h>

/* The mean and the standard deviation of many numbers, from the sums of their parts. */

/* Doubles whose squares would leave the range are scaled by a power of PLG_SCALE_UNIT. */
#define PLG_SCALE_UNIT 0x1p600

/* Sums about a shift near the numbers keep their precision when the mean dwarfs the spread. */
struct partial_sums {
    int64_t count;
    int scale; /* -1, 0 or 1: the members below are in units of PLG_SCALE_UNIT to this power */
    double shift;
    double sum;    /* of each number less `shift` */
    double spread; /* the sum of squared distances from the part's mean */
};

/* Starts as all zeros. */
struct moments {
    struct partial_sums all;
    double total, total_error; /* the plain sum, which an outlying shift does not blur */
};

static double in_units(double value, int from, int to)
{
    const double factor = from < to ? 1 / PLG_SCALE_UNIT : PLG_SCALE_UNIT;
    for (int steps = from < to ? to - from : from - to; steps > 0; steps--) {
        value = plg_opaque_copy(value * factor);
    }
    return value;
}

static inline struct partial_sums at_scale(struct partial_sums part, int scale)
{
    part.shift = in_units(part.shift, part.scale, scale);
    part.sum = in_units(part.sum, part.scale, scale);
    part.spread = in_units(part.spread, 2 * part.scale, 2 * scale);
    part.scale = scale;
    return part;
}

/* Knuth's two-sum: keeps what the addition rounds away. */
static void add_to_total(struct moments *m, double term)
{
    const double sum = plg_opaque_copy(m->total + term);
    const double of_term = plg_opaque_copy(sum - m->total),
                 of_total = plg_opaque_copy(sum - of_term);
    m->total_error +=
        plg_opaque_copy(plg_opaque_copy(m->total - of_total) + plg_opaque_copy(term - of_term));
    m->total = sum;
}

#if PLG_SMALL
#define INLINED_IF_THERE_IS_ROOM
#else
#define INLINED_IF_THERE_IS_ROOM inline __attribute__((always_inline))
#endif

/* Spreads combine by the formula of Chan, Golub and LeVeque. A call would pass `part` through
 * memory, which takes as long as all the rest of a digest. */
static INLINED_IF_THERE_IS_ROOM void add_to_moments(struct moments *m, struct partial_sums part)
{
    struct partial_sums *all = &m->all;
    if (!all->count) {
        *all = part;
    } else {
        if (part.scale > all->scale) {
            m->total = in_units(m->total, all->scale, part.scale);
            m->total_error = in_units(m->total_error, all->scale, part.scale);
            *all = at_scale(*all, part.scale);
        } else if (part.scale < all->scale) {
            part = at_scale(part, all->scale);
        }
        const double before = (double)all->count, added = (double)part.count;
        const double moved = plg_opaque_copy(part.shift - all->shift);
        const double gap = moved + part.sum / added - all->sum / before;
        all->spread += part.spread + gap * gap * (before * added / (before + added));
        all->sum += moved * added + part.sum;
        all->count += part.count;
    }
    add_to_total(m, plg_opaque_copy(part.shift * (double)part.count));
    add_to_total(m, part.sum);
}

/* Digit by digit and correctly rounded, as the library has no libm. Subnormals count as 0. */
static double square_root(double value)
{
    const uint64_t bits = plg_bits_of(value), one = (uint64_t)1 << 52;
    if (bits < one || bits >= PLG_F64_INFINITY) {
        return 0;
    }
    const uint64_t exponent = (bits >> 52) + 1023;
    uint64_t rest = (bits % one + one) << (exponent % 2 + 1), root = 0;
    for (uint64_t bit = one << 1; bit; bit >>= 1, rest <<= 1) {
        if (2 * root + bit <= rest) {
            rest -= 2 * root + bit;
            root += bit;
        }
    }
    return (union plg_number){.u64 = (exponent / 2 - 1) * one + (root + 1) / 2}.f64;
}

/* These need a count above 0. The deviation is the population's. */
static double mean_of(const struct moments *m)
{
    const double sum = plg_opaque_copy(m->total + m->total_error);
    return in_units(plg_opaque_copy(sum / (double)m->all.count), m->all.scale, 0);
}

static double deviation_of(const struct moments *m)
{
    return in_units(square_root(m->all.spread / (double)m->all.count), m->all.scale, 0);
}

/* The pass over the elements. */

/* The least that is hashed at once is a byte for each float that fits a chunk. */
_Static_assert(PLG_CHUNK_BYTES / 4 % PLG_XXH3_BLOCK == 0, "a chunk is whole blocks of the hash");

struct tally {
    struct plg_stats *stats;
    struct plg_reader *reader;
    struct moments moments;
    int64_t position; /* of the chunk at hand */
    struct plg_prefetch_hint ahead;
};

static void count_non_finite(struct tally *t, size_t nans, size_t infinities, size_t first_nan)
{
    if (nans && !t->stats->nan) {
        t->stats->first_nan = t->position + (int64_t)first_nan;
    }
    t->stats->nan += (int64_t)nans;
    t->stats->inf += (int64_t)infinities;
}

/* Counts NaNs and infinities, moves the other values to the reader's buffer, and says how many. */
static size_t keep_finite_f64(struct tally *t, const plg_u64 *values, size_t count)
{
    plg_u64 *out = (plg_u64 *)t->reader->values;
    size_t kept = 0, nans = 0, first_nan = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = values[i], magnitude = bits & ~PLG_F64_SIGN;
        out[kept] = bits;
        kept += magnitude < PLG_F64_INFINITY;
        nans += magnitude > PLG_F64_INFINITY;
        first_nan += !nans;
    }
    count_non_finite(t, nans, count - kept - nans, first_nan);
    return kept;
}

/* The same, but each value keeps its place, and so its lane in the sums, as it does on a GPU. The
 * first finite one fills the gaps. It becomes the shift, so there it adds nothing. */
static size_t keep_finite_f32(struct tally *t, const plg_u32 *values, size_t count)
{
    plg_u32 *out = (plg_u32 *)t->reader->values;
    size_t first = 0, kept = 0, nans = 0, first_nan = 0;
    while (first + 1 < count && (values[first] & 0x7fffffff) >= PLG_F32_INFINITY) {
        first++;
    }
    const uint32_t filler = values[first];
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = values[i], magnitude = bits & 0x7fffffff;
        out[i] = magnitude < PLG_F32_INFINITY ? bits : filler;
        kept += magnitude < PLG_F32_INFINITY;
        nans += magnitude > PLG_F32_INFINITY;
        first_nan += !nans;
    }
    count_non_finite(t, nans, count - kept - nans, first_nan);
    return kept;
}

static struct partial_sums part_of(size_t count, double shift, double sum, double squares)
{
    return (struct partial_sums){(int64_t)count, 0, shift, sum,
                                 squares - sum * sum / (double)count};
}

static struct plg_sums add_up_f32(const struct tally *t, const plg_f32 *values, size_t count)
{
    const struct plg_vector_loops *vector = t->reader->vector;
    struct plg_sums s = {.shift = (double)values[0], .min = values[0], .max = values[0]};
    for (size_t i = vector ? vector->add_up(&s, values, count, t->ahead) : 0; i < count; i++) {
        const double x = (double)values[i] - s.shift;
        s.sum += x;
        s.squares += x * x;
        s.min = values[i] < s.min ? values[i] : s.min;
        s.max = values[i] > s.max ? values[i] : s.max;
        s.zeros += ((const plg_u32 *)values)[i] << 1 == 0;
    }
    return s;
}

/* Comes before the chunk's part is added. */
static void note_f32_range(struct tally *t, float min, float max)
{
    struct plg_stats *stats = t->stats;
    const bool first = !t->moments.all.count;
    stats->min.f32 = first || min < stats->min.f32 ? min : stats->min.f32;
    stats->max.f32 = first || max > stats->max.f32 ? max : stats->max.f32;
}

/* Not inlined, so that sums are rounded by the same instructions whoever has made them. */
static __attribute__((noinline)) void add_f32_sums(struct tally *t, const struct plg_sums *s,
                                                   size_t finite)
{
    if (finite) {
        note_f32_range(t, s->min, s->max);
        t->stats->zero += (int64_t)s->zeros;
        add_to_moments(&t->moments, part_of(finite, s->shift, s->sum, s->squares));
    }
}

/* Most chunks are all finite, so the sums come first and tell whether to look. */
static void tally_f32(struct tally *t, const plg_f32 *values, size_t count)
{
    struct plg_sums s = add_up_f32(t, values, count);
    size_t finite = count;
    if (!plg_is_finite(s.sum)) {
        finite = keep_finite_f32(t, (const plg_u32 *)values, count);
        s = add_up_f32(t, (const plg_f32 *)t->reader->values, count);
        s.zeros -= plg_bits_of(s.shift) << 1 ? 0 : count - finite;
    }
    add_f32_sums(t, &s, finite);
}

_Static_assert(PLG_SMALL || PLG_CHUNK_BYTES / 4 == PARAMLOG_DIGEST_ELEMENTS_,
               "a digest stands for a chunk");

/* Takes all the chunks that the reader's device digests. */
static void tally_digests(struct tally *t, struct plg_xxh3 *hash)
{
    struct plg_digester *digester = t->reader->digester;
    const size_t code_size = t->reader->code_size;
    const unsigned char *next;
    for (size_t count; (count = digester->next(digester, &next)) > 0;) {
        for (; count; count--, next += plg_digest_size(code_size)) {
            struct paramlog_digest_ d;
            memcpy(&d, next, sizeof d);
            plg_add_xxh3_sums(hash, next + sizeof d,
                              PARAMLOG_DIGEST_ELEMENTS_ * code_size / PLG_XXH3_BLOCK);
            count_non_finite(t, (size_t)d.nans, (size_t)d.infinities, (size_t)d.first_nan);
            add_f32_sums(
                t, &(struct plg_sums){d.shift, d.sum, d.squares, d.min, d.max, (size_t)d.zeros},
                (size_t)(PARAMLOG_DIGEST_ELEMENTS_ - d.nans - d.infinities));
            t->position += PARAMLOG_DIGEST_ELEMENTS_;
        }
    }
}

static float scale_of(const paramlog_quantization_info *q)
{
    return q->scale_count ? q->scale[0] : 1;
}

static int32_t offset_of(const paramlog_quantization_info *q)
{
    return q->offset_count ? q->offset[0] : 0;
}

/* Integers of a byte are summed as they are, exactly, and scaled at the end. That takes a scale
 * that makes no value infinite or zero, and an offset that leaves each exact in a float. */
static bool sums_bytes(const struct plg_reader *r)
{
    const paramlog_quantization_info *q = &r->tensor->info.quantization;
    const uint64_t scale = plg_bits_of((double)scale_of(q));
    return r->code_size == 1 && !plg_is_float(r->type) && r->channels == 1 &&
           scale >= plg_bits_of(0x1p-100) && scale <= plg_bits_of(0x1p100) &&
           offset_of(q) > -(1 << 16) && offset_of(q) < 1 << 16;
}

static void tally_bytes(struct tally *t, const uint8_t *codes, size_t count)
{
    const struct plg_reader *r = t->reader;
    const paramlog_quantization_info *q = &r->tensor->info.quantization;
    const uint8_t flip = r->type->encoding == PLG_CODE_SIGNED ? 0x80 : 0;
    const int32_t zero = offset_of(q) + flip;
    struct plg_byte_sums s = {.flip = flip, .sought = (uint8_t)zero, .min = UINT8_MAX};
    for (size_t i = r->vector ? r->vector->add_up_bytes(&s, codes, count) : 0; i < count; i++) {
        const uint8_t code = codes[i] ^ flip;
        s.sum += code;
        s.squares += (uint32_t)code * code;
        s.min = code < s.min ? code : s.min;
        s.max = code > s.max ? code : s.max;
        s.found += code == s.sought;
    }
    note_f32_range(t, (float)(s.min - zero) * scale_of(q), (float)(s.max - zero) * scale_of(q));
    t->stats->zero += zero == s.sought ? s.found : 0;
    const int64_t n = (int64_t)count, sum = s.sum;
    add_to_moments(&t->moments, (struct partial_sums){
                                    .count = n,
                                    .sum = (double)(sum - n * zero),
                                    .spread = (double)(n * s.squares - sum * sum) / (double)n});
}

static void tally_f64(struct tally *t, const void *given, size_t count)
{
    count = keep_finite_f64(t, given, count);
    if (!count) {
        return;
    }
    const union plg_number *values = t->reader->values;
    struct plg_stats *stats = t->stats;
    double min = values[0].f64, max = min;
    int64_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        min = values[i].f64 < min ? values[i].f64 : min;
        max = values[i].f64 > max ? values[i].f64 : max;
        zeros += values[i].u64 << 1 == 0;
    }
    const bool first = !t->moments.all.count;
    stats->min.f64 = first || min < stats->min.f64 ? min : stats->min.f64;
    stats->max.f64 = first || max > stats->max.f64 ? max : stats->max.f64;
    stats->zero += zeros;

    const double largest = max > -min ? max : -min;
    const int scale = largest > 0x1p400 ? 1 : largest < 0x1p-400 ? -1 : 0;
    const double factor = plg_opaque_copy(scale > 0 ? 1 / PLG_SCALE_UNIT
                                          : scale   ? PLG_SCALE_UNIT
                                                    : 1);
    const double shift = plg_opaque_copy(values[0].f64 * factor);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double x = values[i].f64 * factor - shift;
        sum += x;
        squares += x * x;
    }
    struct partial_sums part = part_of(count, shift, sum, squares);
    part.scale = scale;
    add_to_moments(&t->moments, part);
}

/* With the sign bit flipped, signed numbers have the order and the distances of unsigned ones. */
static void tally_integers(struct tally *t, const plg_u64 *values, size_t count)
{
    struct plg_stats *stats = t->stats;
    const uint64_t flip = t->reader->domain == PLG_AS_S64 ? PLG_F64_SIGN : 0;
    const uint64_t base = values[0] ^ flip;
    uint64_t min = t->position ? stats->min.u64 ^ flip : base;
    uint64_t max = t->position ? stats->max.u64 ^ flip : base;
    int64_t zeros = 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t value = values[i] ^ flip;
        const double x = value >= base ? (double)(value - base) : -(double)(base - value);
        sum += x;
        squares += x * x;
        min = value < min ? value : min;
        max = value > max ? value : max;
        zeros += value == flip;
    }
    stats->min.u64 = min ^ flip;
    stats->max.u64 = max ^ flip;
    stats->zero += zeros;

    /* Without its low 11 bits, any integer is a double. */
    const uint64_t low = values[0] % 2048, high = values[0] - low;
    struct partial_sums part =
        part_of(count, flip ? (double)(int64_t)high : (double)high, sum, squares);
    part.sum += (double)(low * count);
    add_to_moments(&t->moments, part);
}

static double as_double(union plg_number number, enum plg_domain domain)
{
    return domain == PLG_AS_F32   ? (double)number.f32
           : domain == PLG_AS_F64 ? number.f64
           : domain == PLG_AS_S64 ? (double)number.s64
                                  : (double)number.u64;
}

/* Which of 0 and -0 a comparison keeps depends on the processor. */
static void drop_sign_of_zero(union plg_number *number, enum plg_domain domain)
{
    if (domain <= PLG_AS_F64 && plg_bits_of(as_double(*number, domain)) << 1 == 0) {
        number->u64 = 0;
    }
}

static void finish_moments(struct plg_stats *stats, const struct moments *moments,
                           enum plg_domain domain, double scale)
{
    drop_sign_of_zero(&stats->min, domain);
    drop_sign_of_zero(&stats->max, domain);
    const double min = as_double(stats->min, domain), max = as_double(stats->max, domain);
    const double mean = mean_of(moments) * scale;
    stats->mean = mean < min ? min : mean > max ? max : mean;
    stats->deviation = deviation_of(moments) * scale;
}

static void tally_values(struct tally *t, const void *codes, size_t count)
{
    struct plg_reader *r = t->reader;
    const void *values = plg_decode(r, codes, t->position, count);
    if (r->domain == PLG_AS_F32) {
        t->ahead =
            (struct plg_prefetch_hint){(uintptr_t)codes + count * r->code_size, r->code_size};
        tally_f32(t, values, count);
    } else if (r->domain == PLG_AS_F64) {
        tally_f64(t, values, count);
    } else {
        tally_integers(t, values, count);
    }
}

void plg_take_stats(struct plg_stats *stats, struct plg_reader *reader)
{
    const bool as_bytes = sums_bytes(reader);
    const int64_t chunk = PLG_CHUNK_BYTES / (as_bytes ? 1 : reader->domain == PLG_AS_F32 ? 4 : 8);
    struct tally t = {.stats = stats, .reader = reader};
    struct plg_xxh3 hash;
    memset(stats, 0, sizeof *stats);
    plg_start_xxh3(&hash, reader->vector);
    if (!reader->geometry.count) {
        stats->hash = plg_finish_xxh3(&hash, "", 0);
    }
    const unsigned char *rest = NULL;
    if (!PLG_SMALL && reader->digester) {
        tally_digests(&t, &hash);
        rest = reader->digester->rest;
    }
    for (; t.position < reader->geometry.count && !reader->error; t.position += chunk) {
        const size_t count = plg_chunk_at(reader, t.position, chunk);
        const void *codes = rest ? rest : plg_read_codes(reader, t.position, count);
        rest = rest ? rest + count * reader->code_size : NULL;
        if (t.position + chunk < reader->geometry.count) {
            plg_add_xxh3(&hash, codes, count * reader->code_size);
        } else {
            stats->hash = plg_finish_xxh3(&hash, codes, count * reader->code_size);
        }
        if (as_bytes) {
            tally_bytes(&t, codes, count);
        } else {
            tally_values(&t, codes, count);
        }
    }
    stats->finite = t.moments.all.count;
    if (stats->finite) {
        finish_moments(stats, &t.moments, reader->domain,
                       as_bytes ? (double)scale_of(&reader->tensor->info.quantization) : 1);
    }
}
