/* Whether the macros log. nvcc compiles a file once for the host, and again for each kind of GPU.
 * Code for a GPU logs nothing, so there the macros are those of a build without logging. */
#ifndef PARAMLOG_DETAIL_DEVICE_H
#define PARAMLOG_DETAIL_DEVICE_H

#include <paramlog/detail/compiler.h>

/* PARAMLOG_ENABLED itself stays as it is, since a program may keep a kernel behind it. After an
 * #error the macros are off, so that it is the only error. */
#if !(defined(PARAMLOG_ENABLED) && PARAMLOG_ENABLED) || defined(__CUDA_ARCH__)
#define PARAMLOG_LOGS_ 0
#elif !PARAMLOG_GNU_
#error                                                                                             \
    "paramlog: logging needs GCC 10 or Clang 13, with GNU C; without PARAMLOG_ENABLED, any compiler will do"
#define PARAMLOG_LOGS_ 0
#elif defined(__cplusplus) && __cplusplus < 201402L
#error "paramlog: to log from C++, compile with -std=c++14 or later"
#define PARAMLOG_LOGS_ 0
#else
#define PARAMLOG_LOGS_ 1
#endif

/* Marks a function that the macros name in a GPU's code too. */
#ifdef __CUDA_ARCH__
#define PARAMLOG_ANYWHERE_ __host__ __device__
#else
#define PARAMLOG_ANYWHERE_
#endif

#endif
