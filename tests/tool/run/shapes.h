/* The header of a small library with one of everything. */
#include <stdarg.h>
#include <stddef.h>

typedef enum { POOL_MAX, POOL_AVG } pool_kind;
struct size {
    int width, height;
};
struct pool {
    pool_kind kind;
    struct size window;
    const char *name;
    const struct size *padding;
    char *scratch;
};
struct large {
    double values[5];
};
typedef struct handle *handle;

int pool_area(const struct pool *pool, pool_kind kind, const char *label);
struct large pool_scale(struct large by_value, float factor, long double offset);
char *pool_describe(char *buffer, size_t size, struct pool *filled);
const char *pool_name(handle, int);
double pool_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, double p, double q,
                 double r, double s, double t, double u, double v, double w, double x);
int pool_sum(size_t n, const int items[static n], int (*each)(int), const int table[n][n]);
int pool_format(const char *format, va_list rest);
void pool_nothing(void);
int pool_twice(int depth);
int pool_tail(int n);
int pool_errno(int set);
int pool_renamed(int n) __asm__("pool_renamed_v2");
int pool_absent(void);

int pool_printf(const char *format, ...);
int pool_scanf(const char *format, ...);
static inline int pool_inline(int n)
{
    return n;
}
#ifdef POOL_EXTRA
int pool_extra(int n);
#endif
