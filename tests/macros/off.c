/* Uses every public macro. off.sh makes a twin of this file without the blocks marked "logging",
 * and with each wrapped call unwrapped. The program's status says whether it computed rightly. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum pool_kind { POOL_MAX, POOL_SUM };

enum access { READ = 1, WRITE = 2 };

struct pool {
    enum pool_kind kind;
    unsigned flags : 3;
    int count;
    const int *values;
    char name[8];
    union {
        int limit;
        float scale;
    } by_kind;
};

struct handle {
    const struct pool *pool;
};

struct version {
    int major, minor;
};

/* logging { */
#include <paramlog.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>

#define PARAMLOG_ENUM enum pool_kind, POOL_MAX, POOL_SUM
#include <paramlog/describe.h>

#define PARAMLOG_FLAGS enum access, READ, WRITE
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    struct pool, kind, PARAMLOG_ARRAY(values, count), PARAMLOG_OPTIONAL(name),                     \
        PARAMLOG_HEX(flags), PARAMLOG_WHEN(kind, POOL_MAX, by_kind.limit)
#include <paramlog/describe.h>

static inline struct pool view_handle(const struct handle *handle)
{
    return *handle->pool;
}
#define PARAMLOG_VIEW struct handle, struct pool, view_handle
#include <paramlog/describe.h>

static inline int print_version(char *buffer, size_t size, const struct version *version)
{
    return snprintf(buffer, size, "v%d.%d", version->major, version->minor);
}
#define PARAMLOG_PRINTER struct version, print_version
#include <paramlog/describe.h>

static inline void receive(void *user, paramlog_level level, const char *line, size_t length)
{
    fprintf(user, "%d %.*s\n", (int)level, (int)length, line);
}
/* } */

static int evaluations;

static int next(void)
{
    return ++evaluations;
}

static int add(int a, int b)
{
    return a + b;
}

static void store(int *place, int value)
{
    *place = value;
}

static int reduce(const struct pool *pool, struct version only_logged)
{
    /* logging { */
    PARAMLOG_ENTRY(pool, only_logged, next());
    PARAMLOG_SCOPE(pool, only_logged, next());
    PARAMLOG_SCOPE(PARAMLOG_OUT(PARAMLOG_NAMED("text", "text")));
    PARAMLOG_SCOPE();
    /* } */
    int result = 0;
    for (int i = 0; i < pool->count; i++) {
        /* logging { */
        PARAMLOG_ONCE(PARAMLOG_WARN, i, next());
        PARAMLOG_EVERY(PARAMLOG_INFO, 2, i, next());
        PARAMLOG_EVERY_MS(PARAMLOG_INFO, next(), i, next());
        PARAMLOG_IF_NEW(PARAMLOG_DEBUG, pool->values[i], next());
        /* } */
        result = PARAMLOG_CALL(add, result, pool->values[i]);
    }
    return result;
}

/* An object whose address is taken needs stack, unless it goes with the call. */
int log_literals(int count);
int log_literals(int count)
{
    /* logging { */
    PARAMLOG_SCOPE(&(paramlog_tensor){.name = "x"});
    PARAMLOG(&(paramlog_tensor){.name = "x"}, PARAMLOG_ARRAY(((int[64]){1, 2}), count));
    PARAMLOG_EVERY(PARAMLOG_INFO, 2, &(paramlog_tensor){.name = "x"});
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s", (char[64]){"x"});
    PARAMLOG_STATS(&(paramlog_tensor){.name = "x"});
    paramlog_set("level", (char[64]){"info"});
    /* } */
    return add(count, 1);
}

int main(void)
{
    const int values[] = {1, 2, 3};
    const struct pool pool = {.kind = POOL_SUM, .count = 3, .values = values, .name = "sum"};
    const struct handle only_logged = {&pool};
    int sum = 0;
    /* logging { */
    paramlog_set("level", "trace");
    paramlog_set_default("format", next() ? "json" : "logfmt");
    paramlog_set_callback(receive, stdout);
    PARAMLOG();
    PARAMLOG(pool, &pool, only_logged, pool.kind, pool.flags, pool.name, "text", 1.5F, true, NULL);
    PARAMLOG(next(), sum++, strlen(pool.name), (struct version){.minor = 2});
    PARAMLOG(PARAMLOG_ARRAY(values, next()), PARAMLOG_SHAPE(values, 3), PARAMLOG_ADDRESS(&pool),
             PARAMLOG_TEXT(values), PARAMLOG_NAMED("key", next()));
    PARAMLOG(sizeof(paramlog_tensor), (const paramlog_lstm_params *)NULL, PARAMLOG_NHWC);
    PARAMLOG((enum access)next(), PARAMLOG_HEX(next()), PARAMLOG_HEX(PARAMLOG_ARRAY(pool.name, 2)));
    PARAMLOG_AT(PARAMLOG_TRACE);
    PARAMLOG_AT(next() ? PARAMLOG_ERROR : PARAMLOG_WARN, sum);
    PARAMLOG_MSG(PARAMLOG_INFO, "a message");
    PARAMLOG_MSG(PARAMLOG_INFO, "a message", next());
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s %d", pool.name, next());
    paramlog_flush();
    /* } */
    PARAMLOG_CALL(store, &sum, sum + reduce(&pool, (struct version){.major = 1}));
    const int first = PARAMLOG_CALL(next);
    return sum == 6 && first == 1 ? 0 : 1;
}
