/* The host may flush subnormals to zero, round another way or trap, and may test its flags. So
 * values are worked on in the default floating-point environment, and the host's is put back. The
 * work in between must be in a function that is not inlined. (<fenv.h> would need libm.) */
#ifndef PLG_ENVIRONMENT_H
#define PLG_ENVIRONMENT_H

#include <stdint.h>

struct plg_float_environment {
    unsigned long control, status;
    uint32_t x87[7];
};

static inline void plg_enter_default_floats(struct plg_float_environment *host)
{
    *host = (struct plg_float_environment){0};
#if defined(__x86_64__) || defined(__SSE_MATH__)
    const uint32_t all_masked = 0x1f80;
    __asm__ volatile("stmxcsr %0; ldmxcsr %1" : "+m"(host->control) : "m"(all_masked) : "memory");
#endif
#if defined(__i386__)
    __asm__ volatile("fnstenv %0; fninit" : "=m"(host->x87)::"memory");
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr\n mrs %1, fpsr\n msr fpcr, xzr"
                     : "=r"(host->control), "=r"(host->status)::"memory");
#elif defined(__arm__) && defined(__ARM_FP)
    __asm__ volatile("vmrs %0, fpscr\n vmsr fpscr, %1" : "=&r"(host->control) : "r"(0) : "memory");
#endif
}

static inline void plg_leave_default_floats(const struct plg_float_environment *host)
{
    (void)host;
#if defined(__x86_64__) || defined(__SSE_MATH__)
    __asm__ volatile("ldmxcsr %0" ::"m"(host->control) : "memory");
#endif
#if defined(__i386__)
    __asm__ volatile("fldenv %0" ::"m"(host->x87) : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0\n msr fpsr, %1" ::"r"(host->control), "r"(host->status)
                     : "memory");
#elif defined(__arm__) && defined(__ARM_FP)
    __asm__ volatile("vmsr fpscr, %0" ::"r"(host->control) : "memory");
#endif
}

#endif
