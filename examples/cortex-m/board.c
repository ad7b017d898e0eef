/* Starts a program on Arm's MPS2 board, as qemu has it. What paramlog needs of a board is first:
 * somewhere for lines to go, and a clock. */
#include <paramlog.h>
#include <stdint.h>
#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_DIVISOR REGISTER(0x40004010)
#define COUNTER REGISTER(0x40028018) /* at 25 MHz */
#define RESET_CONTROL REGISTER(0xe000ed0c)
#define COPROCESSOR_ACCESS REGISTER(0xe000ed88)

static void send(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        while (UART_STATE & 1) { /* full */
        }
        UART_DATA = (unsigned char)text[i];
    }
}

static void send_line(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user;
    (void)level;
    send(line, length);
    send("\n", 1);
}

#if PARAMLOG_ENABLED
/* A program that runs for more than 171 seconds has to count the times that the counter wraps.
 * This is weak only so that paramlog's tests can have clocks of their own. */
__attribute__((weak)) uint64_t paramlog_clock_ns(void)
{
    return (uint64_t)COUNTER * 40;
}
#endif

/* Newlib's stdout and stderr end here. */
int _write(int file, const char *text, size_t length);
int _write(int file, const char *text, size_t length)
{
    (void)file;
    send(text, length);
    return (int)length;
}

/* Asks for a reset, at which `qemu -no-reboot` exits. */
static void stop(const char *last_words)
{
    send(last_words, strlen(last_words));
    for (;;) {
        RESET_CONTROL = 0x05fa0004;
    }
}

static void on_fault(void)
{
    stop("board: fault\n");
}

/* From board.ld. */
extern char data_in_flash[], data_start[], data_end[], bss_end[], stack_top[];
int main(void);

static void on_reset(void)
{
#ifdef __ARM_FP
    COPROCESSOR_ACCESS |= 0xf << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    memcpy(data_start, data_in_flash, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(data_end, 0, (uintptr_t)bss_end - (uintptr_t)data_end);
    UART_DIVISOR = 25000000 / 115200;
    UART_CONTROL = 1; /* transmit */
    paramlog_set_callback(send_line, NULL);
    stop(main() == 0 ? "" : "board: main failed\n");
}

/* For a program that starts the SysTick timer to define. */
void on_tick(void) __attribute__((weak));

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*faults[13])(void), (*tick)(void);
} vectors = {stack_top, on_reset, {on_fault, on_fault}, on_tick};
