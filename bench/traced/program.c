/* Calls the library as often as its argument says, and prints the nanoseconds that a call took. */
#include "library.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double time_calls(long count)
{
    static const float input[] = {1};
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < count; i++) {
        convolve(input, 224, (int)(i % 224), 2, 0.5F, "conv1");
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           (double)count;
}

int main(int argc, char **argv)
{
    time_calls(1); /* every tracer sets itself up at the first call */
    printf("%f\n", time_calls(argc > 1 ? atol(argv[1]) : 1));
    return 0;
}
