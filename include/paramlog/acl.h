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

#if PARAMLOG_LOGS_ && defined(__cplusplus)
/* As there, a pointer to a class prints through the class's to_string or operator<<. */
extern "C++" {
template <class T_> std::true_type paramlog_prints_pointers_(paramlog_selector_<T_>);
}
#endif

/* It has no parameters, so that PARAMLOG sees the arguments as they were written. */
#undef ARM_COMPUTE_LOG_PARAMS
#define ARM_COMPUTE_LOG_PARAMS PARAMLOG

#endif
