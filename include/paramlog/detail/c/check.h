/* The checks in C. Each operand is evaluated into a variable, which is judged and then logged. */
#ifndef PARAMLOG_DETAIL_C_CHECK_H
#define PARAMLOG_DETAIL_C_CHECK_H
#pragma GCC system_header

/* The comma lets a bit-field through. */
#define PARAMLOG_HOLD_(name, x) const __auto_type name = ((void)0, PARAMLOG_OPERAND_(x));

/* Under sizeof, gcc does not warn that the built-in promotes a float. */
#define PARAMLOG_HELD_CLASS_(held) (sizeof(char[__builtin_classify_type(held) + 1]) - 1)
#define PARAMLOG_HOLDS_INTEGER_(held) (PARAMLOG_HELD_CLASS_(held) - 1 < 4)
#define PARAMLOG_HOLDS_POINTER_(held) (PARAMLOG_HELD_CLASS_(held) == 5)
#define PARAMLOG_HOLDS_REAL_(held) (PARAMLOG_HELD_CLASS_(held) == 8)

/* Declares `name`, and name##number, in which a pointer is its address. */
#define PARAMLOG_HOLD_NUMBER_(name, x)                                                             \
    PARAMLOG_HOLD_(name, x)                                                                        \
    _Static_assert(PARAMLOG_HOLDS_INTEGER_(name) || PARAMLOG_HOLDS_POINTER_(name) ||               \
                       PARAMLOG_HOLDS_REAL_(name),                                                 \
                   "paramlog: only numbers and pointers can be compared");                         \
    const __auto_type name##number = __builtin_choose_expr(                                        \
        PARAMLOG_HOLDS_POINTER_(name),                                                             \
        (uintptr_t) __builtin_choose_expr(PARAMLOG_HOLDS_POINTER_(name), name, 0), name);

/* A pointer that is compared may be the end of a buffer, so it is never followed. */
#define PARAMLOG_COMPARED_(name)                                                                   \
    __builtin_choose_expr(PARAMLOG_HOLDS_POINTER_(name), (const void *)(uintptr_t)name##number,    \
                          name)

/* A zero of a type that keeps the value of x when x meets `other`. */
#define PARAMLOG_WIDE_ZERO_(x, other)                                                              \
    __builtin_choose_expr(PARAMLOG_HOLDS_INTEGER_(x) && PARAMLOG_HOLDS_REAL_(other),               \
                          __builtin_choose_expr(sizeof(x) > 4, 0.0L, 0.0), 0)
#define PARAMLOG_COMMON_(a, b)                                                                     \
    __typeof__(a + PARAMLOG_WIDE_ZERO_(a, b) + (b + PARAMLOG_WIDE_ZERO_(b, a)))
#define PARAMLOG_NEGATIVE_(x) ((__typeof__(x + 0))x < 1 && (__typeof__(x + 0))x != 0)

/* Integers of opposite signs are in the order of their signs. Others convert without harm. */
#define PARAMLOG_COMPARES_(a, op, b)                                                               \
    (PARAMLOG_HOLDS_INTEGER_(a) && PARAMLOG_HOLDS_INTEGER_(b) &&                                   \
             PARAMLOG_NEGATIVE_(a) != PARAMLOG_NEGATIVE_(b)                                        \
         ? PARAMLOG_NEGATIVE_(b) op PARAMLOG_NEGATIVE_(a)                                          \
         : (PARAMLOG_COMMON_(a, b))a op(PARAMLOG_COMMON_(a, b)) b)

#define PARAMLOG_IF_COMPARES_(how, n, message, keys, x, y, ...)                                    \
    __extension__({                                                                                \
        PARAMLOG_HOLD_NUMBER_(n##a, x)                                                             \
        PARAMLOG_HOLD_NUMBER_(n##b, y)                                                             \
        PARAMLOG_VERDICT_(n, PARAMLOG_COMPARES_(n##a##number, PARAMLOG_SECOND_ how, n##b##number), \
                          keys, (msg, x, y),                                                       \
                          (message, PARAMLOG_COMPARED_(n##a), PARAMLOG_COMPARED_(n##b)),           \
                          __VA_ARGS__);                                                            \
    })

#define PARAMLOG_IF_PRESENT_(n, message, keys, x, ...)                                             \
    __extension__({                                                                                \
        PARAMLOG_HOLD_(n##a, x)                                                                    \
        _Static_assert(PARAMLOG_HOLDS_POINTER_(n##a), "paramlog: this check takes a pointer");     \
        PARAMLOG_VERDICT_(n, n##a != 0, keys, (msg, x), (message, (void *)0), __VA_ARGS__);        \
    })

#define PARAMLOG_IF_AMONG_(how, n, message, keys, x, set, ...)                                     \
    __extension__({                                                                                \
        PARAMLOG_HOLD_NUMBER_(n##a, x)                                                             \
        PARAMLOG_EACH_MEMBER_(PARAMLOG_HOLD_MEMBER_, n, set)                                       \
        PARAMLOG_VERDICT_(n, PARAMLOG_EACH_MEMBER_(PARAMLOG_IS_MEMBER_, n, set) 0, keys, (msg, x), \
                          (message, PARAMLOG_COMPARED_(n##a)), __VA_ARGS__);                       \
    })
#define PARAMLOG_HOLD_MEMBER_(n, i, rest, x) PARAMLOG_HOLD_NUMBER_(n##m##i, x)
#define PARAMLOG_IS_MEMBER_(n, i, rest, x) PARAMLOG_COMPARES_(n##a##number, ==, n##m##i##number) ||

/* Declares `name`, and name##info. A tensor starts with its info, and `void *` is for NULL. */
/* clang-format off */
#define PARAMLOG_INFO_OF_(held)                                                                    \
    _Generic(held, paramlog_tensor: &held, paramlog_tensor *: held, const paramlog_tensor *: held, \
             paramlog_tensor_info: &held, paramlog_tensor_info *: held,                            \
             const paramlog_tensor_info *: held, void *: held, default: 0)
/* clang-format on */
#define PARAMLOG_HOLD_TENSOR_(name, x)                                                             \
    PARAMLOG_HOLD_(name, x)                                                                        \
    _Static_assert(PARAMLOG_HOLDS_POINTER_(PARAMLOG_INFO_OF_(name)),                               \
                   "paramlog: this check takes a paramlog_tensor or a paramlog_tensor_info");      \
    const paramlog_subject_ name##info = {(const paramlog_tensor_info *)PARAMLOG_INFO_OF_(name),   \
                                          PARAMLOG_IS_TENSOR_(name)};

#define PARAMLOG_IF_RELATED_(judge, n, message, keys, x, y, ...)                                   \
    __extension__({                                                                                \
        PARAMLOG_HOLD_TENSOR_(n##a, x)                                                             \
        PARAMLOG_HOLD_TENSOR_(n##b, y)                                                             \
        const paramlog_fault_ n##fault = judge(n##a##info, n##b##info);                            \
        PARAMLOG_VERDICT_(n, !n##fault.cause, keys, (msg, fault, x, y),                            \
                          (message, n##fault, n##a, n##b), __VA_ARGS__);                           \
    })

/* An array without a constant length is compatible with one of length 0. The conditional keeps
 * __typeof__ from evaluating it. */
#define PARAMLOG_IF_PERMUTES_(how, n, message, keys, x, y, ...)                                    \
    __extension__({                                                                                \
        PARAMLOG_HOLD_(n##a, x)                                                                    \
        PARAMLOG_HOLD_(n##b, y)                                                                    \
        _Static_assert(PARAMLOG_HOLDS_INTEGER_(*n##a) && PARAMLOG_HOLDS_INTEGER_(n##b),            \
                       "paramlog: this check takes integers, and their count");                    \
        typedef __typeof__(*(1 ? 0 : (__typeof__(PARAMLOG_OPERAND_(x)) *)0)) n##whole;             \
        enum {                                                                                     \
            n##sized = !__builtin_types_compatible_p(n##whole, __typeof__(n##a)) &&                \
                       !__builtin_types_compatible_p(n##whole, __typeof__(*n##a)[0])               \
        };                                                                                         \
        const size_t n##bytes = sizeof(*__builtin_choose_expr(n##sized, (n##whole *)0, ""));       \
        const int64_t n##room = n##sized ? (int64_t)(n##bytes / sizeof *n##a) : INT64_MAX;         \
        const int64_t n##count = (int64_t)n##b;                                                    \
        const paramlog_fault_ n##fault =                                                           \
            paramlog_permutes_(n##a, sizeof *n##a, n##count, n##room);                             \
        PARAMLOG_VERDICT_(n, !n##fault.cause, keys, (msg, fault, x, y),                            \
                          (message, n##fault,                                                      \
                           PARAMLOG_ARRAY(n##a, n##count < n##room ? n##count : n##room), n##b),   \
                          __VA_ARGS__);                                                            \
    })

#endif
