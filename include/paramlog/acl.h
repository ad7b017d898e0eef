/* Arm Compute Library's names, for code that comes from there. Include this before any other
 * header of paramlog. */
#ifndef PARAMLOG_ACL_H
#define PARAMLOG_ACL_H

/* With any value, as there, it turns logging on, unless PARAMLOG_ENABLED says otherwise. */
#ifdef ARM_COMPUTE_LOGGING_ENABLED
#ifndef PARAMLOG_ENABLED
#define PARAMLOG_ENABLED 1
#elif defined(PARAMLOG_H) && !PARAMLOG_ENABLED
#error "paramlog: include <paramlog/acl.h> first, or ARM_COMPUTE_LOGGING_ENABLED has no effect"
#endif
#endif

#include <paramlog.h>

/* It has no parameters, so that PARAMLOG sees the arguments as they were written. */
#undef ARM_COMPUTE_LOG_PARAMS
#define ARM_COMPUTE_LOG_PARAMS PARAMLOG

#endif
