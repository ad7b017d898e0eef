/* The library of shapes.h. */
#include "shapes.h"

#include <errno.h>

int pool_area(const struct pool *pool, pool_kind kind, const char *label)
{
    return kind == POOL_AVG && label ? pool->window.width * pool->window.height : -1;
}

struct large pool_scale(struct large by_value, float factor, long double offset)
{
    by_value.values[4] = by_value.values[4] * factor + (double)offset;
    return by_value;
}

char *pool_describe(char *buffer, size_t size, struct pool *filled)
{
    filled->kind = POOL_MAX;
    return buffer + size;
}

const char *pool_name(handle pool, int number)
{
    return pool || number ? "a name" : NULL;
}

double pool_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, double p, double q,
                 double r, double s, double t, double u, double v, double w, double x)
{
    const double all[] = {a, b, c, d, e, f, g, h, i, p, q, r, s, t, u, v, w, x};
    double sum = 0;
    for (int at = 0; at < 18; at++) {
        sum += all[at] * (at + 1);
    }
    return sum;
}

int pool_sum(size_t n, const int items[static n], int (*each)(int), const int table[n][n])
{
    return each(items[n - 1]) + table[n - 1][n - 1];
}

int pool_format(const char *format, va_list rest)
{
    return *format + va_arg(rest, int);
}

int pool_printf(const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    const int result = pool_format(format, rest);
    va_end(rest);
    return result;
}

void pool_nothing(void) {}

int pool_twice(int depth)
{
    return 2 * pool_renamed(depth);
}

int pool_tail(int n)
{
    return pool_renamed(n);
}

int pool_errno(int set)
{
    const int found = errno;
    errno = set;
    return found;
}

int pool_renamed(int n)
{
    return n + 1;
}
