/* C types that are hard to describe. */
#ifndef TYPES_H
#define TYPES_H
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <paramlog.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

typedef enum { ROUND_DOWN = -1, ROUND_UP = 1, ROUND_DEFAULT = ROUND_DOWN } rounding;

typedef struct {
    uint8_t width, height;
} extent, *extent_pointer;

typedef struct {
    int slot;
} * handle;

struct layer {
    extent kernel;
    rounding round;
    struct {
        int x, y;
    } origin, corners[2];
    enum { FAST, EXACT } mode;
    struct {
        unsigned fused : 1;
        int shift : 5;
        unsigned : 2;
        bool relu;
    };
    struct inner {
        float scale;
    } inner;
    char tag[4];
    short matrix[2][2];
};

struct label {
    const char *text;
};

struct value {
    int kind;
    union {
        uintptr_t bits;
        const char *text;
        struct label label;
    };
};

typedef struct node_s {
    const char *name;
    struct node_s *next;
    struct graph *graph;
    char *aliases[2];
    const int *dims;
    size_t rank;
} node;

struct graph {
    int id;
    node *first;
    struct secret *secret;
};

struct packet {
    unsigned length;
    short data[];
};

struct _Host {
    FILE *file;
    pthread_mutex_t lock;
    va_list arguments;
    struct timespec when;
    paramlog_level level;
    void (*hook)(void);
    int _Flags;
    siginfo_t signal; /* the names of its inner members are also macros */
};

struct __attribute__((__packed__)) wire {
    char kind;
    volatile uint32_t size;
    const double gain;
};

/* The tag and the typedef are different types. */
struct twin {
    int tagged;
};
typedef struct {
    int aliased;
} twin;

struct opaque;
rounding net_run(const struct packet *packet, handle owner, struct opaque *state);

#endif
