/* Every check, with operands that tempt a compiler to warn. It is C and C++, and exits with 0. */
#include <paramlog/check.h>

struct __attribute__((packed)) header {
    char tag;
    int length;
    unsigned flags : 3;
    uint64_t wide : 40;
};

static bool numbers(size_t size, signed char small, float scale, bool flag, const struct header *h)
{
    volatile unsigned short shared = 1;
    return PARAMLOG_CHECK(scale) && PARAMLOG_CHECK_GE(size, 0) && PARAMLOG_CHECK_LT(small, size) &&
           PARAMLOG_CHECK_GT(scale, 0, flag) && PARAMLOG_CHECK_NE(scale, size) &&
           PARAMLOG_CHECK_LE(scale, 0.5) && PARAMLOG_CHECK_NE(flag, 2) &&
           PARAMLOG_CHECK_EQ(h->length, h->flags) && PARAMLOG_CHECK_GT(h->wide, -1) &&
           PARAMLOG_CHECK_ONE_OF(shared, (flag, PARAMLOG_F32, 'a'));
}

static bool tensors(const paramlog_tensor *t, const int order[2])
{
    PARAMLOG_CHECK_NOT_NULL(&t);
    PARAMLOG_CHECK(PARAMLOG_CHECK_NOT_NULL(t) && PARAMLOG_CHECK_GE(t->size, 0));
    PARAMLOG_CHECK_NE(PARAMLOG_CHECK(order), 0, PARAMLOG_CHECK(t));
    return PARAMLOG_CHECK_SAME_SHAPE(t, *t) && PARAMLOG_CHECK_SAME_DTYPE(t, &t->info) &&
           PARAMLOG_CHECK_SAME_LAYOUT(t->info, t) && PARAMLOG_CHECK_NO_LARGER(t, t, t->name) &&
           PARAMLOG_CHECK_PERMUTATION(order, 2U);
}

int main(void)
{
    static paramlog_tensor t;
    const struct header h = {'h', 5, 5, 7};
    const int order[] = {1, 0};
    return !(numbers(3, -1, 0.5F, true, &h) && tensors(&t, order));
}
