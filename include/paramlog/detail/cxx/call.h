/* PARAMLOG_CALL in C++. The arguments are bound to references, logged, and forwarded to a lambda
 * that makes the call, so overloads, references and moves work as they do without the macro. */
#ifndef PARAMLOG_DETAIL_CXX_CALL_H
#define PARAMLOG_DETAIL_CXX_CALL_H
#pragma GCC system_header

#include <paramlog/detail/cxx/outputs.h>
#include <paramlog/detail/cxx/values.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

template <class T_> T_ &&unwrap(T_ &&value)
{
    return static_cast<T_ &&>(value);
}
template <int Form, class T_> std::decay_t<T_> &&unwrap(wrapped<Form, T_> &&list)
{
    return static_cast<std::decay_t<T_> &&>(list.pointer);
}

template <class T_, class Tensor> T_ *unwrap(buffer<T_, Tensor> &&dense)
{
    return dense.pointer;
}
template <class T_> T_ &&unwrap(output<T_> &&made)
{
    return static_cast<T_ &&>(made.passed);
}

/* Adds an argument to the scope's outputs, if it is one. */
template <class T_> void collect(paramlog_scope_ &, T_ &) {}
template <class T_> void collect(paramlog_scope_ &scope, output<T_> &made)
{
    scope.outputs[scope.output_count++] = made.kept;
}

template <class F_, class... A_>
auto try_call(int) -> decltype(void(any<F_ &>()(any<A_>()...)), std::true_type());
template <class F_, class... A_> std::false_type try_call(long);

/* f(NULL) compiles, but once NULL has been forwarded it is a plain integer, which no pointer
 * parameter takes. So if the call does not compile as it is, was_null tries each integer rvalue in
 * turn, with the others replaced by `anything`. If the call still fails, that one was a null
 * pointer, and `restored` passes nullptr for it. */
struct anything {
    template <class T_> operator T_() const;
};
template <size_t I_, class A_> struct numbered {
};
template <class F_, size_t Position, class A_, size_t... I_, class... All>
constexpr bool was_null(numbered<I_, All>...)
{
    if constexpr (std::is_integral<A_>::value) {
        if constexpr (!decltype(try_call<F_, All...>(0))::value) {
            return !decltype(try_call<
                             F_, std::conditional_t<std::is_integral<All>::value && I_ != Position,
                                                    anything, All>...>(0))::value;
        }
    }
    return false;
}
template <bool Null, class A_> decltype(auto) restored(A_ &&value)
{
    if constexpr (Null) {
        return nullptr;
    } else {
        return static_cast<A_ &&>(value);
    }
}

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
template <class R_, class F_, class... A_>
R_ call_for_result(open_call &call, paramlog_site_ *exit, F_ &function, A_ &&...arguments)
{
    R_ result = function(static_cast<A_ &&>(arguments)...);
    call.close(exit, result);
    return result;
}

/* The macro expands to caller{sites, lambda}(arguments...). */
template <size_t Counted, size_t Outputs, bool CompiledIn, class F_> struct caller {
    call_sites sites;
    F_ function;

    template <class... A_> decltype(auto) operator()(A_ &&...arguments)
    {
        return restore(typename count_up<sizeof...(A_)>::type(), static_cast<A_ &&>(arguments)...);
    }

    template <size_t... I_, class... A_> decltype(auto) restore(indices<I_...>, A_ &&...arguments)
    {
        return run(restored<was_null<F_, I_, A_>(numbered<I_, A_>()...)>(
            static_cast<A_ &&>(arguments))...);
    }

    template <class... A_> decltype(auto) run(A_ &&...arguments)
    {
        using R_ = decltype(function(static_cast<A_ &&>(arguments)...));
        paramlog_output_ kept[Outputs + !Outputs];
        open_call call;
        if (CompiledIn && paramlog_is_wanted_(sites.enter, PARAMLOG_INFO)) {
            if constexpr (Outputs > 0) {
                call.scope.outputs = kept;
                (paramlog_cxx_::collect(call.scope, arguments), ...);
            }
            pass<Counted, Outputs>(*sites.enter, {argument(), arguments...}, paramlog_open_scope_,
                                   PARAMLOG_THIS_CALL_, &call.scope, sites.enter, sites.bare_exit);
        }
        if constexpr (std::is_reference<R_>::value) {
            R_ result = function(static_cast<A_ &&>(arguments)...);
            call.close(sites.exit, result);
            return static_cast<R_>(result);
        } else if constexpr (std::is_move_constructible<R_>::value) {
            return call_for_result<std::remove_cv_t<R_>>(call, sites.exit, function,
                                                         static_cast<A_ &&>(arguments)...);
        } else {
            return function(static_cast<A_ &&>(arguments)...);
        }
    }
};

template <size_t Counted, size_t Outputs, bool CompiledIn, class F_>
caller<Counted, Outputs, CompiledIn, F_> make_caller(call_sites sites, F_ function)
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
    PARAMLOG_CALL_OF_N_(written, fn, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_CALL_OF_N_(written, fn, count, ...)                                               \
    (::paramlog_cxx_::make_caller<count, PARAMLOG_OUTPUT_COUNT_(count, __VA_ARGS__),               \
                                  PARAMLOG_COMPILED_IN_(PARAMLOG_INFO)>(                           \
        __extension__({                                                                            \
            PARAMLOG_EACH_INPUT_(count, PARAMLOG_CHECK_VALUE_, __VA_ARGS__)                        \
            PARAMLOG_CHECK_CALL_(fn(PARAMLOG_EACH_VALUE_(count, PARAMLOG_PLAIN_, __VA_ARGS__)));   \
            PARAMLOG_ENTRY_SITE_(paramlog_here_, written, 1,                                       \
                                 PARAMLOG_INPUTS_(count, __VA_ARGS__));                            \
            PARAMLOG_EXIT_SITE_(paramlog_exit_site_, 1, written, 1, count, __VA_ARGS__);           \
            PARAMLOG_EXIT_SITE_(paramlog_bare_exit_site_, 0, written, 1, count, __VA_ARGS__);      \
            ::paramlog_cxx_::call_sites{&paramlog_here_, &paramlog_exit_site_,                     \
                                        &paramlog_bare_exit_site_};                                \
        }),                                                                                        \
        [&](auto &&...paramlog_bound_) -> decltype(PARAMLOG_INVOKE_(fn)) {                         \
            PARAMLOG_QUIET_ return PARAMLOG_INVOKE_(fn);                                           \
            PARAMLOG_END_QUIET_                                                                    \
        })(PARAMLOG_EACH_VALUE_(count, PARAMLOG_CALL_ARGUMENT_, __VA_ARGS__)))
#define PARAMLOG_CALL_ARGUMENT_(rest, form, key, e, count, guard, ...)                             \
    PARAMLOG_IF_OUTPUT_(guard, form##OUTPUT_,                                                      \
                        PARAMLOG_IF_TENSOR_(form, PARAMLOG_BUFFER_INPUT_, PARAMLOG_INPUT_))        \
    (form, key, e, count) PARAMLOG_COMMA_IF_(rest)
#define PARAMLOG_BUFFER_INPUT_(form, key, e, count) PARAMLOG_BUFFER_(key, e, count)
#define PARAMLOG_INPUT_(form, key, e, count) form##ARGUMENT_(form, e, count)
#define PARAMLOG_PLAIN_(rest, form, key, e, ...) e PARAMLOG_COMMA_IF_(rest)
#define PARAMLOG_INVOKE_(fn)                                                                       \
    fn(::paramlog_cxx_::unwrap(static_cast<decltype(paramlog_bound_)>(paramlog_bound_))...)

#endif
