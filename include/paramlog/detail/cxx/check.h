/* The checks in C++, with logging on. The operands go to a member of `evidence`, which judges them
 * and, if the check fails, keeps what the report needs. */
#ifndef PARAMLOG_DETAIL_CXX_CHECK_H
#define PARAMLOG_DETAIL_CXX_CHECK_H
#pragma GCC system_header

#include <paramlog/detail/cxx/conditions.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* A pointer that is compared may be the end of a buffer, so it is never followed, unless it is text
 * that an object compares itself with. */
template <class Other, class T_> decltype(auto) compared(const T_ &value)
{
    if constexpr (std::is_pointer<T_>::value &&
                  !(std::is_convertible<T_, const char *>::value && is_compound<Other>::value &&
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
    argument first{argument::zeroed()}, second{argument::zeroed()};

    template <class A_, class B_> void keep(const A_ &a, const B_ &b)
    {
        first = argument(a);
        second = argument(b);
    }

    template <class Op, class A_, class B_> constexpr bool compare(const A_ &a, const B_ &b)
    {
        const bool holds = compares<Op>(a, b);
        if (!holds) {
            keep(compared<B_>(a), compared<A_>(b));
        }
        return holds;
    }

    template <class T_, class... Member> constexpr bool among(const T_ &x, const Member &...members)
    {
        const bool holds = paramlog_cxx_::is_among(x, members...);
        if (!holds) {
            keep(compared<T_>(x), nullptr);
        }
        return holds;
    }

    template <class Judge, class A_, class B_> bool relate(Judge judge, const A_ &a, const B_ &b)
    {
        fault = paramlog_cxx_::fault_of_tensors(judge, a, b);
        if (fault.cause) {
            keep(tensor_or_null(a), tensor_or_null(b));
        }
        return !fault.cause;
    }

    template <class Order, class Count> bool permute(const Order &whole, Count given)
    {
        fault = paramlog_cxx_::fault_of_order(whole, given);
        if (fault.cause) {
            const auto *const order = whole;
            const int64_t count = static_cast<int64_t>(given), room = room_in<Order>();
            keep(wrap<PARAMLOG_FORM_LIST_>(order, count < room ? count : room), given);
        }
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
    PARAMLOG_JUDGE_(                                                                               \
        n, n.among(PARAMLOG_HELD_(x) PARAMLOG_EACH_MEMBER_(PARAMLOG_NEXT_MEMBER_, ~, set)), keys,  \
        (msg, x), (message, n.first), __VA_ARGS__)

#define PARAMLOG_IF_RELATED_(judge, n, message, keys, x, y, ...)                                   \
    PARAMLOG_JUDGE_(n, n.relate(judge, PARAMLOG_HELD_(x), PARAMLOG_HELD_(y)), keys,                \
                    (msg, fault, x, y), (message, n.fault, n.first, n.second), __VA_ARGS__)

#define PARAMLOG_IF_PERMUTES_(how, n, message, keys, x, y, ...)                                    \
    PARAMLOG_JUDGE_(n, n.permute(PARAMLOG_OPERAND_(x), PARAMLOG_OPERAND_(y)), keys,                \
                    (msg, fault, x, y), (message, n.fault, n.first, n.second), __VA_ARGS__)

#endif
