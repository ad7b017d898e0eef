/* What the source of a shim uses, which `paramlog run` writes. The functions are in
 * libparamlog-shim.a. A call of a wrapped function goes this way:
 *
 *     stub        has the function's symbol, and so gets the call. It loads its entry's address
 *     dispatch    saves the argument registers, asks the entry where to go, and jumps there
 *     wrapper     has the header's prototype. It logs, calls the real function and logs again
 *
 * The first two are assembly, so that they can also jump past the wrapper, and leave the arguments
 * and the return address as they were. An older version of a function may have other parameters,
 * and dlsym acts on its return address. */
#ifndef PARAMLOG_DETAIL_SHIM_H
#define PARAMLOG_DETAIL_SHIM_H
#pragma GCC system_header

#include <paramlog.h>

#pragma GCC visibility push(hidden)

typedef void (*paramlog_code_)(void);

struct paramlog_entry_ {
    /* Gives the code to jump to. `arguments` are the registers for integers and pointers. */
    paramlog_code_ (*choose)(const struct paramlog_entry_ *entry, const char *return_address,
                             void *const *arguments);
    struct paramlog_wrapped_ *function;
    paramlog_code_ real; /* NULL in an exported stub's entry: it depends on who calls */
    int is_old;          /* `real` is not the version that the header declares */
};

struct paramlog_wrapped_ {
    struct paramlog_entry_ exported;
    const char *name;
    const char *symbol;
    paramlog_code_ stub;
    paramlog_code_ wrapper;
    const void *first_definition;
    int defined_twice;
};

/* One call that is in progress. */
struct paramlog_wrapped_call_ {
    paramlog_code_ real;
    struct paramlog_route_ *route;
    const char *outer; /* the real function that the thread was in before */
};

paramlog_code_ paramlog_choose_(const struct paramlog_entry_ *entry, const char *return_address,
                                void *const *arguments);
void paramlog_begin_call_(struct paramlog_wrapped_call_ *call);
void paramlog_end_call_(const struct paramlog_wrapped_call_ *call);
/* A copy of `model` that names the function, and the place from which it is being called. */
struct paramlog_site_ *paramlog_site_of_call_(const struct paramlog_wrapped_call_ *call,
                                              struct paramlog_site_ *model);

#pragma GCC visibility pop

/* A stub takes 16 bytes. It passes its entry in a register that no argument uses. */
#if defined(__x86_64__) && defined(__LP64__)
#define PARAMLOG_STUB_CODE_(entry) "endbr64; lea " entry "(%rip), %r11; jmp paramlog_dispatch_\n"
#elif defined(__aarch64__)
#define PARAMLOG_STUB_CODE_(entry)                                                                 \
    "hint 34; adrp x16, " entry "; add x16, x16, :lo12:" entry "; b paramlog_dispatch_\n"
#elif defined(__arm__)
#define PARAMLOG_STUB_CODE_(entry)                                                                 \
    "ldr ip, 2f; 1: add ip, pc, ip; b paramlog_dispatch_; 2: .word " entry " - (1b + 8)\n"
#else
#error "paramlog: a shim is for x86-64, AArch64 or 32-bit Arm"
#endif
#define PARAMLOG_STUB_SIZE_ 16

/* Assembly for the function `name`. On 32-bit Arm it is never Thumb code. */
#ifdef __thumb__
#define PARAMLOG_NOT_THUMB_(code) ".arm\n" code ".thumb\n"
#else
#define PARAMLOG_NOT_THUMB_(code) code
#endif
#define PARAMLOG_ASSEMBLY_(name, code)                                                             \
    ".pushsection .text\n" PARAMLOG_NOT_THUMB_(".balign 16\n.globl " name "\n.type " name          \
                                               ", %function\n" name ":\n" code ".size " name       \
                                               ", . - " name "\n") ".popsection\n"

/* Starts the definition of a wrapper. A return address in this section shows a tail call. */
#define PARAMLOG_WRAPPER_ __attribute__((__section__("paramlog_wrappers"))) static

/* The three steps of a wrapper's body. The first takes arguments as PARAMLOG does, and the last
 * takes the result, if there is one. */
#define PARAMLOG_ENTER_WRAPPER_(...)                                                               \
    PARAMLOG_ENTER_WRAPPER_OF_N_(#__VA_ARGS__, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_REAL_(wrapper) ((__typeof__(wrapper) *)paramlog_call_.real)
#define PARAMLOG_EXIT_WRAPPER_(...)                                                                \
    PARAMLOG_EXIT_WRAPPER_OF_N_(PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_ENTER_WRAPPER_OF_N_(written, count, ...)                                          \
    struct paramlog_wrapped_call_ paramlog_call_;                                                  \
    struct paramlog_scope_ paramlog_scope_ = {0};                                                  \
    paramlog_begin_call_(&paramlog_call_);                                                         \
    do {                                                                                           \
        PARAMLOG_SITE_(paramlog_model_, PARAMLOG_ROLE_ENTER_, PARAMLOG_INFO, written, 0, count,    \
                       __VA_ARGS__);                                                               \
        struct paramlog_site_ *const paramlog_here_ =                                              \
            paramlog_site_of_call_(&paramlog_call_, &paramlog_model_);                             \
        if (paramlog_is_wanted_(paramlog_here_, PARAMLOG_INFO)) {                                  \
            /* The exit's site is not known yet, so this one stands in for it. */                  \
            PARAMLOG_PASS_(paramlog_enter_, (&paramlog_scope_, paramlog_here_, paramlog_here_),    \
                           count, __VA_ARGS__);                                                    \
        }                                                                                          \
    } while (0)
#define PARAMLOG_EXIT_WRAPPER_OF_N_(count, ...)                                                    \
    do {                                                                                           \
        PARAMLOG_SITE_(paramlog_model_, PARAMLOG_ROLE_EXIT_, PARAMLOG_INFO, "", 0, count, );       \
        if (paramlog_scope_.exit) {                                                                \
            paramlog_scope_.exit = paramlog_site_of_call_(&paramlog_call_, &paramlog_model_);      \
            PARAMLOG_PASS_(paramlog_exit_, (&paramlog_scope_), count, __VA_ARGS__);                \
        }                                                                                          \
        paramlog_end_call_(&paramlog_call_);                                                       \
    } while (0)

/* Sends the calls of `symbol` to `wrapper`. Their lines have func=`name`. Both are strings. */
#define PARAMLOG_EXPORT_(wrapper, name, symbol)                                                    \
    __attribute__((__visibility__("hidden"))) void wrapper##_stub_(void);                          \
    __attribute__((__visibility__("hidden"), __used__, __section__("paramlog_functions"),          \
                   __aligned__(sizeof(void *)))) struct paramlog_wrapped_ wrapper##_entry_ = {     \
        {paramlog_choose_, &wrapper##_entry_, 0, 0},                                               \
        name,                                                                                      \
        symbol,                                                                                    \
        wrapper##_stub_,                                                                           \
        (paramlog_code_)wrapper,                                                                   \
        0,                                                                                         \
        0};                                                                                        \
    __asm__(PARAMLOG_ASSEMBLY_(                                                                    \
        symbol, PARAMLOG_STUB_CODE_(#wrapper "_entry_")) ".globl " #wrapper                        \
                                                         "_stub_\n.hidden " #wrapper "_stub_\n"    \
                                                         ".set " #wrapper "_stub_, " symbol "\n")

#endif
