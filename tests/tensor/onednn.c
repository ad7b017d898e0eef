/* oneDNN reorders one tensor into each layout that it knows. Read with that tag, it is the same.
 * Each line of the input is another name for a layout, and then its generic tag. */
#include <dnnl.h>
#include <dnnl_debug.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)

static dnnl_engine_t engine;
static dnnl_stream_t stream;
static char line[4096];

static void require(bool holds, const char *text)
{
    if (!holds) {
        printf("FAIL: %s\n%s\n", text, line);
        exit(1);
    }
}

static void keep_line(void *user, paramlog_level level, const char *text, size_t length)
{
    (void)user;
    (void)level;
    snprintf(line, sizeof line, "%.*s", (int)length, text);
}

static void reorder(const dnnl_memory_desc_t *from, void *source, const dnnl_memory_desc_t *to,
                    void *target)
{
    dnnl_primitive_desc_t description;
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[] = {{DNNL_ARG_FROM, NULL}, {DNNL_ARG_TO, NULL}};
    REQUIRE(!dnnl_memory_create(&arguments[0].memory, from, engine, source));
    REQUIRE(!dnnl_memory_create(&arguments[1].memory, to, engine, target));
    REQUIRE(!dnnl_reorder_primitive_desc_create(&description, from, engine, to, engine, NULL));
    REQUIRE(!dnnl_primitive_create(&primitive, description));
    REQUIRE(!dnnl_primitive_execute(primitive, stream, 2, arguments) && !dnnl_stream_wait(stream));
    dnnl_primitive_destroy(primitive);
    dnnl_primitive_desc_destroy(description);
    dnnl_memory_destroy(arguments[0].memory);
    dnnl_memory_destroy(arguments[1].memory);
}

static void require_list(const char *key, const char *separator, const dnnl_dim_t *items, int count)
{
    char text[256];
    int length = sprintf(text, "%s", key);
    for (int i = 0; i < count; i++) {
        length += sprintf(text + length, "%s%lld", i ? separator : "", (long long)items[i]);
    }
    require(strstr(line, text), text);
}

static void try_tag(const char *name, dnnl_format_tag_t tag, int rank)
{
    static const dnnl_dims_t shapes[] = {{35, 37, 19, 3, 2, 2, 1, 2}, {17, 19, 18, 2, 3, 2, 1, 2}};
    paramlog_tensor t = {.info = {.rank = rank, .dtype = PARAMLOG_F32}};
    const dnnl_dim_t *shape = shapes[rank > 4];
    dnnl_memory_desc_t dense, blocked;
    REQUIRE(!dnnl_memory_desc_init_by_strides(&dense, rank, shape, dnnl_f32, NULL));
    REQUIRE(!dnnl_memory_desc_init_by_tag(&blocked, rank, shape, dnnl_f32, tag));
    const size_t size = dnnl_memory_desc_get_size(&dense);
    t.size = dnnl_memory_desc_get_size(&blocked);
    float *values = malloc(size), *stored = malloc(t.size);
    if (!values || !stored) {
        abort();
    }
    for (size_t i = 0; i < size / sizeof *values; i++) {
        values[i] = (float)(i + 1);
    }
    reorder(&dense, values, &blocked, stored);

    char figures[sizeof line];
    memcpy(t.info.shape, shape, sizeof t.info.shape);
    t.data = values;
    PARAMLOG_STATS(t);
    REQUIRE(strstr(line, " t.min=1 "));
    snprintf(figures, sizeof figures, "%s", strstr(line, " t.min="));
    t.info.blocking = name;
    t.data = stored;
    PARAMLOG_STATS(t);
    require(strstr(line, figures), figures);
    require_list("t.padded_shape=", "x", blocked.padded_dims, rank);
    require_list("t.outer_strides=[", ",", blocked.format_desc.blocking.strides, rank);
    free(values);
    free(stored);
}

static int rank_of(const char *tag)
{
    return (int)strcspn(tag, "0123456789");
}

static dnnl_format_tag_t tag_named(const char *name)
{
    dnnl_format_tag_t tag = dnnl_a;
    while (strcmp(dnnl_fmt_tag2str(tag), name) != 0) {
        require(++tag < dnnl_format_tag_last, name);
    }
    return tag;
}

int main(void)
{
    int tried = 0;
    REQUIRE(!dnnl_engine_create(&engine, dnnl_cpu, 0));
    REQUIRE(!dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
    REQUIRE(!paramlog_set_callback(keep_line, NULL) && !paramlog_set("output", "callback"));
    int names = 0;
    for (char name[64], generic[64]; scanf("%63s %63s", name, generic) == 2; names++) {
        try_tag(name, tag_named(generic), rank_of(name));
    }
    for (dnnl_format_tag_t tag = dnnl_a; tag < dnnl_format_tag_last; tag++) {
        const char *name = dnnl_fmt_tag2str(tag);
        if (rank_of(name) <= PARAMLOG_MAX_RANK) {
            try_tag(name, tag, rank_of(name));
            tried++;
        }
    }
    printf("%d names and %d generic tags\n", names, tried);
    REQUIRE(names > 100 && tried > 100);
    dnnl_stream_destroy(stream);
    dnnl_engine_destroy(engine);
}
