/* What the source of a shim uses, which `paramlog run` writes. The functions are in
 * libparamlog-shim.a. A call of a wrapped function goes this way:
 *
 *     stub        stands in the place of the real function; see src/os/linux/shim/binding.h
 *     route       says who calls, and whether the call is logged; see calls.c beside it
 *     wrapper     has the header's prototype. It logs, calls the real function and logs again */
#ifndef PARAMLOG_DETAIL_SHIM_H
#define PARAMLOG_DETAIL_SHIM_H
#pragma GCC system_header

#include <paramlog.h>

#pragma GCC visibility push(hidden)

typedef void (*paramlog_code_)(void);

struct paramlog_wrapped_ {
    const char *name;
    const char *symbol;
    paramlog_code_ wrapper;
    /* The shim fills in the rest. */
    struct paramlog_wrapped_ *next;
    struct paramlog_definition_ *definitions;
    const char *version;
};

/* One call that is in progress. */
struct paramlog_wrapped_call_ {
    struct paramlog_scope_ scope;
    paramlog_code_ real;
    struct paramlog_route_ *route;
    const struct paramlog_route_ *outer;
    uint64_t paused_at;  /* when logging began, or 0 if no call around this one is timed */
    uint64_t logging_ns; /* the thread's total when the real function began */
};

/* A wrapper calls these four in order. The third returns whether the entry was logged. */
void paramlog_begin_call_(struct paramlog_wrapped_call_ *call);
void paramlog_before_real_(struct paramlog_wrapped_call_ *call);
int paramlog_after_real_(struct paramlog_wrapped_call_ *call);
void paramlog_end_call_(const struct paramlog_wrapped_call_ *call);
/* A copy of `model` that names the function, and the place from which it is being called. */
struct paramlog_site_ *paramlog_site_of_call_(const struct paramlog_wrapped_call_ *call,
                                              struct paramlog_site_ *model);
/* Another function of the library that is being called, or NULL if that has none. */
paramlog_code_ paramlog_beside_(const struct paramlog_wrapped_call_ *call,
                                const struct paramlog_wrapped_ *function);

#pragma GCC visibility pop

/* Starts the definition of a wrapper. A return address in this section shows a tail call. */
#define PARAMLOG_WRAPPER_ __attribute__((__section__("paramlog_wrappers"))) static

/* A wrapper also passes on arguments that the header does not declare: the argument registers that
 * are left, and the lengths that Fortran adds for strings. The first macro declares so many words,
 * from 1 to 8, and so many reals, and the second passes them. */
#define PARAMLOG_SPARES_(words, reals)                                                             \
    long paramlog_w1_ PARAMLOG_SPARE##words##_(long, w) PARAMLOG_REALS##reals##_(double)
#define PARAMLOG_PASS_SPARES_(words, reals)                                                        \
    paramlog_w1_ PARAMLOG_SPARE##words##_(, w) PARAMLOG_REALS##reals##_()
#define PARAMLOG_SPARE1_(T, n)
#define PARAMLOG_SPARE2_(T, n) PARAMLOG_SPARE1_(T, n), T paramlog_##n##2_
#define PARAMLOG_SPARE3_(T, n) PARAMLOG_SPARE2_(T, n), T paramlog_##n##3_
#define PARAMLOG_SPARE4_(T, n) PARAMLOG_SPARE3_(T, n), T paramlog_##n##4_
#define PARAMLOG_SPARE5_(T, n) PARAMLOG_SPARE4_(T, n), T paramlog_##n##5_
#define PARAMLOG_SPARE6_(T, n) PARAMLOG_SPARE5_(T, n), T paramlog_##n##6_
#define PARAMLOG_SPARE7_(T, n) PARAMLOG_SPARE6_(T, n), T paramlog_##n##7_
#define PARAMLOG_SPARE8_(T, n) PARAMLOG_SPARE7_(T, n), T paramlog_##n##8_
#define PARAMLOG_REALS0_(T)
#define PARAMLOG_REALS1_(T) , T paramlog_r1_ PARAMLOG_SPARE1_(T, r)
#define PARAMLOG_REALS2_(T) , T paramlog_r1_ PARAMLOG_SPARE2_(T, r)
#define PARAMLOG_REALS3_(T) , T paramlog_r1_ PARAMLOG_SPARE3_(T, r)
#define PARAMLOG_REALS4_(T) , T paramlog_r1_ PARAMLOG_SPARE4_(T, r)
#define PARAMLOG_REALS5_(T) , T paramlog_r1_ PARAMLOG_SPARE5_(T, r)
#define PARAMLOG_REALS6_(T) , T paramlog_r1_ PARAMLOG_SPARE6_(T, r)
#define PARAMLOG_REALS7_(T) , T paramlog_r1_ PARAMLOG_SPARE7_(T, r)
#define PARAMLOG_REALS8_(T) , T paramlog_r1_ PARAMLOG_SPARE8_(T, r)

/* The three steps of a wrapper's body. The first takes arguments as PARAMLOG does, and the last
 * takes the result, if there is one. */
#define PARAMLOG_ENTER_WRAPPER_(...)                                                               \
    PARAMLOG_ENTER_WRAPPER_OF_N_(#__VA_ARGS__, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_REAL_(wrapper) ((__typeof__(wrapper) *)paramlog_call_.real)
#define PARAMLOG_EXIT_WRAPPER_(...)                                                                \
    PARAMLOG_EXIT_WRAPPER_OF_N_(PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_ENTER_WRAPPER_OF_N_(written, count, ...)                                          \
    struct paramlog_wrapped_call_ paramlog_call_;                                                  \
    paramlog_begin_call_(&paramlog_call_);                                                         \
    do {                                                                                           \
        PARAMLOG_SITE_(paramlog_model_, PARAMLOG_ROLE_ENTER_, PARAMLOG_INFO, written, 0, count,    \
                       __VA_ARGS__);                                                               \
        struct paramlog_site_ *const paramlog_here_ =                                              \
            paramlog_site_of_call_(&paramlog_call_, &paramlog_model_);                             \
        if (paramlog_is_wanted_(paramlog_here_, PARAMLOG_INFO)) {                                  \
            /* The exit's site is not known yet, so this one stands in for it. */                  \
            PARAMLOG_PASS_(paramlog_enter_,                                                        \
                           (&paramlog_call_.scope, paramlog_here_, paramlog_here_), count,         \
                           __VA_ARGS__);                                                           \
        }                                                                                          \
        paramlog_before_real_(&paramlog_call_);                                                    \
    } while (0)
#define PARAMLOG_EXIT_WRAPPER_OF_N_(count, ...)                                                    \
    do {                                                                                           \
        PARAMLOG_SITE_(paramlog_model_, PARAMLOG_ROLE_EXIT_, PARAMLOG_INFO, "", 0, count, );       \
        if (paramlog_after_real_(&paramlog_call_)) {                                               \
            paramlog_call_.scope.exit = paramlog_site_of_call_(&paramlog_call_, &paramlog_model_); \
            PARAMLOG_PASS_(paramlog_exit_, (&paramlog_call_.scope), count, __VA_ARGS__);           \
        }                                                                                          \
        paramlog_end_call_(&paramlog_call_);                                                       \
    } while (0)

/* Sends the calls of `symbol` to `wrapper`. Their lines have func=`name`. Both are strings. */
#define PARAMLOG_EXPORT_(wrapper, name, symbol)                                                    \
    __attribute__((                                                                                \
        __used__, __section__("paramlog_functions"),                                               \
        __aligned__(sizeof(void *)))) static struct paramlog_wrapped_ wrapper##_entry_ = {         \
        name, symbol, (paramlog_code_)wrapper}

#endif
