/* Decides how a type prints in C++. */
#ifndef PARAMLOG_DETAIL_CXX_TYPE_OF_H
#define PARAMLOG_DETAIL_CXX_TYPE_OF_H
#pragma GCC system_header

#include <paramlog/detail/cxx/own_text.h>
#include <paramlog/detail/cxx/standard.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* A pointer is followed only to a type that the user or paramlog has described: having operator<<
 * does not say that pointers to a class are valid whenever they are logged. */
template <class T_, bool BehindPointer> constexpr const paramlog_type_ *type_of()
{
    if constexpr (!__is_class(T_) && !__is_union(T_) && !__is_enum(T_)) {
        return nullptr;
    } else if constexpr (is_described<T_>) {
        return &descriptor<typename lookup<T_>::type>::type;
    } else if constexpr (is_standard<T_>()) {
        return standard_type<T_>();
    } else if constexpr (has_described_base<T_>) {
        return &descriptor<view<base_view<T_, typename described_base<T_>::type>>>::type;
    } else if constexpr (!BehindPointer || prints_pointers<T_>) {
        if constexpr (is_complete<T_>) {
            return own_text_type<T_>();
        }
    }
    return nullptr;
}

} // namespace
} // namespace paramlog_cxx_
}

#endif
