/* The header of a library that hides its shapes, in the styles of Fortran, oneDNN, cuDNN and ggml.
 */
#include <stddef.h>
#include <stdint.h>

#define ARG_SOURCE 1
#define ARG_TARGET 2

typedef struct plan *plan_t;
typedef enum { AS_INTEGERS, AS_REALS, AS_OTHER } value_kind;
typedef struct {
    int arg, value;
} plan_arg;
typedef struct {
    int64_t ne[2];
    char name[8];
} tensor;

int plan_create(plan_t *plan, int ndims, const int64_t *dims);
int plan_query(plan_t plan, int what, int *answer);
void plan_stride(plan_t plan, const int64_t strides[12]);
void plan_set(plan_t plan, value_kind kind, int count, const void *values);
int plan_run(plan_t plan, int nargs, const plan_arg *args);
tensor *transpose(tensor *a);
void twice(float *y, const float *x, int n, char mode);
/* The caller passes the lengths of the strings too. */
void solve_(const char *trans, const char *name, const int *m, const int *n, const int *k,
            const int *l, int *info);
int put(const char *key, size_t n);
int login(const char *password);
int inner(int x);
int outer(int n);
