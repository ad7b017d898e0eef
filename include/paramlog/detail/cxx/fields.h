/* The fields of PARAMLOG_STRUCT in C++.
 *
 * A field is any expression that can follow `object.`, such as `stride` or `info().rank()`. One
 * that is *stored* at a fixed offset is read by the library, as in C. Any other is a view of the
 * whole object: a getter, a reference, a bit-field, a member of a virtual base.
 *
 * The preprocessor cannot tell them apart, and offsetof(T, rank()) is a syntax error. So the table
 * of fields starts without offsets, and the library has them filled in before it first reads it. */
#ifndef PARAMLOG_DETAIL_CXX_FIELDS_H
#define PARAMLOG_DETAIL_CXX_FIELDS_H
#pragma GCC system_header

#include <paramlog/detail/cxx/views.h>
#include <paramlog/detail/inline/choice.h>
#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/wrappers.h>

#if PARAMLOG_INLINE_
#include <paramlog/detail/inline/pack.h>
#endif

/* Declares a *part*: a struct that stands for the expression e, which is a field's value, its count
 * or its tag. The members have prefixes so that they hide no user's name. */
#define PARAMLOG_PART_(name, e, key)                                                               \
    struct name {                                                                                  \
        using paramlog_value_ = decltype(::paramlog_cxx_::any<const paramlog_self_ &>().e);        \
        static constexpr const char *paramlog_text_ = #e, *paramlog_key_ = key;                    \
        template <class paramlog_S_>                                                               \
        static auto paramlog_pointer_(paramlog_S_ *) -> decltype(&paramlog_S_::e);                 \
        template <class paramlog_S_>                                                               \
        __attribute__((__no_sanitize__("undefined"))) static const volatile void *                 \
        paramlog_address_(const paramlog_S_ *paramlog_object_)                                     \
        {                                                                                          \
            return __builtin_addressof(paramlog_object_->e);                                       \
        }                                                                                          \
        template <class paramlog_S_, class paramlog_F_>                                            \
        static void paramlog_read_(const paramlog_S_ *paramlog_object_,                            \
                                   paramlog_F_ &&paramlog_use_)                                    \
        {                                                                                          \
            paramlog_use_(paramlog_object_->e);                                                    \
        }                                                                                          \
    };

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* The part for a count that is a constant, and with 0 for a count or a tag that there is not. */
template <int64_t N_> struct constant {
    using paramlog_value_ = int64_t;
    template <class S_, class F_> static void paramlog_read_(const S_ *, F_ &&use)
    {
        use(N_);
    }
};
template <class Part> constexpr int64_t constant_in = -1;
template <int64_t N_> constexpr int64_t constant_in<constant<N_>> = N_;
template <class Part> constexpr bool is_constant = false;
template <int64_t N_> constexpr bool is_constant<constant<N_>> = true;

template <class Part>
using value_in = std::remove_cv_t<std::remove_reference_t<typename Part::paramlog_value_>>;

/* Whether the text is like a.b.c. */
constexpr bool is_dotted(const char *text)
{
    bool has_dot = false;
    for (; *text && *text != '(' && *text != '[' && *text != '-'; text++) {
        has_dot |= *text == '.';
    }
    return has_dot && !*text;
}

/* &S_::e is a pointer to a member if e is a plain name, and that converts unless a base is virtual.
 * For a.b it is a plain pointer, and a standard layout rules out references and virtual bases. */
template <class S_, class Part, class M_, class C_> constexpr bool is_stored_as(M_ C_::*)
{
    return std::is_convertible<M_ C_::*, M_ S_::*>::value;
}
template <class S_, class Part> constexpr bool is_stored_as(...)
{
    return std::is_standard_layout<S_>::value && is_dotted(Part::paramlog_text_);
}
template <class S_, class Part>
using pointer_in = decltype(Part::paramlog_pointer_(static_cast<S_ *>(nullptr)));
template <class S_, class Part, class = void> constexpr bool is_stored = is_constant<Part>;
template <class S_, class Part>
constexpr bool
    is_stored<S_, Part, void_for<std::enable_if_t<std::is_scalar<pointer_in<S_, Part>>::value>>> =
        is_stored_as<S_, Part>(pointer_in<S_, Part>());

template <class S_, class Part> __attribute__((__always_inline__)) inline uint32_t offset_of()
{
    if constexpr (is_constant<Part>) {
        return 0;
    } else {
        constexpr uintptr_t anywhere = 1 << 15; /* nothing there is read */
        return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(Part::paramlog_address_(
                                         reinterpret_cast<const S_ *>(anywhere))) -
                                     anywhere);
    }
}

template <class Part, class S_> int64_t integer_in(const S_ *object)
{
    int64_t integer = 0;
    Part::paramlog_read_(object, [&](auto value) { integer = static_cast<int64_t>(value); });
    return integer;
}

/* The fields of T_, if PARAMLOG_STRUCT describes it. */
template <class T_> using members_in = decltype(lookup<T_>::type::members_type());
template <class T_, class = void> constexpr bool has_members = false;
template <class T_> constexpr bool has_members<T_, void_for<members_in<T_>>> = true;
template <class T_>
constexpr bool is_optional = standard<T_>::is == family::optional && !is_described<T_>;

/* Whether the library can tell by itself that a T_ is zero, for PARAMLOG_OPTIONAL. It cannot where
 * that takes code: for a field that is not stored, and for a std::optional. */
template <class T_> constexpr bool library_can_test()
{
    using layout = decltype(layout_of<T_>());
    if constexpr (layout::extent != 0) {
        return library_can_test<typename layout::element>();
    } else if constexpr (has_members<T_>) {
        return members_in<T_>::library_can_test_all();
    } else {
        return !is_optional<T_>;
    }
}

inline bool has_nonzero_byte(const volatile void *start, size_t size)
{
    bool found = false;
    for (size_t i = 0; i < size; i++) {
        found |= static_cast<const volatile char *>(start)[i] != 0;
    }
    return found;
}

/* The test for the rest, by the rules of field_bits in src/plan/steps.c. */
template <class T_> bool is_nonzero(const volatile T_ &value)
{
    using layout = decltype(layout_of<T_>());
    constexpr int kind = item_ref<T_>().kind;
    const T_ *address = const_cast<const T_ *>(__builtin_addressof(value));
    if constexpr (layout::extent != 0) {
        using item = typename layout::element;
        bool found = false;
        for (size_t i = 0; i < (is_character<item> ? 1 : layout::extent) && !found; i++) {
            found = is_nonzero<item>(reinterpret_cast<const item *>(address)[i]);
        }
        return found;
    } else if constexpr (has_members<T_>) {
        return has_nonzero_byte(address, sizeof value) && members_in<T_>::any_is_set(address);
    } else if constexpr (is_optional<T_>) {
        return address->has_value();
    } else if constexpr (kind == PARAMLOG_KIND_F80_ + PARAMLOG_KIND_COMPLEX_) {
        return has_nonzero_byte(address, 10) ||
               has_nonzero_byte(reinterpret_cast<const long double *>(address) + 1, 10);
    } else {
        return has_nonzero_byte(address, kind == PARAMLOG_KIND_F80_ ? 10 : sizeof value);
    }
}

template <class Part, class S_> bool is_nonzero_in(const S_ *object)
{
    bool nonzero = false;
    Part::paramlog_read_(object,
                         [&](const auto &value) { nonzero = is_nonzero<value_in<Part>>(value); });
    return nonzero;
}

/* What a description is checked for even if nothing logs its type. It takes the types of the parts,
 * which many fields share, so that it is quick to compile. */
template <class T_, int Form, class Count, bool IsConstant, int64_t Constant, int Guard, class Tag>
struct checked_types {
    using array = array_traits<T_>;
    static constexpr bool is_counted = Form == PARAMLOG_FORM_LIST_ || Form == PARAMLOG_FORM_SHAPE_;
    static_assert(Form == PARAMLOG_FORM_ONE_ || array::is_array || std::is_pointer<T_>::value,
                  "paramlog: this wrapper takes a pointer or an array");
    static_assert(!array::is_array || is_counted || Form == PARAMLOG_FORM_TEXT_ ||
                      (Form == PARAMLOG_FORM_ONE_ && array::extent != 0),
                  "paramlog: give this array's length with PARAMLOG_ARRAY(field, count)");
    static_assert(is_integer<Count>, "paramlog: a count is an integer");
    static_assert(!is_counted || !IsConstant ||
                      (Constant >= 1 && Constant <= (array::is_array ? array::extent : INT32_MAX)),
                  PARAMLOG_BAD_COUNT_);
    static_assert(Guard != PARAMLOG_GUARD_EQUAL_ || is_integer<Tag>,
                  "paramlog: a tag is an integer");
};
template <class Value, int Form, class Count, int Guard, class Tag>
using checked_field = checked_types<value_in<Value>, Form, value_in<Count>, is_constant<Count>,
                                    constant_in<Count>, Guard, value_in<Tag>>;

/* One field of S_. Value, Count and Tag are parts. */
template <class S_, class Value, int Form = PARAMLOG_FORM_ONE_, class Count = constant<0>,
          int Guard = PARAMLOG_GUARD_ALWAYS_, class Tag = constant<0>, int64_t TagValue = 0,
          bool Hex = false>
struct member {
    using object = S_;
    using T_ = value_in<Value>;
    using array = array_traits<T_>;
    static constexpr bool is_counted = Form == PARAMLOG_FORM_LIST_ || Form == PARAMLOG_FORM_SHAPE_;
    /* The type that PARAMLOG_OPTIONAL tests, or a plain one. */
    using tested = std::conditional_t<Guard == PARAMLOG_GUARD_NONZERO_, value_in<Tag>, int>;
    static constexpr bool stored = is_stored<S_, Value> && is_stored<S_, Count> &&
                                   is_stored<S_, Tag> && library_can_test<tested>();

    /* Its row in the table of S_. */
    static constexpr paramlog_field_ entry()
    {
        if constexpr (stored) {
            return stored_entry();
        } else {
            constexpr bool is_choice = Guard != PARAMLOG_GUARD_ALWAYS_ && Value::paramlog_key_[0];
            return make_field(Value::paramlog_key_,
                              described_ref<lending_view<member, is_choice>>(1), 0);
        }
    }

    static constexpr paramlog_field_ stored_entry()
    {
        paramlog_field_ field = make_field(Value::paramlog_key_, ref<T_>(!array::is_array), 0);
        if constexpr (!is_constant<Count>) {
            field = counted_by<value_in<Count>>(field, 0);
        } else if constexpr (is_counted) {
            field.ref.extent = constant_in<Count>;
        }
        if constexpr (Guard != PARAMLOG_GUARD_ALWAYS_) {
            field.guard = Guard;
            field.tag_size = sizeof(value_in<Tag>);
            field.tag_value = TagValue;
        }
        return field;
    }

    __attribute__((__always_inline__)) static int find_offsets(paramlog_field_ &field)
    {
        if constexpr (stored) {
            field.offset = offset_of<S_, Value>();
            field.count_offset = offset_of<S_, Count>();
            field.tag_offset = offset_of<S_, Tag>();
        }
        return 0;
    }

    template <class Declared> static constexpr paramlog_ref_ ref(bool indirect)
    {
        if constexpr (is_counted || Form == PARAMLOG_FORM_TEXT_) {
            return in_hex_if<Hex, std::remove_pointer_t<T_>>(counted_ref<T_, Form>(indirect));
        } else if constexpr (Form == PARAMLOG_FORM_ADDRESS_) {
            return address_ref;
        } else {
            return in_hex_if<Hex, T_>(value_ref<Declared>());
        }
    }

    /* The rest makes a view of it, where it is not stored. */
    static constexpr paramlog_field_ field()
    {
        const bool is_guarded = Guard != PARAMLOG_GUARD_ALWAYS_;
        paramlog_field_ field =
            make_field(is_guarded && Value::paramlog_key_[0] ? "value" : "", ref<T_ &>(true), 0);
        if (is_guarded) {
            field.guard = PARAMLOG_GUARD_EQUAL_;
            field.tag_offset = offsetof(loan, left_out);
            field.tag_size = sizeof(bool);
        }
        return is_counted ? counted_by<int64_t>(field, offsetof(loan, count)) : field;
    }

    static bool is_left_out(const S_ *self)
    {
        if constexpr (Guard == PARAMLOG_GUARD_EQUAL_) {
            return integer_in<Tag>(self) != TagValue;
        } else {
            return Guard == PARAMLOG_GUARD_NONZERO_ && !is_nonzero_in<Tag>(self);
        }
    }

    /* Whether it keeps its object from counting as zero. */
    static bool is_set(const S_ *self)
    {
        if constexpr (Guard == PARAMLOG_GUARD_EQUAL_) {
            const bool has_tag = integer_in<Tag>(self) != 0;
            if (has_tag || TagValue != 0) {
                return has_tag;
            }
        }
        return (!is_constant<Count> && integer_in<Count>(self) != 0) || is_nonzero_in<Value>(self);
    }

    static void lend(const S_ *self, borrower &to)
    {
        if (is_left_out(self)) {
            to.take({nullptr, 0, true});
        } else if constexpr (Form == PARAMLOG_FORM_ONE_) {
            Value::paramlog_read_(self, to);
        } else {
            const int64_t count = integer_in<Count>(self);
            Value::paramlog_read_(self, [&](auto *items) {
                to.take({reinterpret_cast<const volatile void *>(items), count, false});
            });
        }
    }
};

#if PARAMLOG_INLINE_
/* The row of a stored member is made anew, so that the optimiser knows all of it. */
template <class Member>
PARAMLOG_ALWAYS_INLINE_ bool pack_member(paramlog_packing_ &p, const unsigned char *object)
{
    constexpr paramlog_field_ entry = Member::entry();
    paramlog_field_ field = entry;
    Member::find_offsets(field);
    return paramlog_skips_(&p, &field, object) ||
           (PARAMLOG_IS_SEVERAL_(entry.ref.form) ? paramlog_pack_list_field_(&p, &field, object)
                                                 : paramlog_pack_field_(&p, &field, object, 0));
}

template <class... Member>
__attribute__((__no_instrument_function__, __flatten__)) unsigned char *
pack_members(unsigned char *__restrict out, unsigned char *limit, const void *__restrict object,
             unsigned depth)
{
    paramlog_packing_ p = {out, limit, depth, 1};
    constexpr size_t lists = (0 + ... + PARAMLOG_IS_SEVERAL_(Member::entry().ref.form));
    return paramlog_reserve_(&p, sizeof...(Member), lists) &&
                   (pack_member<Member>(p, static_cast<const unsigned char *>(object)) && ...)
               ? p.out
               : nullptr;
}

/* Compilers limit the length of a fold. */
template <class... Member> constexpr paramlog_packer_ *packer_of()
{
    if constexpr (sizeof...(Member) <= 128) {
        if constexpr ((Member::stored && ...)) {
            return pack_members<Member...>;
        }
    }
    return nullptr;
}
#endif

/* The description of an S_ that has these members. */
template <class S_, bool IsChoice, class... Member> struct member_list {
    using table_type = field_table<sizeof...(Member)>;
    static constexpr table_type members()
    {
        return {{Member::entry()...}};
    }
    static constexpr bool library_can_test_all()
    {
        const bool each[] = {(Member::stored && library_can_test<typename Member::T_>())...};
        bool all = true;
        for (const bool one : each) {
            all = all && one;
        }
        return all;
    }
    /* A getter that throws prints as null, so it counts as set. */
    static bool any_is_set(const S_ *object)
    {
        bool found = false;
        PARAMLOG_TRY_
        {
            const bool each[] = {(found = found || Member::is_set(object))...};
            (void)each;
        }
        PARAMLOG_CATCH_
        {
            pass_on_thread_exit();
            found = true;
        }
        return found;
    }
    static void find_offsets()
    {
        paramlog_field_ *field = members_of<member_list, table_type>::table.items;
        const int each[] = {Member::find_offsets(*field++)...};
        (void)each;
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.count = sizeof...(Member);
        type.size = sizeof(S_);
        type.fields = members_of<member_list, table_type>::table.items;
        type.find_offsets = find_offsets;
        type.flags = IsChoice ? PARAMLOG_CHOICE_ : 0;
#if PARAMLOG_INLINE_
        type.pack = packer_of<Member...>();
#endif
        return type;
    }
};

/* The description that D_, which has PARAMLOG_STRUCT_MEMBERS_, makes. */
template <class D_> struct struct_description {
    static constexpr paramlog_type_ type()
    {
        return D_::paramlog_members_::type();
    }
    template <class Same = D_> static typename Same::paramlog_members_ members_type();
};

} // namespace
} // namespace paramlog_cxx_
}

/* The inside of a struct that describes the fields of paramlog_self_. */
#define PARAMLOG_STRUCT_MEMBERS_(...)                                                              \
    PARAMLOG_STRUCT_OF_N_(PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_STRUCT_OF_N_(n, ...)                                                              \
    PARAMLOG_EACH_(n, PARAMLOG_FIELD_, PARAMLOG_DECLARE_FIELD_, __VA_ARGS__)                       \
    using paramlog_members_ =                                                                      \
        ::paramlog_cxx_::member_list<paramlog_self_, false PARAMLOG_EACH_(n, PARAMLOG_LIST_FIELD_, \
                                                                          ~, __VA_ARGS__)>;
#define PARAMLOG_FIELD_(m, i, rest, x) PARAMLOG_WITH_PARTS_(m, i, x)
#define PARAMLOG_LIST_FIELD_(unused, i, rest, x) , paramlog_field##i##_

#define PARAMLOG_DECLARE_FIELD_(i, form, key, e, count, guard, tag, value)                         \
    static_assert(PARAMLOG_BY_COUNT_(form, count, true, PARAMLOG_IS_NAME_(count), true),           \
                  PARAMLOG_BARE_COUNT_);                                                           \
    static_assert(PARAMLOG_IF_TENSOR_(form, false, true), PARAMLOG_NO_TENSOR_FIELD_);              \
    PARAMLOG_IF_AS_(form, PARAMLOG_RETYPED_PART_, PARAMLOG_PLAIN_PART_)                            \
    (paramlog_value##i##_, e, PARAMLOG_KEY_OR_(#e, key), count) PARAMLOG_BY_COUNT_(                \
        form, count, PARAMLOG_NO_PART_, PARAMLOG_PART_, PARAMLOG_CONSTANT_PART_)(                  \
        paramlog_count##i##_, count, "") guard##PART_(paramlog_tag##i##_, tag,                     \
                                                      "") using paramlog_field##i##_ =             \
        ::paramlog_cxx_::member<paramlog_self_, paramlog_value##i##_, form, paramlog_count##i##_,  \
                                guard, paramlog_tag##i##_, static_cast<int64_t>(value),            \
                                PARAMLOG_IF_HEX_(form, true, false)>;                              \
    static_assert(                                                                                 \
        sizeof(::paramlog_cxx_::checked_field<paramlog_value##i##_, form, paramlog_count##i##_,    \
                                              guard, paramlog_tag##i##_>) > 0,                     \
        "");
#define PARAMLOG_PLAIN_PART_(name, e, key, unused) PARAMLOG_PART_(name, e, key)
#define PARAMLOG_RETYPED_PART_(name, e, key, U)                                                    \
    PARAMLOG_PART_(name##member_, e, key)                                                          \
    struct name : name##member_ {                                                                  \
        using paramlog_value_ = U;                                                                 \
    };
#define PARAMLOG_CONSTANT_PART_(name, n, key) using name = ::paramlog_cxx_::constant<(n)>;
#define PARAMLOG_NO_PART_(name, ...) using name = ::paramlog_cxx_::constant<0>;
#define PARAMLOG_GUARD_ALWAYS_PART_ PARAMLOG_NO_PART_
#define PARAMLOG_GUARD_NONZERO_PART_ PARAMLOG_PART_
#define PARAMLOG_GUARD_NULL_POINTER_PART_ PARAMLOG_PART_
#define PARAMLOG_GUARD_EQUAL_PART_ PARAMLOG_PART_

#endif
