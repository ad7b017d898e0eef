#include "os/linux/shim/stubs.h"

#define TEXT_OF(x) #x
#define TEXT(x) TEXT_OF(x)

/* A stub puts the address of its definition into a register that no argument uses. The dispatcher
 * saves the argument registers, calls plg_route_call, restores them, and jumps to the result. */
/* clang-format off */
#if defined(__x86_64__)
#define STUB(definition) "endbr64; lea " definition "(%rip), %r11; jmp plg_dispatch\n"
#define DISPATCH                                                                                   \
    "sub $184, %rsp; .cfi_adjust_cfa_offset 184\n"                                                 \
    "mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp)\n"                \
    "mov %r8, 32(%rsp); mov %r9, 40(%rsp); mov %rax, 48(%rsp)\n"                                   \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups %xmm\\n, 56 + 16 * \\n(%rsp); .endr\n"                 \
    "mov %r11, %rdi; mov 184(%rsp), %rsi; call plg_route_call; mov %rax, %r11\n"                   \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movups 56 + 16 * \\n(%rsp), %xmm\\n; .endr\n"                 \
    "mov (%rsp), %rdi; mov 8(%rsp), %rsi; mov 16(%rsp), %rdx; mov 24(%rsp), %rcx\n"                \
    "mov 32(%rsp), %r8; mov 40(%rsp), %r9; mov 48(%rsp), %rax\n"                                   \
    "add $184, %rsp; .cfi_adjust_cfa_offset -184; jmp *%r11\n"
#elif defined(__aarch64__)
#define STUB(definition)                                                                           \
    "hint 34; adrp x16, " definition "; add x16, x16, :lo12:" definition "; b plg_dispatch\n"
#define DISPATCH                                                                                   \
    "sub sp, sp, 208; .cfi_adjust_cfa_offset 208\n"                                                \
    "stp x0, x1, [sp]; stp x2, x3, [sp, 16]; stp x4, x5, [sp, 32]; stp x6, x7, [sp, 48]\n"         \
    "stp x8, x30, [sp, 64]; .cfi_rel_offset x30, 72\n"                                             \
    "stp q0, q1, [sp, 80]; stp q2, q3, [sp, 112]; stp q4, q5, [sp, 144]; stp q6, q7, [sp, 176]\n"  \
    "mov x0, x16; mov x1, x30; bl plg_route_call; mov x17, x0\n"                                   \
    "ldp q0, q1, [sp, 80]; ldp q2, q3, [sp, 112]; ldp q4, q5, [sp, 144]; ldp q6, q7, [sp, 176]\n"  \
    "ldp x0, x1, [sp]; ldp x2, x3, [sp, 16]; ldp x4, x5, [sp, 32]; ldp x6, x7, [sp, 48]\n"         \
    "ldp x8, x30, [sp, 64]; .cfi_restore x30\n"                                                    \
    "add sp, sp, 208; .cfi_adjust_cfa_offset -208; br x17\n"
#else
#define STUB(definition)                                                                           \
    "ldr ip, 2f; 1: add ip, pc, ip; b plg_dispatch; 2: .word " definition " - (1b + 8)\n"
#ifdef __ARM_PCS_VFP
#define WITH_FLOATS(code) "vpush {d0-d7}\n" code "vpop {d0-d7}\n"
#else
#define WITH_FLOATS(code) code
#endif
#define DISPATCH                                                                                   \
    "push {r0-r4, lr}; mov r0, ip; mov r1, lr\n"                                                   \
    WITH_FLOATS("bl plg_route_call; mov ip, r0\n")                                                 \
    "pop {r0-r4, lr}; bx ip\n"
#endif

/* On 32-bit Arm, the assembly is never Thumb code. */
#ifdef __thumb__
#define NOT_THUMB(code) ".arm\n" code ".thumb\n"
#else
#define NOT_THUMB(code) code
#endif
#define FUNCTION(name, code)                                                                       \
    ".pushsection .text\n"                                                                         \
    NOT_THUMB(".balign 16\n.globl " name "\n.hidden " name "\n.type " name ", %function\n"         \
              name ":\n" code ".size " name ", . - " name "\n")                                    \
    ".popsection\n"

__attribute__((__used__)) struct paramlog_definition_ plg_definitions[PLG_STUB_COUNT];
#define DEFINITION_SIZE (4 * __SIZEOF_POINTER__ + 8)
_Static_assert(sizeof *plg_definitions == DEFINITION_SIZE, "the assembly counts on this");

__asm__(FUNCTION("plg_dispatch", ".cfi_startproc\n" DISPATCH ".cfi_endproc\n"));
__asm__(FUNCTION("plg_stubs",
        ".set .Loffset, 0\n"
        ".rept " TEXT(PLG_STUB_COUNT) "\n"
        STUB("plg_definitions + .Loffset")
        ".balign " TEXT(PLG_STUB_SIZE) "\n"
        ".set .Loffset, .Loffset + " TEXT(DEFINITION_SIZE) "\n"
        ".endr\n"));
/* clang-format on */
