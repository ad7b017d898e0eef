/* Teaches paramlog a type. At file scope, define one of five macros and include this header:
 *
 *     #define PARAMLOG_ENUM enum pool_kind, POOL_MAX, POOL_AVG
 *     #include <paramlog/describe.h>
 *
 *     PARAMLOG_ENUM    T, enumerators...
 *     PARAMLOG_FLAGS   T, enumerators...  an enum of bits, which prints as READ|WRITE|0x100
 *     PARAMLOG_STRUCT  T, fields...       any subset of the fields; `a.b` reaches a nested one
 *     PARAMLOG_VIEW    T, U, fn           logs a T as the result of  U fn(const T *)
 *     PARAMLOG_PRINTER T, fn              logs the text of  int fn(char *, size_t, const T *),
 *                                         which keeps snprintf's contract
 *
 * In C++ a field may be a getter, `rank()`, and a description covers the classes derived from T.
 * With  #define PARAMLOG_TEMPLATE class U, int N  it covers every T such as (grid<U, N>).
 *
 * Descriptions may come in any order, and apply to the calls below them. The first description of
 * a type is the one that counts. There is no include guard: each inclusion takes one description.
 */
#include <paramlog.h>

#ifndef PARAMLOG_WHEN
/* A field takes the wrappers of <paramlog.h>, where a count is another field, a plain number, or a
 * constant in round brackets. PARAMLOG_NAMED("", field) puts the fields of a nested struct in its
 * place. Two more are for fields only. The first logs the field only if the field `tag` equals
 * `value`, as a tagged union needs; the second leaves it out when it is zero, as a struct is
 * whose described fields all are. */
#define PARAMLOG_WHEN(tag, value, field) PARAMLOG_GUARDED_(EQUAL, tag, value, field)
#define PARAMLOG_OPTIONAL(field) PARAMLOG_GUARDED_(NONZERO, PARAMLOG_EXPRESSION_(field), 0, field)
#endif

#if defined(PARAMLOG_ENUM) + defined(PARAMLOG_FLAGS) + defined(PARAMLOG_STRUCT) +                  \
        defined(PARAMLOG_VIEW) + defined(PARAMLOG_PRINTER) !=                                      \
    1
#error "paramlog: define one of PARAMLOG_ENUM, _FLAGS, _STRUCT, _VIEW and _PRINTER each time"
#elif PARAMLOG_LOGS_ && defined(__cplusplus)
#include <paramlog/detail/cxx/describe_one.h>
#elif PARAMLOG_LOGS_
#include <paramlog/detail/c/describe_one.h>
#elif defined(PARAMLOG_TEMPLATE)
/* Its function is a template, which is never reported as unused. */
#elif defined(PARAMLOG_VIEW)
PARAMLOG_MENTION_(PARAMLOG_AS_VIEW_, PARAMLOG_VIEW)
#elif defined(PARAMLOG_PRINTER)
PARAMLOG_MENTION_(PARAMLOG_AS_PRINTER_, PARAMLOG_PRINTER)
#endif

#undef PARAMLOG_ENUM
#undef PARAMLOG_FLAGS
#undef PARAMLOG_STRUCT
#undef PARAMLOG_VIEW
#undef PARAMLOG_PRINTER
#undef PARAMLOG_TEMPLATE
/* Defined beside the description of each of our own types: no other type waits for it, and its
 * enumerators print in lower case, without their common prefix. */
#undef PARAMLOG_BUILTIN_
