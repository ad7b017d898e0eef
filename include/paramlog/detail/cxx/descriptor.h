/* What a description expands to in C++: a struct `d` that holds what the user wrote, and the
 * declaration of an overload that ties it to the type. In outline:
 *
 *     struct d { using paramlog_self_ = T; <a table of the fields> };
 *     struct_description<d> paramlog_description_(paramlog_selector_<T>);
 *
 * The members of `d` have prefixes so that they hide no user's name. */
#ifndef PARAMLOG_DETAIL_CXX_DESCRIPTOR_H
#define PARAMLOG_DETAIL_CXX_DESCRIPTOR_H
#pragma GCC system_header

#include <paramlog/detail/cxx/capture.h>
#include <paramlog/detail/cxx/inspect.h>
#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/wrappers.h>

#ifdef __cpp_exceptions
#define PARAMLOG_TRY_ try
#define PARAMLOG_CATCH_ catch (...)
#else
#define PARAMLOG_TRY_ if (true)
#define PARAMLOG_CATCH_ else
#endif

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
        type.shorten_names = D_::paramlog_builtin_;
        return type;
    }
};

template <class D_> struct struct_description {
    using T_ = typename D_::paramlog_self_;
    static constexpr field_table<D_::paramlog_count_> members()
    {
        return D_::template paramlog_fields_<T_>();
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.count = D_::paramlog_count_;
        type.size = sizeof(T_);
        using Fields = members_of<struct_description, decltype(members())>;
        type.fields = Fields::table.items;
        type.is_set = D_::template paramlog_is_set_<T_>;
#if PARAMLOG_INLINE_
        if constexpr (D_::paramlog_count_ <= most_packed_fields) {
            type.pack = packer<Fields, typename count_up<D_::paramlog_count_>::type>::pack;
        }
#endif
        return type;
    }
};

template <int Form, class T_> constexpr paramlog_ref_ field_ref()
{
    if constexpr (Form == PARAMLOG_FORM_ONE_) {
        return value_ref<T_>();
    } else if constexpr (Form == PARAMLOG_FORM_ADDRESS_) {
        return address_ref;
    } else {
        return counted_ref<T_>(Form, !array_traits<T_>::is_array);
    }
}

template <int Form, class T_> struct checked_field {
    using array = array_traits<T_>;
    static_assert(Form == PARAMLOG_FORM_ONE_ || array::is_array || std::is_pointer<T_>::value,
                  "paramlog: this wrapper takes a pointer or an array");
    static_assert(!array::is_array || Form > PARAMLOG_FORM_ADDRESS_ ||
                      (Form == PARAMLOG_FORM_ONE_ && array::extent != 0),
                  "paramlog: give this array's length with PARAMLOG_ARRAY(field, count)");
};

template <int64_t Count, class T_> constexpr paramlog_field_ with_extent(paramlog_field_ field)
{
    using array = array_traits<T_>;
    static_assert(Count >= 1 && Count <= (array::is_array ? array::extent : INT32_MAX),
                  PARAMLOG_BAD_COUNT_);
    field.ref.extent = Count;
    return field;
}

template <int Guard, class Tag>
constexpr paramlog_field_ guarded(paramlog_field_ field, uint32_t offset, int64_t value)
{
    static_assert(Guard != PARAMLOG_GUARD_EQUAL_ || is_integer<Tag>,
                  "paramlog: a tag is an integer");
    static_assert(!std::is_reference<Tag>::value, "paramlog: a reference cannot be optional");
    field.guard = Guard;
    field.tag_offset = offset;
    field.tag_size = sizeof(Tag);
    field.tag_value = value;
    return field;
}

template <class T_> __attribute__((__no_sanitize__("undefined"))) bool is_nonzero(T_ bits)
{
    return bits != T_();
}

inline int copy_text(char *buffer, size_t size, const char *text, size_t length)
{
    if (size > 0) {
        const size_t kept = length < size ? length : size - 1;
        __builtin_memcpy(buffer, text, kept);
        buffer[kept] = '\0';
    }
    return length < __INT_MAX__ ? static_cast<int>(length) : __INT_MAX__;
}

/* Also serves a view that returns a std::string, which has to be destroyed after it is read. */
template <class D_, bool FromString = false> struct printer_description {
    static int print(char *buffer, size_t size, const void *object) noexcept
    {
        const auto *self = static_cast<const typename D_::paramlog_self_ *>(object);
        PARAMLOG_TRY_
        {
            if constexpr (FromString) {
                const auto text = D_::paramlog_function_(self);
                return copy_text(buffer, size, text.data(), text.size());
            } else {
                return D_::paramlog_function_(buffer, size, self);
            }
        }
        PARAMLOG_CATCH_
        {
            return -1;
        }
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.print = print;
        return type;
    }
};

/* The result points to the function's own, and is null if the function threw. */
template <class D_> struct user_view {
    using object = typename D_::paramlog_self_;
    using U_ = typename D_::paramlog_result_;
    using Kept = std::conditional_t<std::is_reference<U_>::value, char, U_>;
    struct result {
        const volatile void *pointer;
        alignas(Kept) unsigned char kept[sizeof(Kept)];
    };
    static void fill(result &out, const object &self)
    {
        PARAMLOG_TRY_
        {
            U_ value = D_::paramlog_function_(__builtin_addressof(self));
            if constexpr (std::is_reference<U_>::value) {
                out.pointer = __builtin_addressof(value);
            } else {
                out.pointer = __builtin_memcpy(out.kept, __builtin_addressof(value), sizeof value);
            }
        }
        PARAMLOG_CATCH_
        {
            out.pointer = nullptr;
        }
    }
    static constexpr paramlog_field_ field()
    {
        return make_field("", value_ref<U_ &>(), 0);
    }
};

template <class U_>
constexpr bool is_string =
    standard<U_>::is == family::string &&std::is_same<typename standard<U_>::argument, char>::value;

template <class U_>
constexpr bool can_be_viewed = std::is_lvalue_reference<U_>::value || is_string<U_> ||
                               std::is_trivially_destructible<U_>::value;

template <class D_>
using view_description = std::conditional_t<is_string<typename D_::paramlog_result_>,
                                            printer_description<D_, true>, view<user_view<D_>>>;

/* An overload set or a template converts to the one function that fits. */
template <class F_> std::true_type has_signature(F_ *);
template <class F_> std::false_type has_signature(...);

} // namespace
} // namespace paramlog_cxx_
}

/* `macro` is PARAMLOG_STRUCT_ or the like. With MEMBERS_ pasted on, it gives the inside of `d`, and
 * with DESCRIPTION_, the template above that makes a descriptor of it. */
#define PARAMLOG_DESCRIBE_(macro, builtin, ...)                                                    \
    PARAMLOG_DESCRIBE_AS_(macro, PARAMLOG_JOIN_(paramlog_described_, __COUNTER__), builtin,        \
                          __VA_ARGS__)
/* It looks T up twice, at the moments `d` and `d *`. Before the overload: a second description of a
 * type gets a selector that nothing looks up. After it: one in the wrong namespace is an error. */
#define PARAMLOG_DESCRIBE_AS_(macro, d, builtin, T, ...)                                           \
    extern "C++" {                                                                                 \
    namespace                                                                                      \
    {                                                                                              \
    struct d {                                                                                     \
        using paramlog_self_ = ::std::remove_cv_t<T>;                                              \
        static constexpr bool paramlog_builtin_ = builtin;                                         \
        static_assert(__is_class(paramlog_self_) || __is_union(paramlog_self_) ||                  \
                          __is_enum(paramlog_self_),                                               \
                      "paramlog: only a struct, a union or an enum can be described");             \
        macro##MEMBERS_(__VA_ARGS__)                                                               \
    };                                                                                             \
    }                                                                                              \
    __attribute__((__unused__)) static inline ::paramlog_cxx_::macro##DESCRIPTION_<d>              \
        paramlog_description_(                                                                     \
            ::paramlog_selector_<::std::conditional_t<                                             \
                ::paramlog_cxx_::is_described<d::paramlog_self_, d>, d, d::paramlog_self_>>);      \
    static_assert(::paramlog_cxx_::is_described<d::paramlog_self_, d *>,                           \
                  "paramlog: describe a type in the global namespace or in its own");              \
    }

#define PARAMLOG_ENUM_DESCRIPTION_ enum_description
#define PARAMLOG_ENUM_MEMBERS_(...) PARAMLOG_ENUM_OF_N_(PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_ENUM_OF_N_(n, ...)                                                                \
    static_assert(__is_enum(paramlog_self_), "paramlog: PARAMLOG_ENUM takes an enum");             \
    static constexpr ::paramlog_cxx_::table<::paramlog_enumerator_, n> paramlog_enumerators_()     \
    {                                                                                              \
        return {{PARAMLOG_EACH_(n, PARAMLOG_ENUMERATOR_, ~, __VA_ARGS__)}};                        \
    }
#define PARAMLOG_ENUMERATOR_(c, i, rest, x) PARAMLOG_WITH_PARTS_(PARAMLOG_ENUMERATOR_OF_, ~, x)
#define PARAMLOG_ENUMERATOR_OF_(c, form, key, e, ...)                                              \
    {PARAMLOG_KEY_OR_(::paramlog_cxx_::unqualified(#e), key), static_cast<int64_t>(e)},

#define PARAMLOG_PRINTER_DESCRIPTION_ printer_description
#define PARAMLOG_PRINTER_MEMBERS_(fn)                                                              \
    PARAMLOG_FUNCTION_MEMBER_(int(char *, size_t, const paramlog_self_ *), fn,                     \
                              "paramlog: a printer is  int fn(char *buf, size_t size, const T *)")

#define PARAMLOG_VIEW_DESCRIPTION_ view_description
#define PARAMLOG_VIEW_MEMBERS_(U, fn)                                                              \
    using paramlog_result_ = U;                                                                    \
    static_assert(::paramlog_cxx_::can_be_viewed<paramlog_result_>,                                \
                  "paramlog: a view returns a reference, a std::string or a type that needs no "   \
                  "destructor");                                                                   \
    PARAMLOG_FUNCTION_MEMBER_(paramlog_result_(const paramlog_self_ *), fn,                        \
                              "paramlog: a view is  U fn(const T *)")

#define PARAMLOG_FUNCTION_MEMBER_(signature, fn, message)                                          \
    using paramlog_signature_ = signature;                                                         \
    static_assert(decltype(::paramlog_cxx_::has_signature<paramlog_signature_>(fn))::value,        \
                  message);                                                                        \
    static constexpr paramlog_signature_ *paramlog_function_ = fn;

#define PARAMLOG_STRUCT_DESCRIPTION_ struct_description
#define PARAMLOG_STRUCT_MEMBERS_(...)                                                              \
    PARAMLOG_STRUCT_OF_N_(PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_STRUCT_OF_N_(n, ...)                                                              \
    static constexpr uint32_t paramlog_count_ = n;                                                 \
    PARAMLOG_EACH_(n, PARAMLOG_FIELD_, PARAMLOG_FIELD_OFFSET_, __VA_ARGS__)                        \
    template <class paramlog_S_>                                                                   \
    static constexpr ::paramlog_cxx_::field_table<n> paramlog_fields_()                            \
    {                                                                                              \
        return {{PARAMLOG_EACH_(n, PARAMLOG_FIELD_, PARAMLOG_FIELD_ENTRY_, __VA_ARGS__)}};         \
    }                                                                                              \
    /* The library sets single bits, which make no valid object. */                                \
    template <class paramlog_S_>                                                                   \
    __attribute__((__no_sanitize__("undefined"))) static int paramlog_is_set_(                     \
        const void *paramlog_object_, uint32_t paramlog_field_)                                    \
    {                                                                                              \
        PARAMLOG_EACH_(n, PARAMLOG_FIELD_, PARAMLOG_FIELD_IS_SET_, __VA_ARGS__)                    \
        return 0;                                                                                  \
    }
#define PARAMLOG_FIELD_(m, i, rest, x) PARAMLOG_WITH_PARTS_(m, i, x)
#define PARAMLOG_MEMBER_(S, e) static_cast<S *>(nullptr)->e

/* paramlog_offset<i>_(0) is the offset of a field. A bit-field has no address, so only the second
 * overload exists for it; the library then finds its bits with paramlog_is_set_, as in C. */
#define PARAMLOG_FIELD_OFFSET_(i, form, key, e, count, ...)                                        \
    static_assert(PARAMLOG_BY_COUNT_(form, count, true, PARAMLOG_IS_NAME_(count), true),           \
                  PARAMLOG_BARE_COUNT_);                                                           \
    static_assert(sizeof(                                                                          \
        ::paramlog_cxx_::checked_field<form, decltype(PARAMLOG_MEMBER_(paramlog_self_, e))>));     \
    template <class paramlog_S_, class = decltype(&PARAMLOG_MEMBER_(paramlog_S_, e))>              \
    static constexpr uint32_t paramlog_offset##i##_(int)                                           \
    {                                                                                              \
        return __builtin_offsetof(paramlog_S_, e);                                                 \
    }                                                                                              \
    template <class> static constexpr uint32_t paramlog_offset##i##_(long)                         \
    {                                                                                              \
        return PARAMLOG_FIND_OFFSET_;                                                              \
    }

#define PARAMLOG_FIELD_IS_SET_(i, form, key, e, ...)                                               \
    if constexpr (paramlog_offset##i##_<paramlog_S_>(0) == PARAMLOG_FIND_OFFSET_) {                \
        if (paramlog_field_ == i) {                                                                \
            return ::paramlog_cxx_::is_nonzero(                                                    \
                static_cast<const paramlog_S_ *>(paramlog_object_)->e);                            \
        }                                                                                          \
    }

#define PARAMLOG_FIELD_ENTRY_(i, form, key, e, count, guard, tag, value)                           \
    guard##FIELD_(                                                                                 \
        PARAMLOG_BY_COUNT_(form, count, PARAMLOG_FIRST_, PARAMLOG_COUNTED_BY_,                     \
                           PARAMLOG_WITH_EXTENT_)(                                                 \
            (::paramlog_cxx_::make_field(                                                          \
                PARAMLOG_KEY_OR_(#e, key),                                                         \
                ::paramlog_cxx_::field_ref<form, decltype(PARAMLOG_MEMBER_(paramlog_S_, e))>(),    \
                paramlog_offset##i##_<paramlog_S_>(0))),                                           \
            e, count),                                                                             \
        guard, tag, value),
#define PARAMLOG_WITH_EXTENT_(field, e, count)                                                     \
    ::paramlog_cxx_::with_extent<(count), decltype(PARAMLOG_MEMBER_(paramlog_S_, e))>(field)
#define PARAMLOG_COUNTED_BY_(field, e, count)                                                      \
    ::paramlog_cxx_::counted_by<decltype(PARAMLOG_MEMBER_(paramlog_S_, count))>(                   \
        field, __builtin_offsetof(paramlog_S_, count))
#define PARAMLOG_GUARD_ALWAYS_FIELD_(field, ...) field
#define PARAMLOG_GUARD_NONZERO_FIELD_ PARAMLOG_GUARD_EQUAL_FIELD_
#define PARAMLOG_GUARD_EQUAL_FIELD_(field, guard, tag, value)                                      \
    ::paramlog_cxx_::guarded<guard, decltype(PARAMLOG_MEMBER_(paramlog_S_, tag))>(                 \
        field, __builtin_offsetof(paramlog_S_, tag), static_cast<int64_t>(value))

#endif
