/* For inline code of ours that follows a pointer itself: views of built-in types, and checks. */
#ifndef PARAMLOG_DETAIL_READABLE_H
#define PARAMLOG_DETAIL_READABLE_H

#include <paramlog/detail/device.h>
#include <stddef.h>
#include <stdint.h>

/* In the place of a size: as far as a NUL. */
#define PARAMLOG_UP_TO_NUL_ SIZE_MAX

#if PARAMLOG_LOGS_
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* 0 if the setting `pointers` is `check`, and the memory cannot be read. */
int paramlog_readable_(const void *start, size_t size);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#define PARAMLOG_READABLE_(start, size) paramlog_readable_(start, size)
#else
#define PARAMLOG_READABLE_(start, size) ((void)(start), (void)(size), 1)
#endif

#endif
