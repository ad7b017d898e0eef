/* span_depth recovers after a longjmp, and scopes that are still open keep their place. */
#include "support/support.h"

#include <paramlog.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <ucontext.h>
#endif

#define NOT_INLINED __attribute__((noinline))

/* The span_depth of each new entry, as one digit. */
static const char *depths(void)
{
    static char digits[1024];
    size_t count = 0;
    for (const char *at = new_lines(); (at = strstr(at, " event=enter ")); count++) {
        at = strstr(at, "span_depth=") + strlen("span_depth=");
        const long depth = strtol(at, NULL, 10);
        digits[count] = (char)(depth < 10 ? '0' + depth : '+');
    }
    digits[count] = '\0';
    return digits;
}

/* AddressSanitizer may keep variables off the stack, and then nothing shows that they are gone. */
static bool variables_are_on_stack(void)
{
    const volatile char variable[16] = {0};
    const volatile uintptr_t address = (uintptr_t)variable;
    return (uintptr_t)__builtin_frame_address(0) - address + 4096 < 8192;
}

static jmp_buf way_out;
static volatile bool fails = true;

static NOT_INLINED void decode(void)
{
    PARAMLOG_SCOPE();
    PARAMLOG_SCOPE();
    if (fails) {
        longjmp(way_out, 1);
    }
}

static NOT_INLINED void read_image(void)
{
    PARAMLOG_CALL(decode);
}

static NOT_INLINED void probe(void)
{
    PARAMLOG_SCOPE();
}

START_TEST(the_next_entry_finds_the_skipped_scopes_gone)
{
    if (!variables_are_on_stack()) {
        count_as_skipped("variables on the stack");
        return;
    }
    PARAMLOG_SCOPE();
    for (volatile int i = 0; i < 3; i++) {
        if (!setjmp(way_out)) {
            read_image();
        }
    }
    probe();
    if (!setjmp(way_out)) {
        decode();
    }
    PARAMLOG_SCOPE();
    ck_assert_str_eq(depths(), "01231231231121");
}
END_TEST

static inline __attribute__((always_inline)) void inlined(void)
{
    PARAMLOG_SCOPE();
    probe();
}

static NOT_INLINED void recurse(int levels)
{
    PARAMLOG_SCOPE(levels);
    if (levels > 1) {
        recurse(levels - 1);
    }
}

START_TEST(scopes_that_share_a_frame_stay_open)
{
    PARAMLOG_SCOPE();
    for (int i = 0; i < 2; i++) {
        PARAMLOG_SCOPE(i);
        inlined();
    }
    recurse(3);
    ck_assert_str_eq(depths(), "0123123123");
}
END_TEST

#ifdef __GLIBC__
static ucontext_t scheduler, fiber;

static void on_signal(int signal)
{
    (void)signal;
    probe(); // NOLINT(bugprone-signal-handler)
}

static NOT_INLINED void visit_other_stacks(void)
{
    PARAMLOG_SCOPE();
    swapcontext(&scheduler, &fiber);
    raise(SIGUSR1);
    probe();
}

/* Both stacks are a part of the thread's own, above the frame of the open scope. */
START_TEST(a_fiber_or_a_handler_higher_up_ends_no_scope)
{
    if (SANITIZED) {
        count_as_skipped("a build without sanitizers");
        return;
    }
    char stack[1 << 16];
    const stack_t both = {.ss_sp = stack, .ss_size = sizeof stack};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    getcontext(&fiber);
    fiber.uc_stack = both;
    fiber.uc_link = &scheduler;
    makecontext(&fiber, probe, 0);
    sigaltstack(&both, NULL);
    sigaction(SIGUSR1, &action, NULL);
    visit_other_stacks();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    ck_assert_str_eq(depths(), "0111");
}
END_TEST

static NOT_INLINED void with_large_buffer(void (*volatile next)(void))
{
    volatile char buffer[1 << 15];
    buffer[0] = 1;
    next();
    buffer[1] = buffer[0];
}

static NOT_INLINED void clear_stack(void)
{
    volatile char buffer[1 << 16];
    for (size_t i = 0; i < sizeof buffer; i++) {
        buffer[i] = 0;
    }
}

START_TEST(a_scope_far_below_is_gone_once_its_variable_is_overwritten)
{
    if (SANITIZED) {
        count_as_skipped("a build without sanitizers");
        return;
    }
    if (!ON_LINUX_BACKEND) {
        count_as_skipped("a back end that knows where a thread's stack is");
        return;
    }
    if (!setjmp(way_out)) {
        with_large_buffer(decode);
    }
    clear_stack();
    probe();
    ck_assert_str_eq(depths(), "010");
}
END_TEST
#else
#define a_fiber_or_a_handler_higher_up_ends_no_scope NULL
#define a_scope_far_below_is_gone_once_its_variable_is_overwritten NULL
#endif

SUITE("skipped_scopes", the_next_entry_finds_the_skipped_scopes_gone,
      scopes_that_share_a_frame_stay_open, a_fiber_or_a_handler_higher_up_ends_no_scope,
      a_scope_far_below_is_gone_once_its_variable_is_overwritten)
