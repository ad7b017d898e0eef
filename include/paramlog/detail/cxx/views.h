/* The descriptions that run a function, in C++: views and printers. No exception leaves one,
 * but the end of its thread does. A view's result is lent to the library during a callback, whereas
 * in C it is copied to the library's scratch room. */
#ifndef PARAMLOG_DETAIL_CXX_VIEWS_H
#define PARAMLOG_DETAIL_CXX_VIEWS_H
#pragma GCC system_header

#include <paramlog/detail/cxx/inspect.h>

#ifdef __cpp_exceptions
#define PARAMLOG_TRY_ try
#define PARAMLOG_CATCH_ catch (...)
#else
#define PARAMLOG_TRY_ if (true)
#define PARAMLOG_CATCH_ else
#endif

extern "C++" {
#ifdef __cpp_exceptions
#include <exception>
#endif

namespace paramlog_cxx_
{
namespace
{

/* For a handler that catches everything. pthread_exit and pthread_cancel end a thread by unwinding
 * it, and the process aborts if that is stopped. It differs from an exception in having no object.
 */
inline void pass_on_thread_exit()
{
#ifdef __cpp_exceptions
    if (!std::current_exception()) {
        throw;
    }
#endif
}

/* A description of an Object whose only field is V_::field(). */
template <class V_, class Object = typename V_::object> struct one_field {
    static constexpr field_table<1> members()
    {
        return {{V_::field()}};
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.count = 1;
        if constexpr (is_complete<Object>) {
            type.viewed_size = sizeof(Object);
        }
        type.fields = members_of<one_field, field_table<1>>::table.items;
        return type;
    }
};

/* A view whose result is plain data. V_ has `object`, `result`, `field()` and
 * `fill(result, object)`. */
template <class V_> struct view {
    static void run(const void *object, void *result) noexcept
    {
        V_::fill(*static_cast<typename V_::result *>(result),
                 *static_cast<const typename V_::object *>(object));
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = one_field<V_>::type();
        type.size = sizeof(typename V_::result);
        type.view = run;
        return type;
    }
};

/* The result of a view that lends: where the value is, or a list's items. */
struct loan {
    const volatile void *data;
    int64_t count;
    bool left_out;
};

/* Hands the library a value while that still exists. So it may be a temporary, or lie in one. */
struct borrower {
    paramlog_borrow_ *borrow;
    void *context;
    bool served;

    void take(loan value)
    {
        served = true;
        borrow(context, &value);
    }
    template <class T_> void operator()(const T_ &value)
    {
        take({__builtin_addressof(value), 0, false});
    }
};

/* A view that lends its result. V_ has `object`, `field()` and `lend(object, borrower)`. The value
 * is null if that throws. */
template <class V_, bool IsChoice = false> struct lending_view {
    static void run(const void *object, paramlog_borrow_ *borrow, void *context)
    {
        borrower to = {borrow, context, false};
        PARAMLOG_TRY_
        {
            V_::lend(static_cast<const typename V_::object *>(object), to);
        }
        PARAMLOG_CATCH_
        {
            pass_on_thread_exit();
        }
        if (!to.served) {
            to.take({nullptr, 1, false}); /* with no count, a list would be empty */
        }
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = one_field<V_>::type();
        type.lend = run;
        type.flags = IsChoice ? PARAMLOG_CHOICE_ : 0;
        return type;
    }
};

/* PARAMLOG_VIEW. */
template <class D_> struct user_view {
    using object = typename D_::paramlog_self_;
    static void lend(const object *self, borrower &to)
    {
        to(D_::paramlog_function_(self));
    }
    static constexpr paramlog_field_ field()
    {
        return make_field("", value_ref<typename D_::paramlog_result_ &>(), 0);
    }
};

template <class T_, class Base> struct base_view {
    using object = T_;
    using result = const Base *;
    static void fill(result &out, const T_ &derived)
    {
        out = __builtin_addressof(derived);
    }
    static constexpr paramlog_field_ field()
    {
        return make_field("", value_ref<Base &>(), 0);
    }
};

/* P_ has `object` and `print(buffer, size, object)`, which works as snprintf does. */
template <class P_> struct printer {
    static int run(char *buffer, size_t size, const void *object)
    {
        PARAMLOG_TRY_
        {
            return P_::print(buffer, size, static_cast<const typename P_::object *>(object));
        }
        PARAMLOG_CATCH_
        {
            pass_on_thread_exit();
            return -1;
        }
    }
    static constexpr paramlog_type_ type()
    {
        paramlog_type_ type = {};
        type.print = run;
        return type;
    }
};

inline int copy_text(char *buffer, size_t size, const char *text, size_t length)
{
    if (size > 0) {
        const size_t kept = length < size ? length : size - 1;
        __builtin_memcpy(buffer, length ? text : "", kept);
        buffer[kept] = '\0';
    }
    return length < __INT_MAX__ ? static_cast<int>(length) : __INT_MAX__;
}
inline int copy_text(char *buffer, size_t size, const char *text)
{
    return text ? copy_text(buffer, size, text, __builtin_strlen(text)) : -1;
}
template <class String>
auto copy_text(char *buffer, size_t size, const String &text)
    -> decltype(copy_text(buffer, size, text.data(), text.size()))
{
    return copy_text(buffer, size, text.data(), text.size());
}

/* PARAMLOG_PRINTER, or a PARAMLOG_VIEW that returns a std::string. */
template <class D_, bool FromString> struct user_printer {
    using object = typename D_::paramlog_self_;
    static int print(char *buffer, size_t size, const object *self)
    {
        if constexpr (FromString) {
            return copy_text(buffer, size, D_::paramlog_function_(self));
        } else {
            return D_::paramlog_function_(buffer, size, self);
        }
    }
};

} // namespace
} // namespace paramlog_cxx_
}

#endif
