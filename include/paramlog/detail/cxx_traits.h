/* What C++ can tell about a type without a description. */
#ifndef PARAMLOG_DETAIL_CXX_TRAITS_H
#define PARAMLOG_DETAIL_CXX_TRAITS_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/floats.h>

/* A C header may include us inside extern "C". */
extern "C++" {
#include <type_traits>

/* Templates here have internal linkage, as two files may describe one type differently. That also
 * keeps them from being STB_GNU_UNIQUE symbols, which stop dlclose from unloading a module. */
namespace paramlog_cxx_
{
namespace
{

template <class T, class = void> constexpr bool is_complete = false;
template <class T>
constexpr bool
    is_complete<T, std::enable_if_t<std::is_object<T>::value, decltype(void(sizeof(T)))>> = true;

/* Zero-length arrays and those of unknown length have an extent of 0. */
template <class T, class = void> struct array_traits {
    static constexpr bool is_array = false;
    static constexpr uint32_t extent = 0;
    using element = T;
};
template <class T, size_t N> struct array_of {
    static constexpr bool is_array = true;
    static constexpr uint32_t extent = N;
    using element = std::remove_cv_t<T>;
};
template <class T, size_t N> struct array_traits<T[N]> : array_of<T, N> {
};
template <class T>
struct array_traits<T, std::enable_if_t<!__is_class(T) && !__is_union(T) && sizeof(T) == 0>>
    : array_of<std::remove_reference_t<decltype(**static_cast<T *>(nullptr))>, 0> {
};
template <class T> struct array_traits<T[]> : array_of<T, 0> {
};

template <class T> constexpr int scalar_kind()
{
    if constexpr (std::is_enum<T>::value) {
        using U = std::underlying_type_t<T>;
        return U(-1) < U(0) ? PARAMLOG_KIND_SIGNED_ : PARAMLOG_KIND_UNSIGNED_;
    } else if constexpr (std::is_integral<T>::value) {
        return T(-1) < T(0) ? PARAMLOG_KIND_SIGNED_ : PARAMLOG_KIND_UNSIGNED_;
    } else {
        return std::is_pointer<T>::value ? PARAMLOG_KIND_POINTER_ : PARAMLOG_KIND_OPAQUE_;
    }
}

template <class T> constexpr int kind_of = scalar_kind<T>();
#define PARAMLOG_HAS_KIND_(T, kind) template <> constexpr int kind_of<T> = kind;
#define PARAMLOG_HAS_REAL_KIND_(T, kind)                                                           \
    PARAMLOG_HAS_KIND_(T, kind) PARAMLOG_HAS_KIND_(__complex__ T, kind + PARAMLOG_KIND_COMPLEX_)
PARAMLOG_HAS_KIND_(bool, PARAMLOG_KIND_BOOL_)
PARAMLOG_HAS_KIND_(char, PARAMLOG_KIND_CHAR_)
PARAMLOG_HAS_KIND_(char *, PARAMLOG_KIND_STRING_)
PARAMLOG_HAS_KIND_(const char *, PARAMLOG_KIND_STRING_)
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

template <class T> constexpr bool is_integer = std::is_integral<T>::value || std::is_enum<T>::value;

/* Standard templates are known by name. Their headers would cost every file most of a second, and
 * a look-alike with data() and size() may point to memory that must not be read. */
enum class family { none, string, list, array, optional, owner, reference, atomic, complex };

/* The last template argument in a __PRETTY_FUNCTION__ without its "std::", or null if it has none.
 */
constexpr const char *standard_name(const char *signature)
{
    const char *text = signature + __builtin_strlen(signature);
    while (text[-1] != ' ' || text[-2] != '=') {
        text--;
    }
    for (const char *prefix = "std::"; *prefix; prefix++) {
        if (*text++ != *prefix) {
            return nullptr;
        }
    }
    return text;
}

/* Whether a standard name is `name`, in any inline namespace. */
constexpr bool is_named(const char *text, const char *name)
{
    for (const char *rest = text; *rest; rest++) {
        text = *rest == ':' && text[0] == '_' ? rest + 1 + (rest[1] == ':') : text;
    }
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
                 {"vector", family::list},
                 {"span", family::list},
                 {"array", family::array},
                 {"optional", family::optional},
                 {"unique_ptr", family::owner},
                 {"shared_ptr", family::owner},
                 {"reference_wrapper", family::reference},
                 {"atomic", family::atomic},
                 {"complex", family::complex}};
    for (const auto &entry : known) {
        if (text && is_named(text, entry.name)) {
            return entry.is;
        }
    }
    return family::none;
}

template <template <class...> class C> constexpr auto family_of_types()
{
    return family_named(standard_name(__PRETTY_FUNCTION__));
}
template <template <class, size_t> class C> constexpr auto family_of_sized()
{
    return family_named(standard_name(__PRETTY_FUNCTION__));
}

template <class T> constexpr auto is_in_std()
{
    return standard_name(__PRETTY_FUNCTION__) != nullptr;
}

/* What v[i] gives for a vector<bool> or a bitset. */
template <class T, class = void> constexpr bool is_bit = false;
template <class T>
constexpr bool
    is_bit<T, decltype(void(static_cast<std::enable_if_t<is_in_std<T>(), T> *>(nullptr)->flip()))> =
        std::is_convertible<const T &, bool>::value;

/* `argument` is the first template argument. */
template <class T> struct standard {
    static constexpr family is = family::none;
    using argument = void;
};
template <template <class...> class C, class T, class... Rest> struct standard<C<T, Rest...>> {
    static constexpr family is = family_of_types<C>();
    using argument = T;
};
template <template <class, size_t> class C, class T, size_t N> struct standard<C<T, N>> {
    static constexpr family is = family_of_sized<C>();
    static constexpr size_t extent = N;
    using argument = T;
};

} // namespace
} // namespace paramlog_cxx_
}

#endif
