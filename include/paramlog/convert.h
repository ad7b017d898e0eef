/* Conversions between element types. */
#ifndef PARAMLOG_CONVERT_H
#define PARAMLOG_CONVERT_H

/* What happens to a value that does not fit. */
typedef enum paramlog_convert_policy {
    PARAMLOG_CONVERT_WRAP,
    PARAMLOG_CONVERT_SATURATE
} paramlog_convert_policy;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM paramlog_convert_policy, PARAMLOG_CONVERT_WRAP, PARAMLOG_CONVERT_SATURATE
#include <paramlog/describe.h>

#endif
