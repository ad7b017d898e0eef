/* Stands in for a test whose DLPack header configure did not find. */
#include <stdio.h>

int main(void)
{
    puts("SKIP: needs dlpack/dlpack.h (for DLPack 1.x, configure with DLPACK1_INCLUDE=directory)");
    return 77;
}
