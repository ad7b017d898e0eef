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
#include <paramlog/detail/readable.h>

#pragma GCC visibility push(hidden)

typedef void (*paramlog_code_)(void);

/* A function of the library. */
struct paramlog_wrapped_ {
    const char *symbol;
    paramlog_code_ wrapper; /* NULL if only PARAMLOG_ASK_ needs it */
    const char *name;
    const char *input_keys, *output_keys; /* with commas between */
    /* The shim fills in the rest. */
    struct paramlog_wrapped_ *next;
    struct paramlog_definition_ *definitions;
    const char *version;
};

/* Holds a small argument or result while its line is written. */
union paramlog_input_room_ {
    struct paramlog_items_ items;
    long double aligned;
};

/* One call that is in progress. */
struct paramlog_wrapped_call_ {
    const struct paramlog_site_ *model; /* from which its sites are made */
    /* The arguments, and later the result. Each has a place in these three arrays. */
    const struct paramlog_ref_ **refs;
    const void **values;
    union paramlog_input_room_ *rooms;
    size_t input_count;
    struct paramlog_scope_ scope; /* has the outputs */
    paramlog_code_ real;
    struct paramlog_route_ *route;
    const struct paramlog_route_ *outer;
    uint64_t paused_at;  /* when logging began, or 0 if no call around this one is timed */
    uint64_t logging_ns; /* the thread's total when the real function began */
};

/* The first and the third return whether a line is wanted. If so, the wrapper adds its values, and
 * calls the function that follows. */
int paramlog_begin_call_(struct paramlog_wrapped_call_ *call, const struct paramlog_site_ *model,
                         const struct paramlog_ref_ **refs, const void **values,
                         union paramlog_input_room_ *rooms, struct paramlog_output_ *outputs);
void paramlog_log_entry_(void *frame, void *return_address, struct paramlog_wrapped_call_ *call);
int paramlog_end_call_(struct paramlog_wrapped_call_ *call);
void paramlog_log_exit_(struct paramlog_wrapped_call_ *call);
/* Another function of the library that is being called, or NULL if that has none. */
paramlog_code_ paramlog_beside_(const struct paramlog_wrapped_call_ *call, const char *symbol);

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

/* A wrapper's body, in outline:
 *
 *     PARAMLOG_BEGIN_(most inputs, most outputs) {
 *         PARAMLOG_INPUT_(argument); ...
 *         PARAMLOG_LOG_ENTRY_();
 *     }
 *     result = PARAMLOG_REAL_(wrapper)(arguments);
 *     PARAMLOG_END_() {
 *         PARAMLOG_INPUT_(result); PARAMLOG_OUTPUT_(PARAMLOG_OUT(argument)); ...
 *         PARAMLOG_LOG_EXIT_();
 *     }
 *
 * Each value is a statement of its own, since the macros take some milliseconds to compile for
 * each. So thousands of wrappers can share a few functions that hold those statements. */
#define PARAMLOG_BEGIN_(inputs, outputs)                                                           \
    PARAMLOG_STATIC_SITE_(paramlog_model_, 1, PARAMLOG_ROLE_ENTER_, 0, 0, "", "");                 \
    const struct paramlog_ref_ *paramlog_types_[(inputs) + 1];                                     \
    const void *paramlog_inputs_[(inputs) + 1];                                                    \
    union paramlog_input_room_ paramlog_rooms_[(inputs) + 1];                                      \
    struct paramlog_output_ paramlog_outputs_[(outputs) + 1];                                      \
    struct paramlog_wrapped_call_ paramlog_call_[1];                                               \
    if (paramlog_begin_call_(paramlog_call_, &paramlog_model_, paramlog_types_, paramlog_inputs_,  \
                             paramlog_rooms_, paramlog_outputs_))
#define PARAMLOG_LOG_ENTRY_() paramlog_log_entry_(PARAMLOG_THIS_CALL_, paramlog_call_)
#define PARAMLOG_REAL_(wrapper) ((__typeof__(wrapper) *)paramlog_call_->real)
#define PARAMLOG_END_() if (paramlog_end_call_(paramlog_call_))
#define PARAMLOG_LOG_EXIT_() paramlog_log_exit_(paramlog_call_)

/* These take an argument of PARAMLOG_SCOPE. A tensor, and a value that is larger than the room of
 * an input, are kept on the stack of the function that has the statement. */
#define PARAMLOG_INPUT_(x)                                                                         \
    do {                                                                                           \
        PARAMLOG_DECLARE_FRAME_(1, x)                                                              \
        const size_t paramlog_at_ = paramlog_call_->input_count++;                                 \
        void *const paramlog_copy_ =                                                               \
            PARAMLOG_CHOOSE_(sizeof(struct paramlog_frame_) <= sizeof(union paramlog_input_room_), \
                             paramlog_call_->rooms + paramlog_at_,                                 \
                             __builtin_alloca(sizeof(struct paramlog_frame_)));                    \
        paramlog_call_->refs[paramlog_at_] = paramlog_refs_;                                       \
        paramlog_call_->values[paramlog_at_] = paramlog_copy_;                                     \
        __builtin_memcpy(paramlog_copy_, PARAMLOG_FRAME_(1, x), sizeof(struct paramlog_frame_));   \
    } while (0)
#define PARAMLOG_OUTPUT_(x)                                                                        \
    do {                                                                                           \
        typedef PARAMLOG_DECLARE_OUTPUTS_(paramlog_room_, 1, x)                                    \
            paramlog_room_ *const paramlog_kept_ = __builtin_alloca(sizeof(paramlog_room_));       \
        struct paramlog_scope_ paramlog_one_;                                                      \
        PARAMLOG_KEEP_OUTPUTS_(paramlog_one_, (*paramlog_kept_), 1, x)                             \
        paramlog_call_->scope.outputs[paramlog_call_->scope.output_count++] =                      \
            *paramlog_one_.outputs;                                                                \
    } while (0)

/* The count that another function of the library gives through the argument PARAMLOG_ANSWER_, or 0.
 */
#define PARAMLOG_ASK_(function, ...)                                                               \
    __extension__({                                                                                \
        int paramlog_answer_ = 0;                                                                  \
        const paramlog_code_ paramlog_asked_ = paramlog_beside_(paramlog_call_, #function);        \
        if (paramlog_asked_) {                                                                     \
            ((__typeof__(function) *)paramlog_asked_)(__VA_ARGS__);                                \
        }                                                                                          \
        paramlog_answer_;                                                                          \
    })
#define PARAMLOG_ANSWER_ (&paramlog_answer_)

/* Sends the calls of `symbol` to `wrapper`. Their lines have func=`name`. */
#define PARAMLOG_EXPORT_(name, symbol, wrapper, input_keys, output_keys)                           \
    __attribute__((                                                                                \
        __used__, __section__("paramlog_functions"),                                               \
        __aligned__(sizeof(void *)))) static struct paramlog_wrapped_ paramlog_entry_##name = {    \
        symbol, (paramlog_code_)wrapper, #name, input_keys, output_keys, 0, 0, 0}

#endif
