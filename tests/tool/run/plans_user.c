/* A program that uses the library of plans.h. Its argument is a dimension. */
#define solve_ declared_solve_
#include "plans.h"
#undef solve_

#include <stdio.h>
#include <stdlib.h>

void solve_(const char *trans, const char *name, const int *m, const int *n, const int *k,
            const int *l, int *info, size_t trans_length, size_t name_length);

static int run(int ndims, const int64_t *dims)
{
    plan_t plan;
    plan_create(&plan, ndims, dims);
    plan_stride(plan, (const int64_t[12]){2, 3, 99});
    for (value_kind kind = AS_INTEGERS; kind <= AS_OTHER; kind++) {
        plan_set(plan, kind, 2, kind == AS_REALS ? (void *)(float[]){0.5F, 1} : (int[]){4, 5});
    }
    return plan_run(plan, 2, (plan_arg[]){{ARG_SOURCE, 10}, {ARG_TARGET, 20}});
}

int main(int argc, char **argv)
{
    const int size = argc > 1 ? atoi(argv[1]) : 0, one = 1;
    int info;
    float y[2];
    printf("%d\n", run(4, (int64_t[]){1, 3, size, 8}));
    printf("%d\n", run(3, (int64_t[]){1, 1, 1}));
    printf("%s\n", transpose(&(tensor){{6, 8}, "w"})->name);
    twice(y, (float[]){1, 2}, 2, 'F');
    solve_("Njunk", "gemm", &size, &one, &one, (const int *)8, &info, 1, 4);
    printf("%d %d\n", info, put("abcTOPSECRET", 3));
    printf("%d\n", login("hunter2"));
    return outer(200) != 200;
}
