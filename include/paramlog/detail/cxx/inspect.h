/* Works out, in C++, the struct paramlog_ref_ of a type, and describes the standard types.
 *
 * Descriptors are constants, so they are ready before any constructor runs. Compilers instantiate
 * them at the end of the file, which is why descriptions may come in any order. */
#ifndef PARAMLOG_DETAIL_CXX_INSPECT_H
#define PARAMLOG_DETAIL_CXX_INSPECT_H
#pragma GCC system_header

#include <paramlog/detail/cxx/traits.h>
#include <paramlog/detail/readable.h>

extern "C++" {

/* A description of T_ is an overload of paramlog_description_ that takes this selector. It is never
 * called: its return type is the answer. Argument-dependent lookup finds it in the global
 * namespace, where the selector is, and in that of T_. */
template <class T_> struct paramlog_selector_ {
};

namespace paramlog_cxx_
{
namespace
{

void paramlog_description_(...);

/* The description of T_, or void. A compiler instantiates a template once and keeps the answer, so
 * code that must ask afresh, before the end of the file, passes a type of its own as `Moment`. */
template <class T_, class Moment = void> struct lookup {
    using type = decltype(paramlog_description_(paramlog_selector_<T_>()));
};
template <class T_, class Moment = void>
constexpr bool is_described = !std::is_void<typename lookup<T_, Moment>::type>::value;

template <class Item, size_t N_> struct table {
    Item items[N_];
};
template <size_t N_> using field_table = table<paramlog_field_, N_>;

/* A description D_ has `static constexpr paramlog_type_ type()`, and may have a table of fields or
 * enumerators, `members()`. */
template <class D_> struct descriptor {
    static const paramlog_type_ type;
};
template <class D_, class Table> struct members_of {
    static const Table table;
};
template <class D_> const paramlog_type_ descriptor<D_>::type = D_::type();
template <class D_, class Table> const Table members_of<D_, Table>::table = D_::members();

template <class T_> constexpr paramlog_ref_ item_ref();
template <class T_> constexpr paramlog_ref_ elements_ref(int form, uint32_t extent, bool indirect);
template <class T_> constexpr paramlog_ref_ value_ref();

constexpr paramlog_ref_ address_ref = {
    nullptr, sizeof(void *), 0, 0, PARAMLOG_KIND_POINTER_, PARAMLOG_FORM_ADDRESS_, 0, 0, 0};

constexpr paramlog_field_ make_field(const char *name, paramlog_ref_ ref, uint32_t offset)
{
    paramlog_field_ field = {};
    field.name = name;
    field.ref = ref;
    field.offset = offset;
    return field;
}

template <class Count> constexpr paramlog_field_ counted_by(paramlog_field_ field, uint32_t offset)
{
    static_assert(is_integer<Count>, "paramlog: a count is an integer");
    field.count_offset = offset;
    field.count_size = sizeof(Count);
    field.count_signed = scalar_kind<std::remove_cv_t<Count>>() == PARAMLOG_KIND_SIGNED_;
    return field;
}

/* Makes a description of V_, which has `object`, `result`, `field()` and `fill(result, object)`. */
template <class V_> struct view {
    static void run(const void *object, void *result) noexcept
    {
        V_::fill(*static_cast<typename V_::result *>(result),
                 *static_cast<const typename V_::object *>(object));
    }
    static constexpr field_table<1> members()
    {
        paramlog_field_ field = V_::field();
        if constexpr (is_complete<typename V_::object>) {
            field.tag_size = sizeof(typename V_::object);
        }
        return {{field}};
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.count = 1;
        type.size = sizeof(typename V_::result);
        type.fields = members_of<view, field_table<1>>::table.items;
        type.view = run;
        return type;
    }
};

template <class T_, class Element> struct list_view {
    using object = T_;
    using result = paramlog_items_;
    static void fill(result &out, const T_ &list)
    {
        out = {list.data(), static_cast<int64_t>(list.size())};
    }
    static constexpr paramlog_field_ field()
    {
        const paramlog_ref_ ref = elements_ref<Element>(PARAMLOG_FORM_LIST_, 0, true);
        return counted_by<int64_t>(make_field("", ref, 0), offsetof(result, count));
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
        const paramlog_ref_ ref = elements_ref<bool>(PARAMLOG_FORM_LIST_, 0, true);
        return counted_by<int64_t>(make_field("", ref, 0), offsetof(result, count));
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

/* A deleter may make a smart pointer hold a handle of any type. */
template <class T_, class = void> constexpr bool owns_memory = false;
template <class T_>
constexpr bool owns_memory<T_, decltype(void(static_cast<const volatile void *>(
                                   static_cast<const T_ *>(nullptr)->get())))> =
    std::is_same<decltype(static_cast<const T_ *>(nullptr)->get()),
                 typename T_::element_type *>::value;
template <class T_, class = void> constexpr bool has_data = false;
template <class T_>
constexpr bool has_data<T_, decltype(void(*static_cast<const T_ *>(nullptr)->data()))> = true;

/* The descriptor of T_: the user's, or else a view that reads a standard type, or else null. */
template <class T_> constexpr const paramlog_type_ *type_of()
{
    constexpr family is = standard<T_>::is;
    using A_ = std::remove_cv_t<typename standard<T_>::argument>;
    if constexpr (is_described<T_>) {
        return &descriptor<typename lookup<T_>::type>::type;
    } else if constexpr (is == family::none || is == family::complex) {
        if constexpr (is_bit<T_>) {
            return &descriptor<view<holder_view<T_, family::atomic, bool>>>::type;
        }
    } else if constexpr (is == family::owner) {
        if constexpr (owns_memory<T_>) {
            return &descriptor<view<holder_view<T_, is, A_>>>::type;
        }
    } else if constexpr (is_complete<A_> && (is != family::atomic || std::is_scalar<A_>::value)) {
        if constexpr (!is_complete<T_>) {
            return nullptr;
        } else if constexpr (is == family::optional || is == family::reference ||
                             is == family::atomic) {
            return &descriptor<view<holder_view<T_, is, A_>>>::type;
        } else if constexpr (has_data<T_>) {
            return &descriptor<view<list_view<T_, A_>>>::type;
        } else {
            return &descriptor<view<bits_view<T_>>>::type;
        }
    }
    return nullptr;
}

/* One item. T_ has no qualifiers. */
template <class T_> constexpr paramlog_ref_ item_ref()
{
    paramlog_ref_ ref = {nullptr, 1, 0, 0, kind_of<T_>, PARAMLOG_FORM_ONE_, 0, 0, 0};
    if constexpr (is_complete<T_>) {
        ref.size = sizeof(T_);
    }
    if constexpr (std::is_pointer<T_>::value) {
        ref.type = type_of<std::remove_cv_t<std::remove_pointer_t<T_>>>();
    } else if constexpr (standard<T_>::is == family::complex && !is_described<T_>) {
        constexpr int part = kind_of<typename standard<T_>::argument>;
        ref.kind = part >= PARAMLOG_KIND_F16_ ? part + PARAMLOG_KIND_COMPLEX_ : ref.kind;
    } else {
        ref.type = type_of<T_>();
    }
    return ref;
}

/* A std::array is laid out as the plain array that it holds, and prints as one. */
template <class T_> constexpr auto layout_of()
{
    if constexpr (standard<T_>::is == family::array && !is_described<T_>) {
        return array_of<typename standard<T_>::argument, standard<T_>::extent>();
    } else {
        return array_traits<T_>();
    }
}

/* Several of T_. If T_ is an array, they are the rows of a table. */
template <class T_> constexpr paramlog_ref_ elements_ref(int form, uint32_t extent, bool indirect)
{
    using row = decltype(layout_of<T_>());
    paramlog_ref_ ref = item_ref<std::conditional_t<row::extent != 0, typename row::element, T_>>();
    ref.row = row::extent;
    ref.extent = extent;
    ref.form = static_cast<uint8_t>(form);
    ref.indirect = indirect;
    return ref;
}

/* A value declared as T_. A reference is stored as a pointer. */
template <class T_> constexpr paramlog_ref_ value_ref()
{
    constexpr bool indirect = std::is_reference<T_>::value;
    using U_ = std::remove_cv_t<std::remove_reference_t<T_>>;
    using layout = decltype(layout_of<U_>());
    if constexpr (layout::extent != 0) {
        return elements_ref<typename layout::element>(PARAMLOG_FORM_ARRAY_, layout::extent,
                                                      indirect);
    } else if constexpr (!indirect) {
        return item_ref<U_>();
    } else if constexpr (is_complete<U_>) {
        paramlog_ref_ ref = item_ref<U_>();
        ref.form = PARAMLOG_FORM_MAYBE_;
        ref.indirect = true;
        return ref;
    } else {
        return item_ref<volatile U_ *>();
    }
}

/* What PARAMLOG_ARRAY or PARAMLOG_SHAPE makes of a T_. */
template <class T_> constexpr paramlog_ref_ counted_ref(int form, bool indirect)
{
    using array = array_traits<std::remove_cv_t<T_>>;
    static_assert(array::is_array || std::is_pointer<T_>::value,
                  "paramlog: this wrapper takes a pointer or an array");
    using element = std::conditional_t<array::is_array, typename array::element,
                                       std::remove_cv_t<std::remove_pointer_t<T_>>>;
    static_assert(is_complete<element>,
                  "paramlog: the elements need a type of constant size; cast the pointer");
    return elements_ref<element>(form, array::extent, indirect);
}

} // namespace
} // namespace paramlog_cxx_
}

#endif
