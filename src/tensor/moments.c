#include "tensor/moments.h"

#include "tensor/number.h"

static double in_units(double value, int from, int to)
{
    for (; from < to; from++) {
        value = plg_settled(value / PLG_SCALE_UNIT);
    }
    for (; from > to; from--) {
        value = plg_settled(value * PLG_SCALE_UNIT);
    }
    return value;
}

static void raise_scale(struct plg_part *part, int scale)
{
    part->shift = in_units(part->shift, part->scale, scale);
    part->sum = in_units(part->sum, part->scale, scale);
    part->spread = in_units(part->spread, 2 * part->scale, 2 * scale);
    part->scale = scale;
}

/* Knuth's two-sum: keeps what the addition rounds away. */
static void add_to_total(struct plg_moments *m, double term)
{
    const double sum = plg_settled(m->total + term);
    const double of_term = plg_settled(sum - m->total), of_total = plg_settled(sum - of_term);
    m->total_error += plg_settled(plg_settled(m->total - of_total) + plg_settled(term - of_term));
    m->total = sum;
}

/* Spreads combine by the formula of Chan, Golub and LeVeque. */
void plg_add_part(struct plg_moments *m, struct plg_part part)
{
    struct plg_part *all = &m->all;
    if (!all->count) {
        *all = part;
    } else {
        const int scale = part.scale > all->scale ? part.scale : all->scale;
        m->total = in_units(m->total, all->scale, scale);
        m->total_error = in_units(m->total_error, all->scale, scale);
        raise_scale(all, scale);
        raise_scale(&part, scale);
        const double before = (double)all->count, added = (double)part.count;
        const double moved = plg_settled(part.shift - all->shift);
        const double gap = moved + part.sum / added - all->sum / before;
        all->spread += part.spread + gap * gap * (before * added / (before + added));
        all->sum += moved * added + part.sum;
        all->count += part.count;
    }
    add_to_total(m, plg_settled(part.shift * (double)part.count));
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

double plg_mean(const struct plg_moments *m)
{
    const double sum = plg_settled(m->total + m->total_error);
    return in_units(plg_settled(sum / (double)m->all.count), m->all.scale, 0);
}

double plg_deviation(const struct plg_moments *m)
{
    return in_units(square_root(m->all.spread / (double)m->all.count), m->all.scale, 0);
}
