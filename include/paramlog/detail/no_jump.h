/* PARAMLOG_NO_JUMP_(name) makes it a compile error to jump past it, by goto or switch, to a later
 * place in its block. A scope starts with one whether logging is on or off.
 *
 * gcc would otherwise let C jump past the scope's variable, and then run its cleanup function on
 * whatever the stack holds. But C forbids a jump into the scope of a type that involves an array of
 * variable length. The comma makes this length variable, and the branch that is not taken keeps it
 * from costing an instruction. */
#ifndef PARAMLOG_DETAIL_NO_JUMP_H
#define PARAMLOG_DETAIL_NO_JUMP_H
#pragma GCC system_header

#ifdef __cplusplus
#define PARAMLOG_NO_JUMP_(name) /* C++ forbids a jump past an initialiser */
#else
/* clang-format off */
#define PARAMLOG_NO_JUMP_(name)                                                                    \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wvla\"")                     \
    __extension__ typedef __typeof__(1 ? 0 : (char (*)[((void)0, 1)])0) name                       \
        __attribute__((__unused__));                                                               \
    _Pragma("GCC diagnostic pop")
/* clang-format on */
#endif

#endif
