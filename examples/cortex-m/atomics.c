/* Only for a Cortex-M0 or M0+, which has no atomic instructions: the two operations that paramlog
 * needs, with interrupts masked. That is enough on one core. */
#ifdef __ARM_ARCH_6M__
static unsigned mask_interrupts(void)
{
    unsigned mask;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(mask)::"memory");
    return mask;
}

static void restore_interrupts(unsigned mask)
{
    __asm__ volatile("msr primask, %0" ::"r"(mask) : "memory");
}

unsigned __atomic_exchange_4(volatile void *object, unsigned value, int order)
{
    const unsigned mask = mask_interrupts(), old = *(volatile unsigned *)object;
    *(volatile unsigned *)object = value;
    restore_interrupts(mask);
    (void)order;
    return old;
}

unsigned __atomic_fetch_add_4(volatile void *object, unsigned value, int order)
{
    const unsigned mask = mask_interrupts(), old = *(volatile unsigned *)object;
    *(volatile unsigned *)object = old + value;
    restore_interrupts(mask);
    (void)order;
    return old;
}
#endif
