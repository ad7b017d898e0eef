/* Variables at file scope that a site's constants point to: the unit, the logger's name, and in C
 * the descriptors and links.
 *
 *     PARAMLOG_FILE_VARIABLE_(static int, name) = 1;    defines one
 *     PARAMLOG_REACH_(&name)                            is its address
 *
 * Mostly these add nothing. But under OpenMP's default(none), clang wants every variable that a C
 * region names to be listed by the user, even in the initialiser of a static. It does not ask that
 * of functions. So there `name` is declared as a function, never called, whose symbol is that of
 * the variable. */
#ifndef PARAMLOG_DETAIL_FILE_STATE_H
#define PARAMLOG_DETAIL_FILE_STATE_H
#pragma GCC system_header

#if defined(_OPENMP) && defined(__clang__) && defined(__ELF__) && !defined(__cplusplus)
#define PARAMLOG_FILE_VARIABLE_(declaration, name)                                                 \
    void name(void) __asm__(#name "variable_");                                                    \
    declaration name##variable_
#define PARAMLOG_REACH_(address) ((void *)(address))
#else
#define PARAMLOG_FILE_VARIABLE_(declaration, name) declaration name
#define PARAMLOG_REACH_(address) address
#endif

#endif
