/* The checks in C++. The operands go to a member of `evidence`, which judges them and, if the check
 * fails, keeps what the report needs. */
#ifndef PARAMLOG_DETAIL_CXX_CHECK_H
#define PARAMLOG_DETAIL_CXX_CHECK_H
#pragma GCC system_header

extern "C++" {
#include <type_traits>

namespace paramlog_cxx_
{
namespace
{

template <class T_> constexpr bool is_compound = __is_class(T_) || __is_union(T_);
template <class T_>
constexpr bool is_plain_number = !is_compound<T_> && std::is_convertible<T_, double>::value;
/* Unlike std::is_integral, it knows enums and __int128. T_ is a plain number. */
template <class T_> constexpr bool is_whole = decltype(+T_())(1) / 2 == 0;

/* Scalars go by value, as no reference binds to a packed field or an undefined constant. */
template <class T_, std::enable_if_t<!is_compound<T_>, int> = 0>
PARAMLOG_ANYWHERE_ constexpr T_ operand(T_ scalar)
{
    return scalar;
}
template <class T_, std::enable_if_t<is_compound<T_>, int> = 0>
PARAMLOG_ANYWHERE_ constexpr const T_ &operand(const T_ &object)
{
    return object;
}

#define PARAMLOG_OPERATOR_(name, op)                                                               \
    struct name {                                                                                  \
        template <class A_, class B_>                                                              \
        static PARAMLOG_ANYWHERE_ constexpr bool holds(const A_ &a, const B_ &b)                   \
        {                                                                                          \
            return static_cast<bool>(a op b);                                                      \
        }                                                                                          \
    };
PARAMLOG_OPERATOR_(paramlog_eq_, ==)
PARAMLOG_OPERATOR_(paramlog_ne_, !=)
PARAMLOG_OPERATOR_(paramlog_lt_, <)
PARAMLOG_OPERATOR_(paramlog_le_, <=)
PARAMLOG_OPERATOR_(paramlog_gt_, >)
PARAMLOG_OPERATOR_(paramlog_ge_, >=)

/* A type that keeps the value of a T_ when it meets an Other. */
template <class T_, class Other>
using widened =
    std::conditional_t<is_whole<T_> && !is_whole<Other>,
                       std::conditional_t<(sizeof(T_) > 4), long double, double>, decltype(+T_())>;

template <class Op, class A_, class B_>
PARAMLOG_ANYWHERE_ constexpr bool compares(const A_ &a, const B_ &b)
{
    if constexpr (is_plain_number<A_> && is_plain_number<B_>) {
        using common = decltype(widened<A_, B_>() + widened<B_, A_>());
        /* Integers of opposite signs are in the order of their signs. */
        if (is_whole<A_> && is_whole<B_> && (+a < 0) != (+b < 0)) {
            return Op::holds(+b < 0, +a < 0);
        }
        return Op::holds(static_cast<common>(a), static_cast<common>(b));
    } else if constexpr (std::is_pointer<A_>::value && std::is_integral<B_>::value) {
        return compares<Op>(reinterpret_cast<uintptr_t>(a), b); /* NULL has become an integer */
    } else if constexpr (std::is_integral<A_>::value && std::is_pointer<B_>::value) {
        return compares<Op>(a, reinterpret_cast<uintptr_t>(b));
    } else {
        return Op::holds(a, b);
    }
}

template <class T_> const paramlog_tensor_info *info_of(const T_ &tensor)
{
    if constexpr (std::is_convertible<const T_ *, const paramlog_tensor_info *>::value) {
        return &tensor;
    } else if constexpr (std::is_convertible<const T_ *, const paramlog_tensor *>::value) {
        return &tensor.info;
    } else if constexpr (std::is_pointer<T_>::value) {
        return tensor ? info_of(*tensor) : nullptr;
    } else {
        static_assert(std::is_null_pointer<T_>::value || std::is_same<T_, decltype(NULL)>::value,
                      "paramlog: this check takes a paramlog_tensor or a paramlog_tensor_info");
        return nullptr;
    }
}

/* A pointer that is compared may be the end of a buffer, so it is never followed, unless it is text
 * that an object compares itself with. */
template <class Other, class T_> PARAMLOG_ANYWHERE_ decltype(auto) compared(const T_ &value)
{
    if constexpr (std::is_pointer<T_>::value &&
                  !(std::is_convertible<T_, const char *>::value && is_compound<Other> &&
                    !std::is_constructible<bool, Other>::value)) {
        return reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(value));
    } else {
        return value;
    }
}

template <class T_> const T_ &tensor_or_null(const T_ &tensor)
{
    return tensor;
}
inline decltype(nullptr) tensor_or_null(const decltype(NULL) &)
{
    return nullptr;
}

struct evidence {
    paramlog_fault_ fault;
#if PARAMLOG_LOGS_
    argument first, second;

    template <class A_, class B_> void keep(const A_ &a, const B_ &b)
    {
        first = argument(a);
        second = argument(b);
    }
#else
    template <class A_, class B_> PARAMLOG_ANYWHERE_ void keep(const A_ &, const B_ &) {}
#endif

    template <class Op, class A_, class B_>
    PARAMLOG_ANYWHERE_ constexpr bool compare(const A_ &a, const B_ &b)
    {
        const bool holds = compares<Op>(a, b);
        if (!holds) {
            keep(compared<B_>(a), compared<A_>(b));
        }
        return holds;
    }

    template <class T_, class... Member>
    PARAMLOG_ANYWHERE_ constexpr bool among(const T_ &x, const Member &...members)
    {
        const bool holds = (compares<paramlog_eq_>(x, members) || ...);
        if (!holds) {
            keep(compared<T_>(x), nullptr);
        }
        return holds;
    }

    template <class Judge, class A_, class B_> bool relate(Judge judge, const A_ &a, const B_ &b)
    {
        fault = judge(info_of(a), info_of(b));
        if (fault.cause) {
            keep(tensor_or_null(a), tensor_or_null(b));
        }
        return !fault.cause;
    }

    template <class Order, class Count> bool permute(const Order &whole, Count given)
    {
        const auto *const order = whole;
        static_assert(is_whole<std::decay_t<decltype(*order)>> && is_whole<Count>,
                      "paramlog: this check takes integers, and their count");
        const int64_t room = std::extent<Order>::value ? std::extent<Order>::value : INT64_MAX;
        const int64_t count = static_cast<int64_t>(given);
        fault = paramlog_permutes_(order, sizeof *order, count, room);
#if PARAMLOG_LOGS_
        if (fault.cause) {
            keep(wrap<PARAMLOG_FORM_LIST_>(order, count < room ? count : room), given);
        }
#endif
        return !fault.cause;
    }
};

} // namespace
} // namespace paramlog_cxx_
}

#define PARAMLOG_HELD_(x) ::paramlog_cxx_::operand(PARAMLOG_OPERAND_(x))
#define PARAMLOG_JUDGE_(n, ...)                                                                    \
    __extension__({                                                                                \
        ::paramlog_cxx_::evidence n{};                                                             \
        PARAMLOG_VERDICT_(n, __VA_ARGS__);                                                         \
    })

#define PARAMLOG_IF_COMPARES_(how, n, message, keys, x, y, ...)                                    \
    PARAMLOG_JUDGE_(                                                                               \
        n, n.compare<::paramlog_cxx_::PARAMLOG_FIRST_ how>(PARAMLOG_HELD_(x), PARAMLOG_HELD_(y)),  \
        keys, (msg, x, y), (message, n.first, n.second), __VA_ARGS__)

#define PARAMLOG_IF_PRESENT_(n, message, keys, x, ...)                                             \
    __extension__({                                                                                \
        PARAMLOG_VERDICT_(n, ::paramlog_cxx_::paramlog_ne_::holds(PARAMLOG_HELD_(x), nullptr),     \
                          keys, (msg, x), (message, nullptr), __VA_ARGS__);                        \
    })

#define PARAMLOG_IF_AMONG_(how, n, message, keys, x, set, ...)                                     \
    PARAMLOG_JUDGE_(n,                                                                             \
                    n.among(PARAMLOG_HELD_(x) PARAMLOG_EACH_MEMBER_(PARAMLOG_NEXT_MEMBER_, ~,      \
                                                                    PARAMLOG_SPREAD_ set)),        \
                    keys, (msg, x), (message, n.first), __VA_ARGS__)
#define PARAMLOG_NEXT_MEMBER_(unused, i, rest, x) , PARAMLOG_HELD_(x)

#define PARAMLOG_IF_RELATED_(judge, n, message, keys, x, y, ...)                                   \
    PARAMLOG_JUDGE_(n, n.relate(judge, PARAMLOG_HELD_(x), PARAMLOG_HELD_(y)), keys,                \
                    (msg, fault, x, y), (message, n.fault, n.first, n.second), __VA_ARGS__)

#define PARAMLOG_IF_PERMUTES_(how, n, message, keys, x, y, ...)                                    \
    PARAMLOG_JUDGE_(n, n.permute(PARAMLOG_OPERAND_(x), PARAMLOG_OPERAND_(y)), keys,                \
                    (msg, fault, x, y), (message, n.fault, n.first, n.second), __VA_ARGS__)

#endif
