/* The few calls of POSIX that portable suites make and MinGW lacks. */
#ifndef TESTS_SUPPORT_WINDOWS_POSIX_H
#define TESTS_SUPPORT_WINDOWS_POSIX_H

#include <stdio.h>

#ifndef __cplusplus
#define setenv(name, value, overwrite) _putenv_s(name, value)
#define timegm _mkgmtime
#define gmtime_r(seconds, date) (gmtime_s(date, seconds) ? NULL : (date))

/* One can be open at a time. Its text is there once it has been closed. */
FILE *open_memstream(char **text, size_t *size);
int close_any_stream(FILE *stream);
#define fclose(stream) close_any_stream(stream)
#endif

#endif
