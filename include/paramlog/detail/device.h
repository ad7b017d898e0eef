/* nvcc compiles a file once for the host, and again for each kind of GPU. Code for a GPU logs
 * nothing, so there the macros are those of a build without logging. */
#ifndef PARAMLOG_DETAIL_DEVICE_H
#define PARAMLOG_DETAIL_DEVICE_H
#pragma GCC system_header

/* Whether the macros log. PARAMLOG_ENABLED itself stays as it is, since a program may keep a kernel
 * behind it. */
#if defined(PARAMLOG_ENABLED) && PARAMLOG_ENABLED && !defined(__CUDA_ARCH__)
#define PARAMLOG_LOGS_ 1
#else
#define PARAMLOG_LOGS_ 0
#endif

/* Marks a function that the macros name in a GPU's code too. */
#ifdef __CUDA_ARCH__
#define PARAMLOG_ANYWHERE_ __host__ __device__
#else
#define PARAMLOG_ANYWHERE_
#endif

#endif
