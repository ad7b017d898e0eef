/* Uses every macro of paramlog.h on every sort of argument. warnings.sh compiles it. */
#include <syslog.h>

/* Names that programs take for themselves. */
#define ADDRESS 1
#define ARRAY 1
#define COUNT 1
#define DEBUG 1
#define ENTER 1
#define EQUAL 1
#define ERROR 1
#define EXIT 1
#define INFO 1
#define LIST 1
#define NONZERO 1
#define ONE 1
#define SHAPE 1
#define TO_STRING 1
#define always_inline 1
#define cleanup 1
#define likely(x) (x)
#define max(a, b) 1
#define min(a, b) 1
#define unused 1
extern int i, n, s, x, count, key, level, line, result, scope, site, type, value;

#include "support/described.h"

#include <paramlog/values.h>

typedef float lanes __attribute__((vector_size(16)));
struct plain {
    int field : 3;
};
void nothing(void);
_Noreturn void stop(void);
float scale(float factor, size_t length, const void *data, uint8_t mask);
struct plain pass(struct plain plain, struct arena arena);
struct arena make_arena(void);
const struct layer *find(const char *name, enum pool kind);
int report(const char *format, ...) __attribute__((format(printf, 1, 2)));

void arguments(bool b, char c, unsigned u, float f, double d, long double l, float _Complex z,
               const char *restrict text, void *raw, const volatile int *port, struct hidden *h,
               void (*hook)(void), lanes v, struct plain p, union word w, enum pool kind,
               const struct layer *layer, struct model *model, const float rows[][2]);
void arguments(bool b, char c, unsigned u, float f, double d, long double l, float _Complex z,
               const char *restrict text, void *raw, const volatile int *port, struct hidden *h,
               void (*hook)(void), lanes v, struct plain p, union word w, enum pool kind,
               const struct layer *layer, struct model *model, const float rows[][2])
{
    static _Atomic int counter;
    const int only_logged[2] = {1, 2};
    PARAMLOG(b, c, u, f, d, l, z, text, raw, port, *port, h, hook, v, p, p.field, w, kind, layer,
             *model, rows, counter, only_logged, nothing, stop, NULL, "literal", i++, n = 1,
             LOG_INFO);
    PARAMLOG(PARAMLOG_ARRAY(rows, u), PARAMLOG_SHAPE(only_logged, 2), PARAMLOG_ADDRESS(text),
             PARAMLOG_TEXT(text), PARAMLOG_NAMED("key", PARAMLOG_ARRAY(port, sizeof v)));
    PARAMLOG(PARAMLOG_HEX(b), PARAMLOG_HEX(c), PARAMLOG_HEX(*port), PARAMLOG_HEX(p.field),
             PARAMLOG_HEX(kind), PARAMLOG_HEX(counter), PARAMLOG_HEX(only_logged),
             PARAMLOG_HEX(PARAMLOG_ARRAY(text, u)));
}

int lines(float f, paramlog_level chosen, paramlog_callback *sink);
int lines(float f, paramlog_level chosen, paramlog_callback *sink)
{
    PARAMLOG_ENTRY();
    PARAMLOG_ENTRY(f, scope);
    PARAMLOG_SCOPE();
    PARAMLOG_SCOPE(f, scope);
    char text[32];
    PARAMLOG();
    PARAMLOG(count, key, level, line, result, site, type, value);
    PARAMLOG_AT(PARAMLOG_DEBUG);
    PARAMLOG_AT(chosen, f);
    PARAMLOG_MSG(PARAMLOG_WARN, "text");
    PARAMLOG_MSG(chosen, "text", f);
    PARAMLOG_PRINTF(PARAMLOG_ERROR, "text");
    PARAMLOG_PRINTF(chosen, "%d", x);
    PARAMLOG_ONCE(PARAMLOG_INFO);
    PARAMLOG_ONCE(chosen, f);
    PARAMLOG_EVERY(PARAMLOG_INFO, 10);
    PARAMLOG_EVERY(chosen, n, f);
    PARAMLOG_EVERY_MS(PARAMLOG_INFO, 10);
    PARAMLOG_EVERY_MS(chosen, n, f);
    PARAMLOG_IF_NEW(PARAMLOG_TRACE);
    PARAMLOG_IF_NEW(chosen, f);
    paramlog_to_string(text, sizeof text, f);
    paramlog_set("level", "info");
    paramlog_set_default("level", "info");
    paramlog_set_callback(sink, text);
    paramlog_flush();
    return paramlog_set("level", text) + paramlog_to_string(NULL, 0, s);
}

float calls(float f, struct plain p, float (*pointer)(float));
float calls(float f, struct plain p, float (*pointer)(float))
{
    const float pair[2] = {1, 2};
    PARAMLOG_CALL(nothing);
    PARAMLOG_CALL(pointer, f);
    PARAMLOG_CALL(report, "%d", p.field);
    PARAMLOG_CALL(scale, 0.5, 3, 0, 0xff);
    p = PARAMLOG_CALL(pass, p, make_arena());
    PARAMLOG(PARAMLOG_CALL(find, "name", POOL_AVG), p);
    return PARAMLOG_CALL(scale, PARAMLOG_CALL(pointer, f), 2, PARAMLOG_ARRAY(pair, 2),
                         PARAMLOG_HEX(1));
}

int produce(float *y, int *info, struct layer *layer, char *text);
int outputs(float *y, const double rows[][2], size_t length, enum pool *kind, struct layer *layer,
            short *found);
int outputs(float *y, const double rows[][2], size_t length, enum pool *kind, struct layer *layer,
            short *found)
{
    int info, pair[2];
    char text[8];
    PARAMLOG_SCOPE(PARAMLOG_OUT(info), n, PARAMLOG_OUT(pair), PARAMLOG_OUT(kind),
                   PARAMLOG_OUT(layer), PARAMLOG_OUT(PARAMLOG_ARRAY(y, found)),
                   PARAMLOG_OUT(PARAMLOG_SHAPE(pair, length)), PARAMLOG_OUT(PARAMLOG_TEXT(text)),
                   PARAMLOG_OUT(PARAMLOG_TENSOR(y, length, n)));
    PARAMLOG(PARAMLOG_TENSOR(rows, length, 2), PARAMLOG_NAMED("one", PARAMLOG_TENSOR(y, 1)));
    PARAMLOG_STATS(PARAMLOG_TENSOR(y, n));
    return PARAMLOG_CALL(produce, PARAMLOG_OUT(PARAMLOG_TENSOR(y, 2)), PARAMLOG_OUT(&info),
                         PARAMLOG_OUT(layer), PARAMLOG_OUT(text)) +
           PARAMLOG_CALL(produce, PARAMLOG_TENSOR(y, 2), pair, NULL, text);
}

#pragma GCC diagnostic ignored "-Wvla"
void matrices(int rows, float matrix[rows][rows], float cube[rows][rows][rows]);
void matrices(int rows, float matrix[rows][rows], float cube[rows][rows][rows])
{
    float *restrict first = *matrix;
    PARAMLOG(&first, matrix, *matrix, cube, *cube, PARAMLOG_ARRAY(&matrix[0][0], rows * rows));
}
