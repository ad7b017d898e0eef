/* What a description expands to in C++: a struct `d` that holds what the user wrote, and the
 * declarations that tie it to the type (see inspect.h). In outline:
 *
 *     struct d { using paramlog_self_ = T; <a table of the fields> };
 *     struct_description<d> paramlog_description_(paramlog_selector_<T>);
 *
 * The members of `d` have prefixes so that they hide no user's name. */
#ifndef PARAMLOG_DETAIL_CXX_DESCRIPTOR_H
#define PARAMLOG_DETAIL_CXX_DESCRIPTOR_H
#pragma GCC system_header

#include <paramlog/detail/cxx/type_of.h>
#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/wrappers.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* ns::color::red prints as red. */
constexpr const char *unqualified(const char *name)
{
    for (const char *rest = name; *rest; rest++) {
        name = *rest == ':' || *rest == ' ' ? rest + 1 : name;
    }
    return name;
}

template <class D_> struct enum_description {
    static constexpr auto members()
    {
        return D_::paramlog_enumerators_();
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.count = sizeof members() / sizeof(paramlog_enumerator_);
        type.enumerators = members_of<enum_description, decltype(members())>::table.items;
        type.flags = D_::paramlog_builtin_ ? PARAMLOG_SHORT_NAMES_ : 0;
        return type;
    }
};

template <class U_>
constexpr bool is_string =
    standard<U_>::is == family::string &&std::is_same<typename standard<U_>::argument, char>::value;

template <class D_> using printer_description = printer<user_printer<D_, false>>;

/* A struct, so that naming it does not instantiate D_. */
template <class D_> struct view_description {
    static constexpr paramlog_type_ type()
    {
        return std::conditional_t<is_string<typename D_::paramlog_result_>,
                                  printer<user_printer<D_, true>>,
                                  lending_view<user_view<D_>>>::type();
    }
};

template <class Description, int Flags> struct flagged : Description {
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = Description::type();
        type.flags |= Flags;
        return type;
    }
};
template <class Description, int Flags>
using with_flags = std::conditional_t<Flags == 0, Description, flagged<Description, Flags>>;
template <class D_> using flags_description = flagged<enum_description<D_>, PARAMLOG_OF_BITS_>;

/* An overload set or a template converts to the one function that fits. */
template <class F_> std::true_type has_signature(F_ *);
template <class F_> std::false_type has_signature(...);

} // namespace
} // namespace paramlog_cxx_
}

/* `macro` is PARAMLOG_STRUCT_ or the like. With MEMBERS_ pasted on, it gives the inside of `d`, and
 * with DESCRIPTION_, the template that makes a descriptor of it. `how` is one of the next two. */
#define PARAMLOG_DESCRIBE_(how, macro, builtin, ...)                                               \
    how(macro, PARAMLOG_JOIN_(paramlog_described_, __COUNTER__), builtin, __VA_ARGS__)

/* It looks T up twice, at the moments `d` and `d *`. Before the overloads: those of a second
 * description of a type take `d`, which nothing looks up. After them: a description in the wrong
 * namespace is an error. */
#define PARAMLOG_ONE_TYPE_(macro, d, builtin, T, ...)                                              \
    extern "C++" {                                                                                 \
    namespace                                                                                      \
    {                                                                                              \
    struct d {                                                                                     \
        PARAMLOG_DESCRIBED_(builtin, T)                                                            \
        using paramlog_subject_ =                                                                  \
            ::std::conditional_t<::paramlog_cxx_::is_described<paramlog_self_, d>, d,              \
                                 paramlog_self_>;                                                  \
        macro##MEMBERS_(__VA_ARGS__)                                                               \
    };                                                                                             \
    }                                                                                              \
    PARAMLOG_OVERLOADS_((), ::paramlog_cxx_::macro##DESCRIPTION_<d>, d::paramlog_subject_)         \
    static_assert(::paramlog_cxx_::is_described<d::paramlog_self_, d *>,                           \
                  "paramlog: describe a type in the global namespace or in its own");              \
    }

/* The same for every T that the parameters in PARAMLOG_TEMPLATE can make. */
#define PARAMLOG_EVERY_INSTANCE_(macro, d, builtin, T, ...)                                        \
    extern "C++" {                                                                                 \
    namespace                                                                                      \
    {                                                                                              \
    template <class> struct d;                                                                     \
    template <PARAMLOG_TEMPLATE> struct d<PARAMLOG_BARE_(T)> {                                     \
        PARAMLOG_DESCRIBED_(builtin, T)                                                            \
        macro##MEMBERS_(__VA_ARGS__)                                                               \
    };                                                                                             \
    }                                                                                              \
    PARAMLOG_OVERLOADS_((template <PARAMLOG_TEMPLATE>),                                            \
                        ::paramlog_cxx_::macro##DESCRIPTION_<d<PARAMLOG_BARE_(T)>>,                \
                        PARAMLOG_BARE_(T))                                                         \
    }

#define PARAMLOG_DESCRIBED_(builtin, T)                                                            \
    using paramlog_self_ = ::std::remove_cv_t<PARAMLOG_BARE_(T)>;                                  \
    static constexpr bool paramlog_builtin_ = builtin;                                             \
    static_assert(__is_class(paramlog_self_) || __is_union(paramlog_self_) ||                      \
                      __is_enum(paramlog_self_),                                                   \
                  "paramlog: only a struct, a union or an enum can be described");
#define PARAMLOG_OVERLOADS_(head, description, T)                                                  \
    PARAMLOG_SPREAD_ head __attribute__((                                                          \
        __unused__)) static inline ::paramlog_cxx_::with_flags<description, PARAMLOG_TYPE_FLAGS_>  \
        paramlog_description_(::paramlog_selector_<T>);                                            \
    PARAMLOG_SPREAD_ head __attribute__((__unused__)) static inline T *paramlog_described_base_(   \
        const volatile T *, ::paramlog_selector_<void>);

#define PARAMLOG_ENUM_DESCRIPTION_ enum_description
#define PARAMLOG_ENUM_MEMBERS_(...) PARAMLOG_ENUM_OF_N_(PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_ENUM_OF_N_(n, ...)                                                                \
    static_assert(__is_enum(paramlog_self_), "paramlog: this description takes an enum");          \
    static constexpr ::paramlog_cxx_::table<::paramlog_enumerator_, n> paramlog_enumerators_()     \
    {                                                                                              \
        return {{PARAMLOG_EACH_(n, PARAMLOG_ENUMERATOR_, ~, __VA_ARGS__)}};                        \
    }
#define PARAMLOG_ENUMERATOR_(c, i, rest, x) PARAMLOG_WITH_PARTS_(PARAMLOG_ENUMERATOR_OF_, ~, x)
#define PARAMLOG_ENUMERATOR_OF_(c, form, key, e, ...)                                              \
    {PARAMLOG_KEY_OR_(::paramlog_cxx_::unqualified(#e), key), static_cast<int64_t>(e)},

#define PARAMLOG_FLAGS_DESCRIPTION_ flags_description
#define PARAMLOG_FLAGS_MEMBERS_ PARAMLOG_ENUM_MEMBERS_

#define PARAMLOG_PRINTER_DESCRIPTION_ printer_description
#define PARAMLOG_PRINTER_MEMBERS_(fn)                                                              \
    PARAMLOG_FUNCTION_MEMBER_(int(char *, size_t, const paramlog_self_ *), fn,                     \
                              "paramlog: a printer is  int fn(char *buf, size_t size, const T *)")

#define PARAMLOG_VIEW_DESCRIPTION_ view_description
#define PARAMLOG_VIEW_MEMBERS_(U, fn)                                                              \
    using paramlog_result_ = PARAMLOG_BARE_(U);                                                    \
    PARAMLOG_FUNCTION_MEMBER_(paramlog_result_(const paramlog_self_ *), fn,                        \
                              "paramlog: a view is  U fn(const T *)")

#define PARAMLOG_FUNCTION_MEMBER_(signature, fn, message)                                          \
    using paramlog_signature_ = signature;                                                         \
    static_assert(decltype(::paramlog_cxx_::has_signature<paramlog_signature_>(fn))::value,        \
                  message);                                                                        \
    static constexpr paramlog_signature_ *paramlog_function_ = fn;

#define PARAMLOG_STRUCT_DESCRIPTION_ struct_description

#endif
