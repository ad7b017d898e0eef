/* Hands a list of C++ expressions to the library.
 *
 * The expressions initialise one array, with nothing put around each. So the compiler, not the
 * preprocessor, finds where they end, and f<a, b>(x) is one argument. Templates are instantiated
 * once per type rather than once per call. */
#ifndef PARAMLOG_DETAIL_CXX_VALUES_H
#define PARAMLOG_DETAIL_CXX_VALUES_H
#pragma GCC system_header

#include <paramlog/detail/cxx/type_of.h>
#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/wrappers.h>

/* An array or a struct that is a member of a packed struct may be misaligned. g++ copies it to bind
 * a reference. clang++ binds it in place, and its sanitizer objects unless the reference is to
 * volatile. The library reads values as bytes, so it needs no alignment. */
#ifdef __clang__
#define PARAMLOG_UNALIGNED_ volatile
#else
#define PARAMLOG_UNALIGNED_
#endif

extern "C++" {
namespace paramlog_cxx_
{

/* The state of a call site. A static local of an inline function or a template would be one object
 * for the whole process, and stop dlclose from unloading its module. These are one per module. */
template <class Place, bool CompiledIn> struct __attribute__((__visibility__("hidden"))) site_of {
    static paramlog_site_ value;
};
template <class Place, class T_> struct __attribute__((__visibility__("hidden"))) counter_of {
    static T_ value;
};
template <class Place, bool CompiledIn>
paramlog_site_ site_of<Place, CompiledIn>::value = Place::paramlog_initial_(CompiledIn);
template <class Place, class T_> T_ counter_of<Place, T_>::value;

namespace
{

/* A site_of for this file alone. What an exit does with an output depends on its description, and
 * files that share an inline function may have different ones. */
template <class Place, bool CompiledIn> struct unshared_site_of {
    static paramlog_site_ value;
};
template <class Place, bool CompiledIn>
paramlog_site_ unshared_site_of<Place, CompiledIn>::value = Place::paramlog_initial_(CompiledIn);

__attribute__((__always_inline__)) constexpr bool compiling()
{
    return __builtin_is_constant_evaluated();
}

/* Text that ends in the qualified name of F_. */
template <void (*F_)()> constexpr auto name_of()
{
    return __PRETTY_FUNCTION__;
}

/* An argument in a wrapper. T_ is its type, before it decays. */
template <int Form, class T_> struct wrapped {
    std::decay_t<T_> pointer;
    int64_t count;
};
template <int Form, class T_, class Count> wrapped<Form, T_> wrap(T_ pointer, Count count)
{
    static_assert(std::is_pointer<T_>::value, "paramlog: this wrapper takes a pointer or an array");
    return {pointer, static_cast<int64_t>(count)};
}
template <int Form, class T_, size_t N_, class Count>
wrapped<Form, T_[N_]> wrap(PARAMLOG_UNALIGNED_ T_ (&array)[N_], Count count)
{
    return {const_cast<T_ *>(&array[0]), static_cast<int64_t>(count)};
}

/* An argument of PARAMLOG_CALL in PARAMLOG_TENSOR. The function gets the pointer. */
template <class T_, class Tensor> struct buffer {
    T_ *pointer;
    Tensor tensor;
};
/* One in PARAMLOG_OUT. The function gets `passed`. */
template <class T_> struct output {
    T_ passed;
    paramlog_output_ kept;
};

/* Added to the Form of an argument in PARAMLOG_HEX. For one integer, `pointer` is that integer. */
constexpr int in_hex = 8;
template <class T_, std::enable_if_t<!std::is_pointer<T_>::value, int> = 0>
wrapped<in_hex, T_> wrap_in_hex(T_ integer)
{
    return {integer, 0};
}
template <class T_, size_t N_> auto wrap_in_hex(PARAMLOG_UNALIGNED_ T_ (&array)[N_])
{
    return wrap<PARAMLOG_FORM_LIST_ + in_hex>(array, N_);
}
template <class... T_> wrapped<in_hex, int> wrap_in_hex(T_... pointer)
{
    static_assert(sizeof...(pointer) == 0, PARAMLOG_NO_HEX_);
    return {};
}

template <class T_, class = void> constexpr bool is_copied = false;
template <class T_>
constexpr bool is_copied<T_, std::enable_if_t<!__is_class(T_) && !__is_union(T_) &&
                                              sizeof(T_) <= sizeof(paramlog_items_)>> = true;
template <class T_>
constexpr bool is_pointed_to =
    !is_copied<T_> && std::is_object<T_>::value && !std::is_array<T_>::value;

/* One value and its type. Overload resolution among the constructors does what c/inspect.h does.
 *
 * Scalars are taken by value: no reference binds to a packed field, or to a constant that has no
 * definition. What is stored never depends on a description, since files that share a site may
 * have different ones. */
struct argument {
    const paramlog_ref_ *ref;
    alignas(16) unsigned char value[sizeof(paramlog_items_)];

    argument() {} /* `= default` would zero it, a byte at a time */
    struct zeroed {
    };
    constexpr explicit argument(zeroed) : ref(), value() {} /* for a check in constexpr code */
    argument(decltype(nullptr))
    {
        hold<void *>(static_cast<void *>(nullptr));
    }
    template <class T_, std::enable_if_t<is_copied<T_>, int> = 0> argument(T_ scalar)
    {
        hold<std::conditional_t<
            std::is_pointer<T_>::value && is_character<std::remove_pointer_t<T_>>, void *, T_>>(
            scalar);
    }
    /* A real `char *` binds here, and is a string. A char array of variable or zero length cannot,
     * so it decays into the constructor above, which logs its address: it may have no NUL. */
    template <class T_, std::enable_if_t<is_character<T_>, int> = 0> argument(T_ *const &string)
    {
        hold<T_ *>(string);
    }
    template <class T_, std::enable_if_t<is_pointed_to<T_>, long> = 0>
    argument(const PARAMLOG_UNALIGNED_ T_ &object)
    {
        hold<T_ &>(__builtin_addressof(object));
    }
    template <class T_, size_t N_> argument(const PARAMLOG_UNALIGNED_ T_ (&array)[N_])
    {
        hold<T_(&)[N_]>(&array[0]);
    }
#ifdef __clang__
    /* An lvalue reference to volatile binds no temporary. */
    template <class T_, std::enable_if_t<is_pointed_to<T_>, long> = 0>
    argument(const volatile T_ &&object)
    {
        hold<T_ &>(__builtin_addressof(object));
    }
    template <class T_, size_t N_> argument(const volatile T_ (&&array)[N_])
    {
        hold<T_(&)[N_]>(&array[0]);
    }
#endif
    template <class T_> argument(T_ (&array)[])
    {
        store(&address_ref, &array[0]);
    }
    template <class T_> argument(wrapped<PARAMLOG_FORM_ADDRESS_, T_> address)
    {
        store(&address_ref, address.pointer);
    }
    template <class T_> argument(wrapped<in_hex, T_> integer)
    {
        static constexpr paramlog_ref_ constant = in_hex_if<true, T_>(item_ref<T_>());
        store(&constant, integer.pointer);
    }
    template <int Form, class T_> argument(wrapped<Form, T_> list)
    {
        static constexpr paramlog_ref_ constant =
            in_hex_if<(Form >= in_hex), std::remove_pointer_t<T_>>(
                counted_ref<T_, Form % in_hex>(true));
        store(&constant, paramlog_items_{list.pointer, list.count});
    }

    template <class T_, class Tensor> argument(buffer<T_, Tensor> &dense) : argument(dense.tensor)
    {
    }
    template <class T_> argument(output<T_> &) : ref() {} /* no value of the entry */

    template <class Declared, class T_> void hold(T_ stored)
    {
        static constexpr paramlog_ref_ constant = value_ref<Declared>();
        store(&constant, stored);
    }
    template <class T_> void store(const paramlog_ref_ *type, T_ stored)
    {
        ref = type;
        __builtin_memcpy(value, &stored, sizeof stored);
    }
};

/* The preprocessor miscounts a pack, and an argument with a comma outside round brackets. Whoever
 * comes first corrects the site. Acquire pairs with that release, for the library's plain read. */
inline void recount(paramlog_site_ &site, uint8_t counted, uint8_t count)
{
    if (__atomic_load_n(&site.count, __ATOMIC_ACQUIRE) == counted) {
        __atomic_compare_exchange_n(&site.count, &counted, count, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE);
    }
}

/* The list is the frame of the call. Its first is padding, as no array is empty. So many `Outputs`
 * are left out too. Not inlined, so that the table takes no room in the caller's frame. */
template <size_t Counted, size_t Outputs = 0, size_t N_, class R_, class... P_, class... Leading>
__attribute__((__noinline__)) R_ pass(paramlog_site_ &site, const argument (&list)[N_],
                                      R_ (*function)(P_...), Leading... leading)
{
    static_assert(N_ - 1 <= PARAMLOG_MAX_ARGUMENTS_, "paramlog: at most 64 arguments");
    if constexpr (N_ - 1 != Counted) {
        recount(site, Counted - Outputs, N_ - 1 - Outputs);
    }
    paramlog_ref_ refs[N_];
    for (size_t i = 1, at = 1; i < N_; i++) {
        if (!Outputs || list[i].ref) {
            refs[at] = *list[i].ref;
            refs[at].framed = 1;
            refs[at++].offset = (i * sizeof(argument) + offsetof(argument, value)) & 0xfffff;
        }
    }
    const void *const frame = list;
    return function(leading..., refs + 1, &frame);
}

/* Leaves a line to the library, which reads refs only until the site has a plan. Acquire passes on
 * the count that was corrected before that was made. */
template <size_t Counted, size_t N_>
__attribute__((__noinline__)) void write_frame(paramlog_site_ &site, int level,
                                               const argument (&list)[N_])
{
    const void *const frame = list;
    if (__atomic_load_n(&site.plan, __ATOMIC_ACQUIRE)) {
        paramlog_write_(&site, level, nullptr, &frame);
    } else {
        pass<Counted>(site, list, paramlog_write_, &site, level);
    }
}

} // namespace
} // namespace paramlog_cxx_
}

#define PARAMLOG_LINKS_ nullptr
/* A constexpr function logs only when it is called at run time. */
#define PARAMLOG_RUNNING_ (!::paramlog_cxx_::compiling())

/* A local struct is a type that no other site has, so it picks a site_of of its own, and brings the
 * initial value along. The name comes from a built-in, as g++ loses __func__ in a generic lambda
 * inside a template. The struct's name ends in the release, so that the loader merges no site with
 * one of a module that uses another release of the library.
 *
 * A function that is declared in a block belongs to the nearest namespace, so this `neighbour`
 * tells the library where the function's namespaces end and its class starts. It is never defined.
 * Each has a name of its own, since clang merges those in extern "C" functions. It is inside
 * the struct, since g++ takes any declaration in a coroutine's own body for a variable. */
#define PARAMLOG_STATIC_SITE_(name, ...)                                                           \
    PARAMLOG_SITE_BESIDE_(PARAMLOG_JOIN_(paramlog_neighbour_, __COUNTER__), site_of, name,         \
                          __VA_ARGS__)
#define PARAMLOG_UNSHARED_SITE_(name, ...)                                                         \
    PARAMLOG_SITE_BESIDE_(PARAMLOG_JOIN_(paramlog_neighbour_, __COUNTER__), unshared_site_of,      \
                          name, __VA_ARGS__)
#define PARAMLOG_SITE_BESIDE_(neighbour, holder, name, compiled_in, ...)                           \
    constexpr const char *name##function_ = __builtin_FUNCTION();                                  \
    constexpr bool name##compiled_in_ = compiled_in;                                               \
    struct name##place_0_3_ {                                                                      \
        static constexpr ::paramlog_site_ paramlog_initial_(bool paramlog_compiled_in_)            \
        {                                                                                          \
            PARAMLOG_QUIET_ void neighbour();                                                      \
            constexpr const char *name##neighbour_ = ::paramlog_cxx_::name_of<neighbour>();        \
            PARAMLOG_END_QUIET_                                                                    \
            return PARAMLOG_SITE_VALUE_(name##function_,                                           \
                                        paramlog_compiled_in_ ? __PRETTY_FUNCTION__ : nullptr,     \
                                        paramlog_compiled_in_ ? name##neighbour_ : nullptr,        \
                                        paramlog_compiled_in_, __VA_ARGS__);                       \
        }                                                                                          \
    };                                                                                             \
    ::paramlog_site_ &name = ::paramlog_cxx_::holder<name##place_0_3_, name##compiled_in_>::value
#define PARAMLOG_STATIC_COUNTER_(T, name)                                                          \
    struct name##place_;                                                                           \
    T &name = ::paramlog_cxx_::counter_of<name##place_, T>::value

/* Expands m(rest, parts...) for each value, where `rest` is how many follow it. */
#define PARAMLOG_EACH_VALUE_(count, m, ...) PARAMLOG_EACH_(count, PARAMLOG_VALUE_, m, __VA_ARGS__)
#define PARAMLOG_VALUE_(m, i, rest, x) PARAMLOG_WITH_PARTS_(m, rest, x)

/* Declarations, then the expression function(leading..., refs, values), which evaluates each value
 * once. `leading` is in brackets, and the values are those of the site paramlog_here_. Temporaries
 * live until the function returns. */
#define PARAMLOG_PASS_(function, leading, count, ...)                                              \
    PARAMLOG_EACH_VALUE_(count, PARAMLOG_CHECK_VALUE_, __VA_ARGS__)                                \
    ::paramlog_cxx_::pass<count>(paramlog_here_,                                                   \
                                 {::paramlog_cxx_::argument(),                                     \
                                  PARAMLOG_EACH_VALUE_(count, PARAMLOG_ARGUMENT_, __VA_ARGS__)},   \
                                 function, PARAMLOG_SPREAD_ leading)

#define PARAMLOG_CHECK_VALUE_(rest, form, key, e, count, guard, ...)                               \
    static_assert(guard != PARAMLOG_GUARD_AT_EXIT_, PARAMLOG_NO_EXIT_);                            \
    static_assert((guard == PARAMLOG_GUARD_ALWAYS_ || guard == PARAMLOG_GUARD_AT_EXIT_) &&         \
                      sizeof("" key),                                                              \
                  "paramlog: this wrapper is for fields only");

/* An argument, and a comma if `rest` more follow. */
#define PARAMLOG_ARGUMENT_(rest, form, key, e, count, ...)                                         \
    form##ARGUMENT_(form, PARAMLOG_LOGGED_(form, key, e, count), count) PARAMLOG_COMMA_IF_(rest)
#define PARAMLOG_FORM_ONE_ARGUMENT_(form, e, count) e
#define PARAMLOG_FORM_TENSOR_ARGUMENT_ PARAMLOG_FORM_ONE_ARGUMENT_
#define PARAMLOG_FORM_ADDRESS_ARGUMENT_(form, e, count) ::paramlog_cxx_::wrap<form>(e, 0)
#define PARAMLOG_FORM_TEXT_ARGUMENT_ PARAMLOG_FORM_ADDRESS_ARGUMENT_
#define PARAMLOG_FORM_LIST_ARGUMENT_(form, e, count) ::paramlog_cxx_::wrap<form>(e, count)
#define PARAMLOG_FORM_SHAPE_ARGUMENT_ PARAMLOG_FORM_LIST_ARGUMENT_
#define PARAMLOG_FORM_ONE_IN_HEX_ARGUMENT_(form, e, count) ::paramlog_cxx_::wrap_in_hex(e)
#define PARAMLOG_FORM_LIST_IN_HEX_ARGUMENT_(form, e, count)                                        \
    ::paramlog_cxx_::wrap<form + ::paramlog_cxx_::in_hex>(e, count)
/* A comma unless n is 0. Only for 0 is the pasted name a macro, which adds an item to the list. */
#define PARAMLOG_COMMA_IF_(n) PARAMLOG_SECOND_OF_(PARAMLOG_NO_COMMA_##n, PARAMLOG_COMMA_, ~)()
#define PARAMLOG_NO_COMMA_0 ~, PARAMLOG_NOTHING_

#endif
