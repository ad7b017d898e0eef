/* Finds, in C++, the description of a type, and works out its struct paramlog_ref_.
 *
 * Descriptors are constants, so they are ready before any constructor runs. Compilers instantiate
 * them at the end of the file, which is why descriptions may come in any order. */
#ifndef PARAMLOG_DETAIL_CXX_INSPECT_H
#define PARAMLOG_DETAIL_CXX_INSPECT_H
#pragma GCC system_header

#include <paramlog/detail/cxx/traits.h>
#include <paramlog/detail/pp/wrappers.h>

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
    static Table table; /* see fields.h for why it is not const */
};
template <class D_> const paramlog_type_ descriptor<D_>::type = D_::type();
template <class D_, class Table> Table members_of<D_, Table>::table = D_::members();

/* The descriptor of T_, or null; type_of.h defines it. */
template <class T_, bool BehindPointer = false> constexpr const paramlog_type_ *type_of();

constexpr paramlog_ref_ address_ref = {
    nullptr, sizeof(void *), 0, 0, PARAMLOG_KIND_POINTER_, PARAMLOG_FORM_ADDRESS_, 0, 0, 0};

/* Something of `size` bytes that only the description D_ can read. */
template <class D_> constexpr paramlog_ref_ described_ref(uint32_t size)
{
    return {&descriptor<D_>::type, size, 0, 0, PARAMLOG_KIND_OPAQUE_, PARAMLOG_FORM_ONE_, 0, 0, 0};
}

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

/* One item. T_ has no qualifiers. */
template <class T_> constexpr paramlog_ref_ item_ref()
{
    paramlog_ref_ ref = {nullptr, 1, 0, 0, kind_of<T_>, PARAMLOG_FORM_ONE_, 0, 0, 0};
    if constexpr (is_complete<T_>) {
        ref.size = sizeof(T_);
    }
    if constexpr (std::is_pointer<T_>::value) {
        ref.type = type_of<std::remove_cv_t<std::remove_pointer_t<T_>>, true>();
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
    using item = std::conditional_t<row::extent != 0, typename row::element, T_>;
    paramlog_ref_ ref = item_ref<item>();
    ref.kind = is_character<item> && form != PARAMLOG_FORM_SHAPE_ ? PARAMLOG_KIND_CHAR_ : ref.kind;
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

/* What PARAMLOG_ARRAY, _SHAPE or _TEXT makes of a T_. */
template <class T_, int Form> constexpr paramlog_ref_ counted_ref(bool indirect)
{
    using array = array_traits<std::remove_cv_t<T_>>;
    static_assert(array::is_array || std::is_pointer<T_>::value,
                  "paramlog: this wrapper takes a pointer or an array");
    using element = std::conditional_t<array::is_array, typename array::element,
                                       std::remove_cv_t<std::remove_pointer_t<T_>>>;
    static_assert(is_complete<element>,
                  "paramlog: the elements need a type of constant size; cast the pointer");
    static_assert(Form != PARAMLOG_FORM_TEXT_ ||
                      (std::is_integral<element>::value && sizeof(element) <= 4),
                  PARAMLOG_NO_TEXT_);
    return elements_ref<element>(Form, array::extent, indirect);
}

/* See PARAMLOG_IN_HEX_. */
constexpr paramlog_enumerator_ no_enumerators[1] = {};
template <class = void> struct hex_description {
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.enumerators = no_enumerators;
        type.flags = PARAMLOG_IN_HEX_;
        return type;
    }
};

/* What PARAMLOG_HEX makes of a ref, if `Hex`. Item is the type of an item, or of a row. */
template <bool Hex, class Item> constexpr paramlog_ref_ in_hex_if(paramlog_ref_ ref)
{
    if constexpr (Hex) {
        static_assert(is_integer<std::remove_all_extents_t<Item>>, PARAMLOG_NO_HEX_);
        ref.type = &descriptor<hex_description<void_for<Item>>>::type;
    }
    return ref;
}

} // namespace
} // namespace paramlog_cxx_
}

#endif
