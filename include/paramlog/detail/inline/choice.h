/* Whether this file's sites capture their own values: the inline path. Without it every call takes
 * the general path, through the library, and gives the same line.
 *
 * It needs an optimiser, a counter that the processor reads in one instruction, and a thread-local
 * variable that one module can import from another, which Android before version 10 only emulates.
 * It is left out where size matters more, for compilers of GPU code, and under the sanitizers that
 * would misjudge it because they cannot see the library's side. */
#ifndef PARAMLOG_DETAIL_INLINE_CHOICE_H
#define PARAMLOG_DETAIL_INLINE_CHOICE_H
#pragma GCC system_header

#ifdef __has_feature
#if __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define PARAMLOG_SANITIZED_
#endif
#endif

#ifdef __OPTIMIZE_SIZE__
#define PARAMLOG_FOR_SIZE_ 1
#else
#define PARAMLOG_FOR_SIZE_ 0
#endif

#ifndef PARAMLOG_INLINE_
#if defined(__OPTIMIZE__) && !PARAMLOG_FOR_SIZE_ && !defined(__NO_INLINE__) &&                     \
    (defined(__x86_64__) || defined(__aarch64__)) && defined(__linux__) &&                         \
    !defined(PARAMLOG_SANITIZED_) && !defined(__SANITIZE_THREAD__) && !defined(__CUDACC__) &&      \
    !defined(__ANDROID__) && !defined(__HIP__) && !defined(__TINYC__) &&                           \
    !defined(PARAMLOG_BACKEND_NONE)
#define PARAMLOG_INLINE_ 1
#else
#define PARAMLOG_INLINE_ 0
#endif
#endif

/* A function that is always inlined, and one that a file has at most one copy of. Without
 * an optimiser, gcc would emit the second kind in every file unless it is inline. */
#define PARAMLOG_ALWAYS_INLINE_                                                                    \
    static inline __attribute__((__always_inline__, __no_instrument_function__))
#ifdef __OPTIMIZE__
#define PARAMLOG_ONE_COPY_                                                                         \
    static __attribute__((__noinline__, __unused__, __no_instrument_function__))
#else
#define PARAMLOG_ONE_COPY_ static inline __attribute__((__no_instrument_function__))
#endif

/* Makes the optimiser forget what it knows of a variable's value. */
#define PARAMLOG_HIDE_(variable) __asm__("" : "+r"(variable))

#endif
