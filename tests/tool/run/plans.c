/* The library of plans.h. */
#define solve_ declared_solve_
#include "plans.h"
#undef solve_

void solve_(const char *trans, const char *name, const int *m, const int *n, const int *k,
            const int *l, int *info, size_t trans_length, size_t name_length);

struct plan {
    int ndims;
};

int plan_create(plan_t *plan, int ndims, const int64_t *dims)
{
    static struct plan only; /* so each has the same address */
    only.ndims = ndims;
    *plan = &only;
    return !dims;
}

int plan_query(plan_t plan, int what, int *answer)
{
    *answer = what == 7 ? plan->ndims : 0;
    return 0;
}

void plan_stride(plan_t plan, const int64_t strides[12])
{
    (void)plan, (void)strides;
}

void plan_set(plan_t plan, value_kind kind, int count, const void *values)
{
    (void)plan, (void)kind, (void)count, (void)values;
}

int plan_run(plan_t plan, int nargs, const plan_arg *args)
{
    return plan->ndims + args[nargs - 1].value;
}

tensor *transpose(tensor *a)
{
    static tensor result;
    result = (tensor){{a->ne[1], a->ne[0]}, "t"};
    return &result;
}

void twice(float *y, const float *x, int n, char mode)
{
    for (int i = 0; i < n && mode; i++) {
        y[i] = 2 * x[i];
    }
}

void solve_(const char *trans, const char *name, const int *m, const int *n, const int *k,
            const int *l, int *info, size_t trans_length, size_t name_length)
{
    (void)trans, (void)name, (void)m, (void)n, (void)k, (void)l;
    *info = -(int)(10 * trans_length + name_length);
}

int put(const char *key, size_t n)
{
    return key[n - 1];
}

int login(const char *password)
{
    return *password;
}

int inner(int x)
{
    return x + 1;
}

int outer(int n)
{
    int sum = 0;
    while (n-- > 0) {
        sum = inner(sum);
    }
    return sum;
}
