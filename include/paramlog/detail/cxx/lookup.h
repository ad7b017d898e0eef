/* Finds, in C++, the description of a type or of its base. */
#ifndef PARAMLOG_DETAIL_CXX_LOOKUP_H
#define PARAMLOG_DETAIL_CXX_LOOKUP_H
#pragma GCC system_header

#include <paramlog/detail/cxx/traits.h>

extern "C++" {

/* A description of T_ declares two overloads, which are never called: their return types are the
 * answers. Argument-dependent lookup finds them in the global namespace, where this selector is,
 * and in that of T_.
 *
 *     description paramlog_description_(paramlog_selector_<T_>);
 *     T_ *paramlog_described_base_(const volatile T_ *, paramlog_selector_<void>);
 */
template <class T_> struct paramlog_selector_ {
};

namespace paramlog_cxx_
{
namespace
{

void paramlog_description_(...);
void paramlog_described_base_(...);

/* The description of T_, or void. A compiler instantiates a template once and keeps the answer, so
 * code that must ask afresh, before the end of the file, passes a type of its own as `Moment`. */
template <class T_, class Moment = void> struct lookup {
    using type = decltype(paramlog_description_(paramlog_selector_<T_>()));
};
template <class T_, class Moment = void>
constexpr bool is_described = !std::is_void<typename lookup<T_, Moment>::type>::value;

/* The nearest public base of T_ that is described, or void if there is none or more than one. */
template <class T_>
using base_pointer =
    decltype(paramlog_described_base_(static_cast<T_ *>(nullptr), paramlog_selector_<void>()));
template <class T_, class = void> struct described_base {
    using type = void;
};
template <class T_>
struct described_base<T_, void_for<std::enable_if_t<__is_class(T_)>, base_pointer<T_>>> {
    using type = std::remove_pointer_t<base_pointer<T_>>;
};
template <class T_>
constexpr bool has_described_base = !std::is_void<typename described_base<T_>::type>::value;

} // namespace
} // namespace paramlog_cxx_
}

#endif
