/* What C++ can tell about a type without a description. */
#ifndef PARAMLOG_DETAIL_CXX_TRAITS_H
#define PARAMLOG_DETAIL_CXX_TRAITS_H
#pragma GCC system_header

/* In C++14, the compilers allow a system header `if constexpr` and fold expressions. */

#include <paramlog/detail/abi.h>
#include <paramlog/detail/floats.h>

/* A C header may include us inside extern "C". */
extern "C++" {
#include <type_traits>

/* Templates here have internal linkage, as two files may describe one type differently. That also
 * keeps them from being STB_GNU_UNIQUE symbols, which stop dlclose from unloading a module.
 * A parameter of one letter ends in an underscore, since programs define macros such as N. */
namespace paramlog_cxx_
{
namespace
{

template <class T_> T_ &&any() noexcept;

/* As std::void_t, which C++14 lacks. */
template <class...> struct make_void {
    using type = void;
};
template <class... T_> using void_for = typename make_void<T_...>::type;

/* As std::make_index_sequence, without the cost of <utility>. */
template <size_t... I_> struct indices {
};
template <size_t N_, size_t... I_> struct count_up : count_up<N_ - 1, N_ - 1, I_...> {
};
template <size_t... I_> struct count_up<0, I_...> {
    using type = indices<I_...>;
};

template <class T_, class = void> constexpr bool is_complete = false;
template <class T_>
constexpr bool
    is_complete<T_, std::enable_if_t<std::is_object<T_>::value, decltype(void(sizeof(T_)))>> = true;

/* Zero-length arrays and those of unknown length have an extent of 0. */
template <class T_, class = void> struct array_traits {
    static constexpr bool is_array = false;
    static constexpr uint32_t extent = 0;
    using element = T_;
};
template <class T_, size_t N_> struct array_of {
    static constexpr bool is_array = true;
    static constexpr uint32_t extent = N_;
    using element = std::remove_cv_t<T_>;
};
template <class T_, size_t N_> struct array_traits<T_[N_]> : array_of<T_, N_> {
};
template <class T_>
struct array_traits<T_, std::enable_if_t<!__is_class(T_) && !__is_union(T_) && sizeof(T_) == 0>>
    : array_of<std::remove_reference_t<decltype(**static_cast<T_ *>(nullptr))>, 0> {
};
template <class T_> struct array_traits<T_[]> : array_of<T_, 0> {
};

template <class T_> constexpr int scalar_kind()
{
    if constexpr (std::is_enum<T_>::value) {
        using U_ = std::underlying_type_t<T_>;
        return U_(-1) < U_(0) ? PARAMLOG_KIND_SIGNED_ : PARAMLOG_KIND_UNSIGNED_;
    } else if constexpr (std::is_integral<T_>::value) {
        return T_(-1) < T_(0) ? PARAMLOG_KIND_SIGNED_ : PARAMLOG_KIND_UNSIGNED_;
    } else {
        return std::is_pointer<T_>::value ? PARAMLOG_KIND_POINTER_ : PARAMLOG_KIND_OPAQUE_;
    }
}

template <class T_> constexpr int kind_of = scalar_kind<T_>();
#define PARAMLOG_HAS_KIND_(T, kind) template <> constexpr int kind_of<T> = kind;
#define PARAMLOG_HAS_REAL_KIND_(T, kind)                                                           \
    PARAMLOG_HAS_KIND_(T, kind) PARAMLOG_HAS_KIND_(__complex__ T, kind + PARAMLOG_KIND_COMPLEX_)
/* Several of a character type are text, and a pointer to one is a string. */
template <class T_> constexpr bool is_character = false;
#define PARAMLOG_IS_CHARACTER_(T)                                                                  \
    template <> constexpr bool is_character<T> = true;                                             \
    PARAMLOG_HAS_KIND_(T *, PARAMLOG_STRING_OF_(sizeof(T)))                                        \
    PARAMLOG_HAS_KIND_(const T *, PARAMLOG_STRING_OF_(sizeof(T)))
PARAMLOG_HAS_KIND_(bool, PARAMLOG_KIND_BOOL_)
PARAMLOG_HAS_KIND_(char, PARAMLOG_KIND_CHAR_)
PARAMLOG_IS_CHARACTER_(char)
PARAMLOG_IS_CHARACTER_(wchar_t)
PARAMLOG_IS_CHARACTER_(char16_t)
PARAMLOG_IS_CHARACTER_(char32_t)
#ifdef __cpp_char8_t
PARAMLOG_IS_CHARACTER_(char8_t)
#endif
PARAMLOG_HAS_REAL_KIND_(float, PARAMLOG_KIND_F32_)
PARAMLOG_HAS_REAL_KIND_(double, PARAMLOG_KIND_F64_)
PARAMLOG_HAS_REAL_KIND_(long double, PARAMLOG_KIND_LONG_DOUBLE_)
#ifdef __SIZEOF_INT128__
PARAMLOG_HAS_KIND_(__int128, PARAMLOG_KIND_SIGNED_)
PARAMLOG_HAS_KIND_(unsigned __int128, PARAMLOG_KIND_UNSIGNED_)
#endif
/* Before version 13, g++ defines the macro for Arm but has the type in C only. */
#if defined(__FLT16_MANT_DIG__) && (defined(__clang__) || __GNUC__ >= 13 || defined(__SSE2__))
PARAMLOG_HAS_KIND_(_Float16, PARAMLOG_KIND_F16_)
#endif
#ifdef __ARM_FP16_FORMAT_IEEE
PARAMLOG_HAS_KIND_(__fp16, PARAMLOG_KIND_F16_)
#endif
#ifdef __BFLT16_MANT_DIG__
PARAMLOG_HAS_KIND_(__bf16, PARAMLOG_KIND_BF16_)
#endif
#if defined(__SIZEOF_FLOAT128__) && __LDBL_MANT_DIG__ != 113
PARAMLOG_HAS_KIND_(__float128, PARAMLOG_KIND_F128_)
#endif

template <class T_>
constexpr bool is_integer = std::is_integral<T_>::value || std::is_enum<T_>::value;

/* Standard templates are known by name. Their headers would cost every file most of a second, and
 * a look-alike with data() and size() may point to memory that must not be read. */
enum class family {
    none,
    string,
    vector,
    list,    /* others whose elements are in an array */
    nodes,   /* those whose elements are not */
    adapter, /* stack and the queues */
    array,
    optional,
    owner,
    reference,
    atomic,
    complex,
    duration,
    time_point,
    /* From here on, they hold more than their first template argument. */
    map,
    pair,
    tuple,
    variant
};

/* The name comes from __PRETTY_FUNCTION__ in a function template, which ends in text such as
 * "[with C_ = std::vector]". This gives what follows the "= ". */
constexpr const char *argument_in(const char *signature)
{
    while (signature[0] != '=') {
        signature++;
    }
    return signature + 2;
}

/* It also takes off inline namespaces such as __cxx11:: or __1::. */
constexpr const char *without_std(const char *text)
{
    const char *rest = text;
    for (const char *prefix = "std::"; *prefix; prefix++) {
        if (*rest++ != *prefix) {
            return text;
        }
    }
    for (text = rest; *rest && text[0] == '_'; rest++) {
        text = rest[0] == ':' && rest[1] == ':' ? rest + 2 : text;
    }
    return text;
}

/* Whether `text` is `name` and then "]". */
constexpr bool is_named(const char *text, const char *name)
{
    while (*name && *text == *name) {
        text++, name++;
    }
    return !*name && *text == ']';
}

constexpr family family_named(const char *text)
{
    const struct {
        const char *name;
        family is;
    } known[] = {{"basic_string", family::string},
                 {"basic_string_view", family::list},
                 {"vector", family::vector},
                 {"initializer_list", family::list},
                 {"valarray", family::list},
                 {"stack", family::adapter},
                 {"queue", family::adapter},
                 {"priority_queue", family::adapter},
                 {"deque", family::nodes},
                 {"list", family::nodes},
                 {"forward_list", family::nodes},
                 {"set", family::nodes},
                 {"multiset", family::nodes},
                 {"unordered_set", family::nodes},
                 {"unordered_multiset", family::nodes},
                 {"map", family::map},
                 {"multimap", family::map},
                 {"unordered_map", family::map},
                 {"unordered_multimap", family::map},
                 {"pair", family::pair},
                 {"tuple", family::tuple},
                 {"variant", family::variant},
                 {"chrono::duration", family::duration},
                 {"duration", family::duration}, /* Clang 13 */
                 {"chrono::time_point", family::time_point},
                 {"time_point", family::time_point}, /* Clang 13 */
                 {"span", family::list},
                 {"array", family::array},
                 {"optional", family::optional},
                 {"unique_ptr", family::owner},
                 {"shared_ptr", family::owner},
                 {"reference_wrapper", family::reference},
                 {"atomic", family::atomic},
                 {"complex", family::complex}};
    for (const auto &entry : known) {
        if (is_named(text, entry.name)) {
            return entry.is;
        }
    }
    return family::none;
}

template <template <class...> class C_> constexpr auto family_of_types()
{
    return family_named(without_std(argument_in(__PRETTY_FUNCTION__)));
}
template <template <class, size_t> class C_> constexpr auto family_of_sized()
{
    return family_named(without_std(argument_in(__PRETTY_FUNCTION__)));
}

/* It takes the type, since Clang 13 names a template without its namespace. */
template <class T_> constexpr auto is_in_std()
{
    const char *const text = argument_in(__PRETTY_FUNCTION__);
    return without_std(text) != text;
}

template <class T_> constexpr auto is_monostate()
{
    return is_in_std<T_>() && is_named(without_std(argument_in(__PRETTY_FUNCTION__)), "monostate");
}

/* What v[i] gives for a vector<bool> or a bitset. */
template <class T_, class = void> constexpr bool is_bit = false;
template <class T_>
constexpr bool is_bit<
    T_, decltype(void(static_cast<std::enable_if_t<is_in_std<T_>(), T_> *>(nullptr)->flip()))> =
    std::is_convertible<const T_ &, bool>::value;

/* `argument` is the first template argument. */
template <class T_> struct standard {
    static constexpr family is = family::none;
    using argument = void;
};
template <template <class...> class C_, class T_, class... Rest> struct standard<C_<T_, Rest...>> {
    static constexpr family is =
        is_in_std<C_<T_, Rest...>>() ? family_of_types<C_>() : family::none;
    using argument = T_;
};
template <template <class, size_t> class C_, class T_, size_t N_> struct standard<C_<T_, N_>> {
    static constexpr family is = is_in_std<C_<T_, N_>>() ? family_of_sized<C_>() : family::none;
    static constexpr size_t extent = N_;
    using argument = T_;
};

} // namespace
} // namespace paramlog_cxx_
}

#endif
