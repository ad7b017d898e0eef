/* What the checks decide, in ISO C++11, for every build. */
#ifndef PARAMLOG_DETAIL_CXX_CONDITIONS_H
#define PARAMLOG_DETAIL_CXX_CONDITIONS_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

extern "C++" {
#include <type_traits>

namespace paramlog_cxx_
{
namespace
{

template <bool Condition> using only_if = typename std::enable_if<Condition, int>::type;

template <class T_>
struct is_compound
    : std::integral_constant<bool, std::is_class<T_>::value || std::is_union<T_>::value> {
};
template <class T_>
struct is_plain_number : std::conditional<is_compound<T_>::value, std::false_type,
                                          std::is_convertible<T_, double>>::type {
};
/* Unlike std::is_integral, it knows enums and __int128. T_ is a plain number. */
template <class T_> struct is_whole : std::integral_constant<bool, !(decltype(+T_())(1) / 2 > 0)> {
};

/* Scalars go by value, as no reference binds to a packed field or an undefined constant. */
template <class T_, only_if<!is_compound<T_>::value> = 0>
PARAMLOG_ANYWHERE_ constexpr T_ operand(T_ scalar)
{
    return scalar;
}
template <class T_, only_if<is_compound<T_>::value> = 0>
PARAMLOG_ANYWHERE_ constexpr const T_ &operand(const T_ &object)
{
    return object;
}
#define PARAMLOG_NEXT_MEMBER_(unused, i, rest, x) , PARAMLOG_HELD_(x)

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
using widened = typename std::conditional<
    is_whole<T_>::value && !is_whole<Other>::value,
    typename std::conditional<(sizeof(T_) > 4), long double, double>::type, decltype(+T_())>::type;

template <class T_> PARAMLOG_ANYWHERE_ constexpr bool is_negative(T_ number)
{
    return number < T_();
}

/* How an A_ is compared with a B_: with their own operator, but for the two cases below. */
template <class A_, class B_, class = int> struct comparison {
    template <class Op> static PARAMLOG_ANYWHERE_ constexpr bool holds(const A_ &a, const B_ &b)
    {
        return Op::holds(a, b);
    }
};

/* Integers of opposite signs are in the order of their signs. Other numbers convert without harm.
 */
template <class A_, class B_>
struct comparison<A_, B_, only_if<is_plain_number<A_>::value && is_plain_number<B_>::value>> {
    using common = decltype(widened<A_, B_>() + widened<B_, A_>());
    template <class Op> static PARAMLOG_ANYWHERE_ constexpr bool holds(A_ a, B_ b)
    {
        return is_whole<A_>::value && is_whole<B_>::value && is_negative(+a) != is_negative(+b)
                   ? Op::holds(int(is_negative(+b)), int(is_negative(+a)))
                   : Op::holds(static_cast<common>(a), static_cast<common>(b));
    }
};

/* A pointer and an integer, which is what NULL has become. */
template <class A_, class B_>
struct comparison<A_, B_,
                  only_if<(std::is_pointer<A_>::value && std::is_integral<B_>::value) ||
                          (std::is_integral<A_>::value && std::is_pointer<B_>::value)>> {
    template <class T_>
    using number = typename std::conditional<std::is_pointer<T_>::value, uintptr_t, T_>::type;
    template <class Op> static PARAMLOG_ANYWHERE_ bool holds(A_ a, B_ b)
    {
        return comparison<number<A_>, number<B_>>::template holds<Op>(
            reinterpret_cast<number<A_>>(a), reinterpret_cast<number<B_>>(b));
    }
};

template <class Op, class A_, class B_>
PARAMLOG_ANYWHERE_ constexpr bool compares(const A_ &a, const B_ &b)
{
    return comparison<A_, B_>::template holds<Op>(a, b);
}

template <class T_> PARAMLOG_ANYWHERE_ constexpr bool is_among(const T_ &)
{
    return false;
}
template <class T_, class First, class... Rest>
PARAMLOG_ANYWHERE_ constexpr bool is_among(const T_ &x, const First &first, const Rest &...rest)
{
    return compares<paramlog_eq_>(x, first) || paramlog_cxx_::is_among(x, rest...);
}

/* The info of an operand, chosen by a pointer to the operand. */
struct info_of {
    static paramlog_subject_ at(const paramlog_tensor_info *info)
    {
        return {info, false};
    }
    static paramlog_subject_ at(const paramlog_tensor *tensor)
    {
        return {&tensor->info, true};
    }
    template <class T_> static paramlog_subject_ at(T_ *const *pointer)
    {
        return *pointer ? at(static_cast<const T_ *>(*pointer)) : paramlog_subject_();
    }
    template <class T_,
              only_if<!std::is_pointer<T_>::value &&
                      !std::is_convertible<const T_ *, const paramlog_tensor_info *>::value &&
                      !std::is_convertible<const T_ *, const paramlog_tensor *>::value> = 0>
    static paramlog_subject_ at(const T_ *)
    {
        static_assert(std::is_same<T_, decltype(nullptr)>::value ||
                          std::is_same<T_, decltype(NULL)>::value,
                      "paramlog: this check takes a paramlog_tensor or a paramlog_tensor_info");
        return {nullptr, false};
    }
};

template <class Judge, class A_, class B_>
paramlog_fault_ fault_of_tensors(Judge judge, const A_ &a, const B_ &b)
{
    return judge(info_of::at(&a), info_of::at(&b));
}

template <class Order> constexpr int64_t room_in()
{
    return std::extent<Order>::value ? static_cast<int64_t>(std::extent<Order>::value) : INT64_MAX;
}

template <class Order, class Count> paramlog_fault_ fault_of_order(const Order &whole, Count count)
{
    const auto *const order = whole;
    static_assert(is_whole<typename std::decay<decltype(*order)>::type>::value &&
                      is_whole<Count>::value,
                  "paramlog: this check takes integers, and their count");
    return paramlog_permutes_(order, sizeof *order, static_cast<int64_t>(count), room_in<Order>());
}

inline bool is_none(paramlog_fault_ fault)
{
    return !fault.cause;
}

} // namespace
} // namespace paramlog_cxx_
}

#endif
