/* Describes the types of the standard library. It includes none of their headers; see traits.h. */
#ifndef PARAMLOG_DETAIL_CXX_STANDARD_H
#define PARAMLOG_DETAIL_CXX_STANDARD_H
#pragma GCC system_header

#include <paramlog/detail/cxx/fields.h>
#include <paramlog/detail/readable.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

template <class T_> auto data_in(const T_ &list, int) -> decltype(list.data())
{
    return list.data();
}
template <class T_> auto data_in(const T_ &list, long) -> decltype(+list.begin())
{
    return list.begin();
}
template <class T_> auto data_in(const T_ &valarray, ...)
{
    return valarray.size() ? __builtin_addressof(valarray[0]) : nullptr;
}

template <class T_, class Element> struct list_view {
    using object = T_;
    using result = paramlog_items_;
    static void fill(result &out, const T_ &list)
    {
        out = {data_in(list, 0), static_cast<int64_t>(list.size())};
    }
    static constexpr paramlog_field_ field()
    {
        const paramlog_ref_ ref = elements_ref<Element>(PARAMLOG_FORM_LIST_, 0, true);
        return counted_by<int64_t>(make_field("", ref, 0), offsetof(result, count));
    }
};

/* A string, a vector or the like. Its view runs none of the program's own code, so one that holds
 * numbers or characters can have a packer. */
template <class T_, class Element> struct list_description {
    using V_ = list_view<T_, Element>;
#if PARAMLOG_INLINE_
    __attribute__((__no_instrument_function__, __flatten__)) static unsigned char *
    pack(unsigned char *out, unsigned char *limit, const void *object, unsigned depth)
    {
        static constexpr paramlog_field_ field = V_::field();
        paramlog_packing_ p = {out, limit, depth, 0};
        paramlog_items_ items;
        V_::fill(items, *static_cast<const T_ *>(object));
        return paramlog_reserve_(&p, 1, 1) &&
                       paramlog_pack_list_field_(&p, &field,
                                                 reinterpret_cast<const unsigned char *>(&items))
                   ? p.out
                   : nullptr;
    }
#endif
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = view<V_>::type();
#if PARAMLOG_INLINE_
        if constexpr (std::is_arithmetic<Element>::value) {
            type.pack = pack;
        }
#endif
        return type;
    }
};

/* vector<bool> packs its bits, so this unpacks as many as the library reads of any list. */
template <class T_> struct bits_view {
    using object = T_;
    struct result {
        const void *items; /* `bits`, or else the memory that cannot be read */
        bool bits[64];
        int64_t count;
    };
    static void fill(result &out, const T_ &list)
    {
        out.count = static_cast<int64_t>(list.size());
        out.items = out.bits;
        /* An iterator is the address of a word and the number of a bit, unless it is for debugging.
         */
        const auto first = list.begin();
        if constexpr (sizeof first == 2 * sizeof(void *)) {
            const void *words;
            __builtin_memcpy(&words, &first, sizeof words);
            if (out.count && !PARAMLOG_READABLE_(words, 1)) {
                out.items = words;
                return;
            }
        }
        for (size_t i = 0; i < list.size() && i < sizeof out.bits; i++) {
            out.bits[i] = list[i];
        }
    }
    static constexpr paramlog_field_ field()
    {
        const paramlog_ref_ ref =
            elements_ref<typename T_::value_type>(PARAMLOG_FORM_LIST_, 0, true);
        return counted_by<int64_t>(make_field("", ref, 0), offsetof(result, count));
    }
};

/* An element that a list's result points to. D_, unless it is void, describes it. */
template <class Element, class D_> struct pointed_element {
    static constexpr paramlog_field_ field()
    {
        paramlog_field_ field = make_field("", value_ref<Element &>(), 0);
        if constexpr (!std::is_void<D_>::value) {
            field.ref.type = &descriptor<D_>::type;
        }
        return field;
    }
};

template <class T_> auto count_in(const T_ &list, int) -> decltype(list.size())
{
    return list.size();
}
template <class T_> size_t count_in(const T_ &list, long)
{
    size_t count = 0;
    for (auto at = list.begin(); at != list.end(); ++at) {
        count++;
    }
    return count;
}

/* A container whose elements are in no array. This gathers as many as the library reads of any
 * list: scalars themselves, and pointers to any others. */
template <class T_, class Element, class D_ = void> struct gathered_view {
    using object = T_;
    static constexpr bool copies = std::is_scalar<Element>::value;
    static constexpr uint32_t most = 64;
    struct result {
        std::conditional_t<copies, Element, const volatile void *> items[most];
        int64_t count;
    };
    static void fill(result &out, const T_ &list)
    {
        out.count = static_cast<int64_t>(count_in(list, 0));
        auto at = list.begin();
        for (uint32_t i = 0; i < most && i < out.count; i++, ++at) {
            if constexpr (copies) {
                out.items[i] = *at;
            } else {
                out.items[i] = __builtin_addressof(*at);
            }
        }
    }
    static constexpr paramlog_ref_ items_ref()
    {
        if constexpr (copies) {
            return elements_ref<Element>(PARAMLOG_FORM_LIST_, most, false);
        } else {
            paramlog_ref_ ref =
                described_ref<one_field<pointed_element<Element, D_>, void>>(sizeof(void *));
            ref.form = PARAMLOG_FORM_LIST_;
            ref.extent = most;
            return ref;
        }
    }
    static constexpr paramlog_field_ field()
    {
        return counted_by<int64_t>(make_field("", items_ref(), 0), offsetof(result, count));
    }
};

/* optional, smart pointers, reference_wrapper and atomic: each holds at most one Value. A bit is
 * read as an atomic is, by conversion. */
template <class T_, family F_, class Value> struct holder_view {
    using object = T_;
    using result = std::conditional_t<F_ == family::atomic, Value, const volatile void *>;
    static void fill(result &out, const T_ &holder)
    {
        if constexpr (F_ == family::optional) {
            out = holder.has_value() ? __builtin_addressof(*holder) : nullptr;
        } else if constexpr (F_ == family::reference) {
            out = __builtin_addressof(holder.get());
        } else if constexpr (F_ == family::owner) {
            out = holder.get();
        } else {
            out = holder;
        }
    }
    static constexpr paramlog_field_ field()
    {
        if constexpr (F_ == family::owner) {
            /* With volatile, an owned char is not taken for a string. An array may be empty. */
            using Pointee = std::conditional_t<std::is_array<Value>::value, void, volatile Value>;
            return make_field("", item_ref<Pointee *>(), 0);
        } else {
            return make_field(
                "", value_ref<std::conditional_t<F_ == family::atomic, Value, Value &>>(), 0);
        }
    }
};

/* An adapter prints as its container, which the standard makes a protected member. */
template <class T_> struct adapter_view {
    using object = T_;
    using result = const typename T_::container_type *;
    struct opened : T_ {
        static result container_of(const T_ &adapter)
        {
            return __builtin_addressof(adapter.*&opened::c);
        }
    };
    static void fill(result &out, const T_ &adapter)
    {
        out = opened::container_of(adapter);
    }
    static constexpr paramlog_field_ field()
    {
        return make_field("", value_ref<typename T_::container_type &>(), 0);
    }
};

/* A deleter may make a smart pointer hold a handle of any type. */
template <class T_, class = void> constexpr bool owns_memory = false;
template <class T_>
constexpr bool owns_memory<T_, decltype(void(static_cast<const volatile void *>(
                                   static_cast<const T_ *>(nullptr)->get())))> =
    std::is_same<decltype(static_cast<const T_ *>(nullptr)->get()),
                 typename T_::element_type *>::value;

template <class T_> struct pair_fields {
    using paramlog_self_ = T_;
    PARAMLOG_STRUCT_MEMBERS_(first, second)
};
template <class T_> struct entry_fields {
    using paramlog_self_ = T_;
    PARAMLOG_STRUCT_MEMBERS_(PARAMLOG_NAMED("key", first), PARAMLOG_NAMED("value", second))
};
template <class T_> struct time_point_fields {
    using paramlog_self_ = T_;
    PARAMLOG_STRUCT_MEMBERS_(PARAMLOG_NAMED("", time_since_epoch()))
};
template <class T_> struct path_fields {
    using paramlog_self_ = T_;
    PARAMLOG_STRUCT_MEMBERS_(PARAMLOG_NAMED("", native()))
};

/* Before C++20, lookup by argument finds std::get only if some template has that name. */
template <size_t> void get();

template <size_t I_>
constexpr char digits_of[4] = {'0' + I_ / 100 % 10, '0' + I_ / 10 % 10, '0' + I_ % 10, '\0'};

/* The parts, as fields.h calls them, of a tuple, a variant and a duration. */
template <size_t I_, class Element> struct numbered_part {
    using paramlog_value_ = Element;
    static constexpr const char *paramlog_key_ = digits_of<I_> + (I_ < 100) + (I_ < 10);
    template <class S_, class F_> static void paramlog_read_(const S_ *object, F_ &&use)
    {
        use(get<I_>(*object));
    }
};
struct null_part {
    using paramlog_value_ = void *;
    static constexpr const char *paramlog_key_ = "null";
    template <class S_, class F_> static void paramlog_read_(const S_ *, F_ &&use)
    {
        use(paramlog_value_());
    }
};
struct index_part {
    using paramlog_value_ = int64_t;
    template <class S_, class F_> static void paramlog_read_(const S_ *variant, F_ &&use)
    {
        use(variant->valueless_by_exception() ? -1 : static_cast<int64_t>(variant->index()));
    }
};

constexpr const char *unit_of(intmax_t num, intmax_t den)
{
    return num == 1      ? (den == 1000000000 ? "ns"
                            : den == 1000000  ? "us"
                            : den == 1000     ? "ms"
                            : den == 1        ? "s"
                                              : nullptr)
           : den != 1    ? nullptr
           : num == 60   ? "min"
           : num == 3600 ? "h"
                         : nullptr;
}
/* A period that has no name becomes seconds. */
template <class T_, class Period = typename T_::period> struct duration_part {
    static constexpr const char *unit = unit_of(Period::num, Period::den);
    using paramlog_value_ = std::conditional_t<unit != nullptr, typename T_::rep, double>;
    static constexpr const char *paramlog_key_ = unit ? unit : "s";
    template <class F_> static void paramlog_read_(const T_ *duration, F_ &&use)
    {
        if constexpr (unit != nullptr) {
            use(duration->count());
        } else {
            use(static_cast<double>(duration->count()) * Period::num / Period::den);
        }
    }
};

template <class T_, class Indices> struct numbered_members;
template <template <class...> class C_, class... A_, size_t... I_>
struct numbered_members<C_<A_...>, indices<I_...>> {
    using T_ = C_<A_...>;
    template <class Part, int64_t Index>
    using alternative =
        member<T_, Part, PARAMLOG_FORM_ONE_, constant<0>, PARAMLOG_GUARD_EQUAL_, index_part, Index>;
    using as_tuple = member_list<T_, false, member<T_, numbered_part<I_, A_>>...>;
    using as_variant =
        member_list<T_, true, alternative<null_part, -1>,
                    alternative<std::conditional_t<is_monostate<std::remove_cv_t<A_>>(), null_part,
                                                   numbered_part<I_, A_>>,
                                I_>...>;
};

/* Whether a template can be instantiated with these arguments. */
template <class T_> constexpr bool has_complete_arguments = true;
template <template <class...> class C_, class... A_>
constexpr bool has_complete_arguments<C_<A_...>> = (... && (is_complete<A_> ||
                                                            std::is_reference<A_>::value));
template <class T_> constexpr size_t argument_count = 0;
template <template <class...> class C_, class... A_>
constexpr size_t argument_count<C_<A_...>> = sizeof...(A_);

template <class T_, class = void> constexpr bool is_path = false;
template <class T_>
constexpr bool
    is_path<T_, void_for<std::enable_if_t<is_in_std<T_>()>, decltype(T_::preferred_separator)>> =
        true;

template <class D_> constexpr D_ *pointer_to = nullptr;

/* A null pointer to the description of a complete T_ of the family F_, whose first template
 * argument is A_. */
template <class T_, family F_, class A_> constexpr auto *standard_description()
{
    using numbers = typename count_up<argument_count<T_>>::type;
    if constexpr (F_ == family::optional || F_ == family::reference || F_ == family::atomic) {
        return pointer_to<view<holder_view<T_, F_, A_>>>;
    } else if constexpr (F_ == family::pair) {
        return pointer_to<struct_description<pair_fields<T_>>>;
    } else if constexpr (F_ == family::tuple) {
        return pointer_to<typename numbered_members<T_, numbers>::as_tuple>;
    } else if constexpr (F_ == family::variant) {
        return pointer_to<typename numbered_members<T_, numbers>::as_variant>;
    } else if constexpr (F_ == family::duration) {
        return pointer_to<member_list<T_, false, member<T_, duration_part<T_>>>>;
    } else if constexpr (F_ == family::time_point) {
        return pointer_to<struct_description<time_point_fields<T_>>>;
    } else if constexpr (F_ == family::adapter) {
        return pointer_to<view<adapter_view<T_>>>;
    } else if constexpr (F_ == family::map) {
        using entry = typename T_::value_type;
        return pointer_to<view<gathered_view<T_, entry, struct_description<entry_fields<entry>>>>>;
    } else if constexpr (F_ == family::vector && std::is_same<A_, bool>::value) {
        return pointer_to<view<bits_view<T_>>>;
    } else if constexpr (F_ == family::nodes) {
        return pointer_to<view<gathered_view<T_, A_>>>;
    } else {
        return pointer_to<list_description<T_, A_>>;
    }
}

template <class T_> constexpr bool is_standard()
{
    return standard<T_>::is != family::none || is_bit<T_> || is_path<T_>;
}

/* The descriptor of a T_ that is_standard, or null if it cannot be read. */
template <class T_> constexpr const paramlog_type_ *standard_type()
{
    constexpr family is = standard<T_>::is;
    using A_ = std::remove_cv_t<typename standard<T_>::argument>;
    if constexpr (is == family::none) {
        using D_ = std::conditional_t<is_bit<T_>, view<holder_view<T_, family::atomic, bool>>,
                                      struct_description<path_fields<T_>>>;
        return &descriptor<D_>::type;
    } else if constexpr (is == family::owner) {
        if constexpr (owns_memory<T_>) {
            return &descriptor<view<holder_view<T_, is, A_>>>::type;
        }
    } else if constexpr (is != family::complex &&
                         (is != family::atomic || std::is_scalar<A_>::value) &&
                         (is_complete<A_> || std::is_reference<A_>::value)) {
        if constexpr (is < family::map || has_complete_arguments<T_>) {
            if constexpr (is_complete<T_>) {
                return &descriptor<
                    std::remove_pointer_t<decltype(standard_description<T_, is, A_>())>>::type;
            }
        }
    }
    return nullptr;
}

} // namespace
} // namespace paramlog_cxx_
}

#endif
