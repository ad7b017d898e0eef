/* Which back end is compiled. Every back end's files are in every build, and all but one's compile
 * to nothing. So the list of sources, and the single header, are the same on every system.
 *
 * The compiler's own macros decide, unless PARAMLOG_BACKEND_POSIX or PARAMLOG_BACKEND_NONE is
 * defined. Exactly one of the four names below is 1, and the others are 0. */
#ifndef PLG_CHOICE_H
#define PLG_CHOICE_H

#if defined(PARAMLOG_BACKEND_NONE)
#define PLG_OS_NONE 1
#elif defined(PARAMLOG_BACKEND_POSIX)
#define PLG_OS_POSIX 1
#elif defined(_WIN32)
#define PLG_OS_WINDOWS 1
#elif defined(__linux__) && !defined(__ANDROID__)
#define PLG_OS_LINUX 1
#elif defined(__unix__) || defined(__APPLE__)
#define PLG_OS_POSIX 1
#else
#define PLG_OS_NONE 1
#endif

#ifndef PLG_OS_LINUX
#define PLG_OS_LINUX 0
#endif
#ifndef PLG_OS_POSIX
#define PLG_OS_POSIX 0
#endif
#ifndef PLG_OS_WINDOWS
#define PLG_OS_WINDOWS 0
#endif
#ifndef PLG_OS_NONE
#define PLG_OS_NONE 0
#endif

/* Two back ends share the files in os/unix/. */
#define PLG_OS_UNIX (PLG_OS_LINUX || PLG_OS_POSIX)

#endif
