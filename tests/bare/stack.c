/* With -Wl,--wrap=main, prints how much stack a program for the board of examples/cortex-m uses,
 * and how many instructions, if qemu takes a nanosecond for each. */
#include <stdint.h>
#include <stdio.h>

#define COUNTER (*(volatile uint32_t *)0x40028018) /* at 25 MHz */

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
    const uint32_t start = COUNTER;
    const int status = __real_main();
    const unsigned instructions = (COUNTER - start) * 40;
    int untouched = 0;
    while (bottom[untouched] == PAINT) {
        untouched++;
    }
    printf("stack %d, instructions %u\n", (WORDS - untouched) * 4, instructions);
    fflush(stdout);
    return status;
}
