/* For unreadable.sh, in C and C++.
 * Usage: pointers valid|unreadable|values|inline */
#if __has_include(<dlpack/dlpack.h>)
#include <paramlog/dlpack.h>
#endif
#include <paramlog/check.h>
#include <paramlog/values.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __cplusplus
#include <memory>
#include <string_view>
#include <vector>
#endif

struct node {
    int id;
    const char *label;
    const struct node *next;
};
#define PARAMLOG_STRUCT struct node, id, label, next
#include <paramlog/describe.h>

struct secret {
    int n;
};
static int print_secret(char *text, size_t size, const struct secret *secret)
{
    return snprintf(text, size, "n:%d", secret->n);
}
#define PARAMLOG_PRINTER struct secret, print_secret
#include <paramlog/describe.h>

/* The start of a page that cannot be read, between two that can. */
static char *hole;
static size_t page;

/* A copy that ends where the hole starts. */
static void *at_edge(const void *bytes, size_t size)
{
    return memcpy(hole - size, bytes, size);
}

/* A copy that has not a byte to spare, for the memory checkers. */
static void *on_heap(const void *bytes, size_t size)
{
    return memcpy(malloc(size), bytes, size);
}

static paramlog_tensor floats(const void *data, int64_t count)
{
    paramlog_tensor t;
    memset(&t, 0, sizeof t);
    t.info.rank = 1;
    t.info.shape[0] = count;
    t.info.dtype = PARAMLOG_F32;
    t.data = data;
    return t;
}

static void log_valid(void *(*place)(const void *, size_t), void (*release)(void *))
{
    const struct node last = {1, "a", NULL};
    const float numbers[] = {1, 2, 3};
    char *text = (char *)place("ab", 3);
    PARAMLOG(text);
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s %.1s", text, text + 1);
    release(text);
    text = (char *)place("xyz", 3);
    PARAMLOG(PARAMLOG_ARRAY(text, 3));
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%.3s %.*s", text, 3, text);
    release(text);
    struct node *node = (struct node *)place(&last, sizeof last);
    PARAMLOG(node);
    release(node);
    void *data = place(numbers, sizeof numbers);
    const paramlog_tensor t = floats(data, 3);
    PARAMLOG_STATS(t);
    release(data);
}

static void keep(void *memory)
{
    (void)memory;
}

static void log_unreadable(void)
{
    const char *text = hole, *texts[] = {"ok", hole};
    const int *list = (const int *)(void *)(hole - 8);
    const struct node inner = {2, hole, (const struct node *)(void *)hole},
                      outer = {1, "a", &inner};
    const struct node *half = (const struct node *)(void *)(hole - 8);
    const struct secret *secret = (const struct secret *)(void *)hole;
    char buffer[64];
    errno = EDOM;
    PARAMLOG(text, texts, errno);
    PARAMLOG(outer, half, secret, errno);
    PARAMLOG(PARAMLOG_ARRAY(list, 3), PARAMLOG_NAMED("dims", PARAMLOG_SHAPE(list, 1000)));
    text = (const char *)at_edge("xyz", 3);
    PARAMLOG(text, PARAMLOG_NAMED("counted", PARAMLOG_ARRAY(text, 4)));
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%ld%% %.1f %-*s|%.3s|%.*s|%Lg %c", 1L, 2.0, 9, hole, text, 4,
                    text, 3.0L, 'z');
    paramlog_to_string(buffer, sizeof buffer, half);
    PARAMLOG(buffer);
    (void)PARAMLOG_CHECK_EQ(1, 2, half);

    paramlog_tensor_info info = floats(NULL, 2).info;
    info.strides = (const int64_t *)(void *)hole;
    info.blocking = hole;
    PARAMLOG(info);
    const int64_t strides[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    info.strides = (const int64_t *)at_edge(strides, sizeof strides);
    info.blocking = NULL;
    info.rank = 1000;
    PARAMLOG(info);
#ifdef __cplusplus
    const std::string_view view(hole, 2);
    const std::vector<int> &vector = *(const std::vector<int> *)(void *)hole;
    const std::shared_ptr<const struct node> owner(half, [](const struct node *) {});
    PARAMLOG(view, vector, owner, *half);
#endif
}

static void log_values(void)
{
    const paramlog_tensor *lost = (const paramlog_tensor *)(void *)(hole - 8);
    paramlog_tensor t = floats(hole - 16, (int64_t)1 << 28);
    PARAMLOG_STATS(lost);
    PARAMLOG_STATS(t);
    PARAMLOG_GRID(t);
    PARAMLOG_DUMP(t);
    /* Elements on both sides of the hole, and then one in it. */
    int64_t stride = (int64_t)(page + 16) / 4;
    t.info.shape[0] = 2;
    t.info.strides = &stride;
    PARAMLOG_STATS(t);
    stride--;
    PARAMLOG_STATS(t);
    t = floats(hole - 16, 1);
    t.name = hole;
    PARAMLOG_DUMP(t);
    t.name = NULL;
    t.info.quantization.scale = (const float *)(void *)hole;
    t.info.quantization.scale_count = 1;
    PARAMLOG_STATS(t);
}

/* What inline code of the headers reads. */
static void log_inline(void)
{
    const paramlog_tensor_info *lost = (const paramlog_tensor_info *)(void *)(hole - 8);
    paramlog_tensor_info info = floats(NULL, 2).info;
    const int *order = (const int *)(void *)hole;
    (void)PARAMLOG_CHECK_SAME_SHAPE(info, lost);
    (void)PARAMLOG_CHECK_SAME_DTYPE(lost, info);
    info.blocking = hole;
    (void)PARAMLOG_CHECK_SAME_LAYOUT(info, info);
    (void)PARAMLOG_CHECK_PERMUTATION(order, 2);
#ifdef __cplusplus
    /* So large that it has pages of its own. */
    const std::vector<bool> bits((size_t)8 << 20);
    const std::vector<bool>::const_iterator first = bits.begin();
    char *words;
    memcpy(&words, &first, sizeof words);
    char *start = words - (uintptr_t)words % page;
    mprotect(start, page, PROT_NONE);
    PARAMLOG(bits);
    mprotect(start, page, PROT_READ | PROT_WRITE);
#endif
#ifdef PARAMLOG_DLPACK_H
    int64_t extent = 2;
    DLTensor dl;
    memset(&dl, 0, sizeof dl);
    dl.ndim = 1;
    dl.shape = (int64_t *)(void *)hole;
    PARAMLOG(dl);
    dl.strides = dl.shape;
    dl.shape = &extent;
    PARAMLOG(dl);
#endif
}

int main(int argc, char **argv)
{
    page = (size_t)sysconf(_SC_PAGESIZE);
    hole =
        (char *)mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
        page;
    if (argc != 2 || mprotect(hole, page, PROT_NONE) != 0) {
        return 2;
    }
    printf("s/%p/HOLE/g; s/%p/HOLE-3/g; s/%p/HOLE-8/g\n", (void *)hole, (void *)(hole - 3),
           (void *)(hole - 8));
    if (strcmp(argv[1], "valid") == 0) {
        log_valid(at_edge, keep);
        log_valid(on_heap, free);
    } else if (strcmp(argv[1], "unreadable") == 0) {
        log_unreadable();
    } else if (strcmp(argv[1], "values") == 0) {
        log_values();
    } else {
        log_inline();
    }
    return 0;
}
