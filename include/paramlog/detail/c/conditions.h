/* What the checks decide, in ISO C99. An expression there cannot declare a variable to hold an
 * operand, so each goes to a function, along with what its type tells. */
#ifndef PARAMLOG_DETAIL_C_CONDITIONS_H
#define PARAMLOG_DETAIL_C_CONDITIONS_H

#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <stdarg.h>

static inline bool paramlog_holds_(bool condition)
{
    return condition;
}
#define PARAMLOG_IS_TRUE_(x) paramlog_holds_((x) ? true : false)
#define PARAMLOG_IS_PRESENT_(x) paramlog_holds_((x) != NULL)

/* Any number, or an address. */
typedef struct paramlog_number_ {
    long double real; /* an integer's value too, which may be rounded */
    unsigned long long bits;
    bool is_real;
} paramlog_number_;

static inline paramlog_number_ paramlog_real_(long double real)
{
    paramlog_number_ number = {0, 0, true};
    number.real = real;
    return number;
}

static inline paramlog_number_ paramlog_whole_(unsigned long long bits, bool is_signed)
{
    paramlog_number_ number = {0, 0, false};
    number.real = is_signed ? (long double)(long long)bits : (long double)bits;
    number.bits = bits;
    return number;
}

/* PARAMLOG_WIDE_ makes every integer a long long, signed or not, and leaves other types alone.
 * PARAMLOG_ARITHMETIC_ is x if x is a number. For a pointer it is some integer, so that what
 * follows compiles. Without _Generic, that needs a pointer to a complete object. */
#define PARAMLOG_WIDE_(x) (1 ? (x) : 0LL)
#if PARAMLOG_C11_
/* clang-format off */
#define PARAMLOG_ARITHMETIC_(x)                                                                    \
    (PARAMLOG_EXTENSION_ _Generic(PARAMLOG_WIDE_(x), long long: (x), float: (x), double: (x),      \
                                  long double: (x), default: 0ULL))
/* clang-format on */
#else
#define PARAMLOG_ARITHMETIC_(x) ((x) - (1 ? 0 : (x)))
#endif

/* A zero of x's type tells what x is, and does not evaluate it. What is still narrow after
 * PARAMLOG_WIDE_ is an address. */
#define PARAMLOG_ZERO_LIKE_(x) (1 ? 0 : PARAMLOG_ARITHMETIC_(x))
#define PARAMLOG_AS_NUMBER_(x)                                                                     \
    ((PARAMLOG_ZERO_LIKE_(x) + 1) / 2 > 0                                                          \
         ? paramlog_real_((long double)PARAMLOG_ARITHMETIC_(x))                                    \
         : paramlog_whole_((unsigned long long)PARAMLOG_WIDE_(x),                                  \
                           PARAMLOG_ZERO_LIKE_(x) - 1 < 1 &&                                       \
                               sizeof PARAMLOG_WIDE_(x) >= sizeof(long long)))

/* How two numbers stand. An operator is the set of those for which it holds. */
enum {
    paramlog_lt_ = 1,
    paramlog_eq_ = 2,
    paramlog_gt_ = 4,
    paramlog_unordered_ = 8,
    paramlog_le_ = paramlog_lt_ | paramlog_eq_,
    paramlog_ge_ = paramlog_gt_ | paramlog_eq_,
    paramlog_ne_ = paramlog_lt_ | paramlog_gt_ | paramlog_unordered_
};

static inline int paramlog_order_(paramlog_number_ a, paramlog_number_ b)
{
    if (!a.is_real && !b.is_real && (a.real < 0) == (b.real < 0)) {
        return a.bits < b.bits ? paramlog_lt_ : a.bits > b.bits ? paramlog_gt_ : paramlog_eq_;
    }
    if (a.real < b.real) {
        return paramlog_lt_;
    }
    if (a.real > b.real) {
        return paramlog_gt_;
    }
    return a.real <= b.real ? paramlog_eq_ : paramlog_unordered_;
}
#define PARAMLOG_COMPARE_(op, a, b)                                                                \
    paramlog_holds_((paramlog_order_(PARAMLOG_AS_NUMBER_(a), PARAMLOG_AS_NUMBER_(b)) & op) != 0)

/* The members follow x, and each has a 1 before it. A 0 ends them. */
static inline bool paramlog_is_among_(paramlog_number_ x, ...)
{
    bool found = false;
    va_list members;
    va_start(members, x);
    while (!found && va_arg(members, int)) {
        found = paramlog_order_(x, va_arg(members, paramlog_number_)) == paramlog_eq_;
    }
    va_end(members);
    return found;
}
#define PARAMLOG_IS_AMONG_(how, x, set)                                                            \
    paramlog_is_among_(PARAMLOG_AS_NUMBER_(x),                                                     \
                       PARAMLOG_EACH_MEMBER_(PARAMLOG_NEXT_MEMBER_, ~, set) 0)
#define PARAMLOG_NEXT_MEMBER_(unused, i, rest, x) 1, PARAMLOG_AS_NUMBER_(x),

/* Its size tells a tensor, an info, and a pointer to either apart. A tensor starts with its info.
 * An operand that is no pointer is copied to `room`. */
static inline const paramlog_tensor_info *paramlog_info_in_(paramlog_tensor *room, size_t size, ...)
{
    const paramlog_tensor_info *info = &room->info;
    va_list operand;
    va_start(operand, size);
    if (size == sizeof *room) {
        *room = va_arg(operand, paramlog_tensor);
    } else if (size == sizeof room->info) {
        room->info = va_arg(operand, paramlog_tensor_info);
    } else {
        info = size == sizeof(void *) ? va_arg(operand, const paramlog_tensor_info *) : NULL;
    }
    va_end(operand);
    return info;
}

/* The conditional makes a pointer of an array. C99 cannot tell a pointer to a tensor from one to an
 * info. */
#if PARAMLOG_C11_
#define PARAMLOG_HAS_TENSOR_(x) (PARAMLOG_EXTENSION_ PARAMLOG_IS_TENSOR_(1 ? (x) : (x)))
#else
#define PARAMLOG_HAS_TENSOR_(x) (sizeof(1 ? (x) : (x)) == sizeof(paramlog_tensor))
#endif
#define PARAMLOG_INFO_IN_(x)                                                                       \
    paramlog_subject_of_(                                                                          \
        paramlog_info_in_(&(paramlog_tensor){.size = 0}, sizeof(1 ? (x) : (x)), (x)),              \
        PARAMLOG_HAS_TENSOR_(x))
#define PARAMLOG_RELATE_(judge, a, b)                                                              \
    paramlog_holds_(!judge(PARAMLOG_INFO_IN_(a), PARAMLOG_INFO_IN_(b)).cause)

/* `whole` is the size of the operand. An array as large as a pointer passes for a pointer. */
static inline bool paramlog_is_permutation_(const void *order, size_t whole, size_t size,
                                            int64_t count)
{
    const int64_t room = whole == sizeof order ? INT64_MAX : (int64_t)(whole / size);
    return !paramlog_permutes_(order, size, count, room).cause;
}
#define PARAMLOG_PERMUTES_(how, order, n)                                                          \
    paramlog_is_permutation_(order, PARAMLOG_SIZE_OF_(order), sizeof *(order), (int64_t)(n))

/* These two warn of the size of a parameter that is declared as an array, but not of its type's. */
#if PARAMLOG_GCC_OR_CLANG_
#define PARAMLOG_SIZE_OF_(x) sizeof(__typeof__(x))
#else
#define PARAMLOG_SIZE_OF_(x) sizeof(x)
#endif

#endif
