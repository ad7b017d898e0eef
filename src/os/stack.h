/* What compiled code may count on of the stack. */
#ifndef PLG_OS_STACK_H
#define PLG_OS_STACK_H

/* On Windows, GCC spills a 32-byte vector as if the stack were aligned for it, and it is not (GCC
 * bug 54412). Only some distributions have mended that. */
#if defined(_WIN64) && !defined(__clang__)
#define PLG_OS_ALIGNS_STACK_FOR_AVX 0
#else
#define PLG_OS_ALIGNS_STACK_FOR_AVX 1
#endif

#endif
