/* With -Wl,--wrap=main, prints how much stack a program for the board of examples/cortex-m uses. */
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 4096, PAINT = 0x5a17c0de };

int __real_main(void);
int __wrap_main(void);

int __wrap_main(void)
{
    volatile uint32_t here = 0;
    volatile uint32_t *bottom = (volatile uint32_t *)((uintptr_t)&here - sizeof here * WORDS);
    for (int i = 0; i < WORDS - 16; i++) {
        bottom[i] = PAINT;
    }
    const int status = __real_main();
    int untouched = 0;
    while (bottom[untouched] == PAINT) {
        untouched++;
    }
    printf("stack %d\n", (WORDS - untouched) * 4);
    fflush(stdout);
    return status;
}
