#include "os/linux/shim/stubs.h"

#include <stdatomic.h>
#include <stdint.h>

#define SPARE_STUBS 8192
#define TEXT_OF(x) #x
#define TEXT(x) TEXT_OF(x)

/* Each calls entry->choose(entry, return address, saved registers), and jumps to the result. */
/* clang-format off */
#if defined(__x86_64__)
#define DISPATCH                                                                                   \
    "sub $184, %rsp; .cfi_adjust_cfa_offset 184\n"                                                 \
    "mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp)\n"                \
    "mov %r8, 32(%rsp); mov %r9, 40(%rsp); mov %rax, 48(%rsp)\n"                                   \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups %xmm\\n, 56 + 16 * \\n(%rsp); .endr\n"                 \
    "mov %r11, %rdi; mov 184(%rsp), %rsi; mov %rsp, %rdx; call *(%r11); mov %rax, %r11\n"          \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups 56 + 16 * \\n(%rsp), %xmm\\n; .endr\n"                 \
    "mov (%rsp), %rdi; mov 8(%rsp), %rsi; mov 16(%rsp), %rdx; mov 24(%rsp), %rcx\n"                \
    "mov 32(%rsp), %r8; mov 40(%rsp), %r9; mov 48(%rsp), %rax\n"                                   \
    "add $184, %rsp; .cfi_adjust_cfa_offset -184; jmp *%r11\n"
#elif defined(__aarch64__)
#define DISPATCH                                                                                   \
    "sub sp, sp, 208; .cfi_adjust_cfa_offset 208\n"                                                \
    "stp x0, x1, [sp]; stp x2, x3, [sp, 16]; stp x4, x5, [sp, 32]; stp x6, x7, [sp, 48]\n"         \
    "stp x8, x30, [sp, 64]; .cfi_rel_offset x30, 72\n"                                             \
    "stp q0, q1, [sp, 80]; stp q2, q3, [sp, 112]; stp q4, q5, [sp, 144]; stp q6, q7, [sp, 176]\n"  \
    "mov x0, x16; mov x1, x30; mov x2, sp; ldr x17, [x16]; blr x17; mov x17, x0\n"                 \
    "ldp q0, q1, [sp, 80]; ldp q2, q3, [sp, 112]; ldp q4, q5, [sp, 144]; ldp q6, q7, [sp, 176]\n"  \
    "ldp x0, x1, [sp]; ldp x2, x3, [sp, 16]; ldp x4, x5, [sp, 32]; ldp x6, x7, [sp, 48]\n"         \
    "ldp x8, x30, [sp, 64]; .cfi_restore x30\n"                                                    \
    "add sp, sp, 208; .cfi_adjust_cfa_offset -208; br x17\n"
#else
#ifdef __ARM_PCS_VFP
#define WITH_FLOATS(code) "vpush {d0-d7}\n" code "vpop {d0-d7}\n"
#else
#define WITH_FLOATS(code) code
#endif
#define DISPATCH                                                                                   \
    "push {r0-r4, lr}; mov r0, ip; mov r1, lr; mov r2, sp\n"                                       \
    WITH_FLOATS("ldr ip, [ip]; blx ip; mov ip, r0\n")                                              \
    "pop {r0-r4, lr}; bx ip\n"
#endif

__asm__(PARAMLOG_ASSEMBLY_("paramlog_dispatch_", ".cfi_startproc\n" DISPATCH ".cfi_endproc\n")
        ".hidden paramlog_dispatch_\n");

__attribute__((__used__)) struct paramlog_entry_ plg_spare_entries[SPARE_STUBS];
_Static_assert(sizeof *plg_spare_entries == 4 * __SIZEOF_POINTER__, "the assembly counts on this");

__attribute__((__visibility__("hidden"))) void plg_spare_stubs(void);
__asm__(PARAMLOG_ASSEMBLY_("plg_spare_stubs",
        ".set .Loffset, 0\n"
        ".rept " TEXT(SPARE_STUBS) "\n"
        PARAMLOG_STUB_CODE_("plg_spare_entries + .Loffset")
        ".balign " TEXT(PARAMLOG_STUB_SIZE_) "\n"
        ".set .Loffset, .Loffset + 4 * " TEXT(__SIZEOF_POINTER__) "\n"
        ".endr\n")
        ".hidden plg_spare_stubs\n");
/* clang-format on */

/* Relaxed: it only hands out numbers. */
static atomic_size_t spares_taken;

static paramlog_code_ spare_stub(size_t number)
{
    return (paramlog_code_)((uintptr_t)plg_spare_stubs + number * PARAMLOG_STUB_SIZE_);
}

/* An entry's `real` is stored last, with release, and loaded with acquire. */
paramlog_code_ plg_stub_for(struct paramlog_wrapped_ *function, paramlog_code_ real, bool is_old)
{
    const size_t taken = atomic_load_explicit(&spares_taken, memory_order_relaxed);
    for (size_t i = 0; i < taken && i < SPARE_STUBS; i++) {
        const struct paramlog_entry_ *entry = plg_spare_entries + i;
        if (__atomic_load_n(&entry->real, __ATOMIC_ACQUIRE) == real &&
            entry->function == function && entry->is_old == is_old) {
            return spare_stub(i);
        }
    }
    const size_t number = atomic_fetch_add_explicit(&spares_taken, 1, memory_order_relaxed);
    if (number >= SPARE_STUBS) {
        PARAMLOG_MSG(PARAMLOG_WARN, "calls are not logged: the shim has no stub left",
                     PARAMLOG_NAMED("function", function->name));
        return real;
    }
    struct paramlog_entry_ *entry = plg_spare_entries + number;
    entry->choose = function->exported.choose;
    entry->function = function;
    entry->is_old = is_old;
    __atomic_store_n(&entry->real, real, __ATOMIC_RELEASE);
    return spare_stub(number);
}

const struct paramlog_entry_ *plg_entry_of_stub(paramlog_code_ stub)
{
    const size_t number = ((uintptr_t)stub - (uintptr_t)plg_spare_stubs) / PARAMLOG_STUB_SIZE_;
    return number < SPARE_STUBS ? plg_spare_entries + number : NULL;
}
