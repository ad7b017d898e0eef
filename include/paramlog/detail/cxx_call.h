/* PARAMLOG_CALL in C++. The arguments are bound to references, logged, and forwarded to a lambda
 * that makes the call, so overloads, references and moves work as they do without the macro. */
#ifndef PARAMLOG_DETAIL_CXX_CALL_H
#define PARAMLOG_DETAIL_CXX_CALL_H
#pragma GCC system_header

#include <paramlog/detail/cxx_values.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

template <class T> T &&any() noexcept;

template <class T> T &&unwrap(T &&value)
{
    return static_cast<T &&>(value);
}
template <int Form, class T> std::decay_t<T> &&unwrap(wrapped<Form, T> &&list)
{
    return static_cast<std::decay_t<T> &&>(list.pointer);
}

template <class F, class... A>
auto try_call(int) -> decltype(void(any<F &>()(any<A>()...)), std::true_type());
template <class F, class... A> std::false_type try_call(long);

/* Once bound, 0 and NULL are plain integers. If the call does not compile with them, an integer
 * rvalue that fits nowhere, whatever the other ones are, was a null pointer. */
struct anything {
    template <class T> operator T() const;
};
template <size_t I, class A> struct numbered {
};
template <class F, size_t Position, class A, size_t... I, class... All>
constexpr bool was_null(numbered<I, All>...)
{
    if constexpr (std::is_integral<A>::value) {
        if constexpr (!decltype(try_call<F, All...>(0))::value) {
            return !decltype(try_call<
                             F, std::conditional_t<std::is_integral<All>::value && I != Position,
                                                   anything, All>...>(0))::value;
        }
    }
    return false;
}
template <bool Null, class A> decltype(auto) restored(A &&value)
{
    if constexpr (Null) {
        return nullptr;
    } else {
        return static_cast<A &&>(value);
    }
}

template <size_t... I> struct indices {
};
template <size_t N, size_t... I> struct count_up : count_up<N - 1, N - 1, I...> {
};
template <size_t... I> struct count_up<0, I...> {
    using type = indices<I...>;
};

/* `exit` is the site for a call that gives a result, and `bare_exit` that for any other. */
struct call_sites {
    paramlog_site_ *enter, *exit, *bare_exit;
};

/* Logs the exit however the call ends. */
struct open_call {
    paramlog_scope_ scope = {};

    ~open_call()
    {
        if (scope.exit) {
            paramlog_exit_(&scope, nullptr, nullptr);
        }
    }
    void close(paramlog_site_ *exit, const argument &result)
    {
        if (scope.exit) {
            const void *const value = result.value;
            scope.exit = exit;
            paramlog_exit_(&scope, result.ref, &value);
            scope.exit = nullptr;
        }
    }
};

/* Only outside `if constexpr` does g++ build the result in the caller's place. */
template <class R, class F, class... A>
R call_for_result(open_call &call, paramlog_site_ *exit, F &function, A &&...arguments)
{
    R result = function(static_cast<A &&>(arguments)...);
    call.close(exit, result);
    return result;
}

template <size_t Counted, bool CompiledIn, class F> struct caller {
    call_sites sites;
    F function;

    template <class... A> decltype(auto) operator()(A &&...arguments)
    {
        return restore(typename count_up<sizeof...(A)>::type(), static_cast<A &&>(arguments)...);
    }

    template <size_t... I, class... A> decltype(auto) restore(indices<I...>, A &&...arguments)
    {
        return run(
            restored<was_null<F, I, A>(numbered<I, A>()...)>(static_cast<A &&>(arguments))...);
    }

    template <class... A> decltype(auto) run(A &&...arguments)
    {
        using R = decltype(function(static_cast<A &&>(arguments)...));
        open_call call;
        if (CompiledIn && paramlog_is_wanted_(sites.enter, PARAMLOG_INFO)) {
            pass<Counted>(*sites.enter, {argument(), arguments...}, paramlog_enter_, &call.scope,
                          sites.enter, sites.bare_exit);
        }
        if constexpr (std::is_reference<R>::value) {
            R result = function(static_cast<A &&>(arguments)...);
            call.close(sites.exit, result);
            return static_cast<R>(result);
        } else if constexpr (std::is_move_constructible<R>::value) {
            return call_for_result<std::remove_cv_t<R>>(call, sites.exit, function,
                                                        static_cast<A &&>(arguments)...);
        } else {
            return function(static_cast<A &&>(arguments)...);
        }
    }
};

template <size_t Counted, bool CompiledIn, class F>
caller<Counted, CompiledIn, F> make_caller(call_sites sites, F function)
{
    return {sites, function};
}

} // namespace
} // namespace paramlog_cxx_
}

/* The compiler checks the call as it was written. clang-tidy would see each move happen twice. */
#ifdef __clang_analyzer__
#define PARAMLOG_CHECK_CALL_(call) (void)0
#else
#define PARAMLOG_CHECK_CALL_(call) (void)(0 && ((void)call, 0))
#endif

#define PARAMLOG_CALL_(written, fn, ...)                                                           \
    PARAMLOG_WRAP_CALL_(written, fn, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_WRAP_CALL_(written, fn, count, ...)                                               \
    (::paramlog_cxx_::make_caller<count, PARAMLOG_COMPILED_IN_(PARAMLOG_INFO)>(                    \
        __extension__({                                                                            \
            PARAMLOG_EACH_VALUE_(count, PARAMLOG_CHECK_VALUE_, __VA_ARGS__)                        \
            PARAMLOG_CHECK_CALL_(fn(PARAMLOG_EACH_VALUE_(count, PARAMLOG_PLAIN_, __VA_ARGS__)));   \
            PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_ENTER_, PARAMLOG_INFO, written, 1, count, \
                           __VA_ARGS__);                                                           \
            PARAMLOG_SITE_(paramlog_exit_site_, PARAMLOG_ROLE_EXIT_, PARAMLOG_INFO, written, 1,    \
                           1, );                                                                   \
            PARAMLOG_SITE_(paramlog_bare_exit_site_, PARAMLOG_ROLE_EXIT_, PARAMLOG_INFO, written,  \
                           1, 0, );                                                                \
            ::paramlog_cxx_::call_sites{&paramlog_here_, &paramlog_exit_site_,                     \
                                        &paramlog_bare_exit_site_};                                \
        }),                                                                                        \
        [&](auto &&...paramlog_bound_) -> decltype(PARAMLOG_INVOKE_(fn)) {                         \
            PARAMLOG_QUIET_ return PARAMLOG_INVOKE_(fn);                                           \
            PARAMLOG_END_QUIET_                                                                    \
        })(PARAMLOG_EACH_VALUE_(count, PARAMLOG_ARGUMENT_, __VA_ARGS__)))
#define PARAMLOG_PLAIN_(rest, form, key, e, ...) e PARAMLOG_COMMA_IF_(rest)
#define PARAMLOG_INVOKE_(fn)                                                                       \
    fn(::paramlog_cxx_::unwrap(static_cast<decltype(paramlog_bound_)>(paramlog_bound_))...)

#endif
