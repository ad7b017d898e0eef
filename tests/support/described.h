/* Types of the kinds that users have, with their descriptions. */
#ifndef TESTS_SUPPORT_DESCRIBED_H
#define TESTS_SUPPORT_DESCRIBED_H

#include <paramlog.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum pool { POOL_MAX, POOL_AVG, POOL_DEFAULT = POOL_MAX, POOL_L2 = 7 };
#define PARAMLOG_ENUM enum pool, POOL_MAX, POOL_AVG, POOL_DEFAULT, PARAMLOG_NAMED("l2", POOL_L2)
#include <paramlog/describe.h>

typedef enum { FAILED = -1, FINE } status;
#define PARAMLOG_ENUM status, FAILED, FINE
#include <paramlog/describe.h>

enum __attribute__((packed)) tiny { TINY_LOW = 1, TINY_HIGH = 200 };
#define PARAMLOG_ENUM enum tiny, TINY_LOW, TINY_HIGH
#include <paramlog/describe.h>

typedef struct {
    int w, h;
} extent;
#define PARAMLOG_STRUCT extent, w, h
#include <paramlog/describe.h>

/* A second description of a type has no effect. */
#define PARAMLOG_STRUCT extent, h
#include <paramlog/describe.h>

struct layer {
    const char *name;
    void *secret;
    enum pool kind;
    extent window;
    const extent *stride;
    struct {
        float low, high;
    } clamp;
    union {
        struct {
            short left, right;
        };
        int both;
    };
};
#define PARAMLOG_STRUCT struct layer, kind, name, window, stride, clamp.high, right
#include <paramlog/describe.h>

struct __attribute__((packed)) bits {
    bool on : 1;
    int delta : 5;
    unsigned mask : 20;
    char letter;
    double scale;
    const uint64_t id;
};
#define PARAMLOG_STRUCT struct bits, on, delta, mask, letter, scale, id
#include <paramlog/describe.h>

struct qualified {
    volatile int changing;
    _Atomic long counter;
    _Atomic float share;
    const char *restrict name;
    char *_Atomic label;
    void (*hook)(void);
    struct hidden *handle;
};
#define PARAMLOG_STRUCT struct qualified, changing, counter, share, name, label, hook, handle
#include <paramlog/describe.h>

struct arrays {
    char tag[2];
    short grid[2][2];
    enum pool kinds[2];
    extent sizes[2];
};
#define PARAMLOG_STRUCT struct arrays, tag, grid, kinds, sizes, PARAMLOG_NAMED("last", grid[1][1])
#include <paramlog/describe.h>

struct counted {
    int8_t rank;
    int64_t dims[4];
    size_t n;
    const float *scales;
    const extent *tiles;
    const char *bytes;
};
#define PARAMLOG_STRUCT                                                                            \
    struct counted, PARAMLOG_SHAPE(dims, rank), PARAMLOG_ARRAY(scales, n),                         \
        PARAMLOG_ARRAY(tiles, n), PARAMLOG_ADDRESS(bytes)
#include <paramlog/describe.h>

struct flexible {
    int n;
    int items[];
};
#define PARAMLOG_STRUCT struct flexible, PARAMLOG_ARRAY(items, n)
#include <paramlog/describe.h>

struct tagged {
    status tag;
    union {
        const char *reason;
        extent size;
    } as;
    int retries;
};
#define PARAMLOG_STRUCT                                                                            \
    struct tagged, PARAMLOG_WHEN(tag, FAILED, as.reason),                                          \
        PARAMLOG_WHEN(tag, FINE, PARAMLOG_NAMED("", as.size)), PARAMLOG_OPTIONAL(retries)
#include <paramlog/describe.h>

union word {
    float real;
    uint32_t raw;
};
#define PARAMLOG_STRUCT union word, real, raw
#include <paramlog/describe.h>

struct node {
    int id;
    const struct node *next;
};
#define PARAMLOG_STRUCT struct node, id, next
#include <paramlog/describe.h>

/* Each of these is described before the types of its fields. */
struct graph {
    struct edge *edge;
    enum order { FORWARD, BACKWARD } order;
    unsigned plain;
    struct cost {
        int flops;
    } costs[1];
};
#define PARAMLOG_STRUCT struct graph, edge, order, plain, costs
#include <paramlog/describe.h>

struct edge {
    const struct graph *owner;
    struct cost cost;
};
#define PARAMLOG_STRUCT struct edge, cost, owner
#include <paramlog/describe.h>
#define PARAMLOG_ENUM enum order, FORWARD, BACKWARD
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct cost, flops
#include <paramlog/describe.h>

struct box {
    int left, top, right, bottom;
};
static extent box_extent(const struct box *box)
{
    return (extent){box->right - box->left, box->bottom - box->top};
}
#define PARAMLOG_VIEW struct box, extent, box_extent
#include <paramlog/describe.h>

/* A handle whose struct is never defined. It points to its name. */
struct session;
static const char *session_name(const struct session *session)
{
    return (const char *)session;
}
#define PARAMLOG_VIEW struct session, const char *, session_name
#include <paramlog/describe.h>

struct version {
    int major, minor;
};
static int print_version(char *buffer, size_t size, const struct version *version)
{
    return snprintf(buffer, size, "v%d %d", version->major, version->minor);
}
#define PARAMLOG_PRINTER struct version, print_version
#include <paramlog/describe.h>

struct model {
    struct box crop;
    const struct session *session;
    struct version versions[2];
};
#define PARAMLOG_STRUCT struct model, crop, session, versions
#include <paramlog/describe.h>

struct arena {
    char memory[1 << 20];
    int used;
};
#define PARAMLOG_STRUCT struct arena, used
#include <paramlog/describe.h>

#endif
