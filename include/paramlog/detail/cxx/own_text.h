/* Prints a type that has no description through what it already has: a member to_string, a
 * to_string that is found by argument, or operator<<.
 *
 * A call that compiles is not enough. It may reach the overload of another type through a
 * conversion, or a catch-all template whose body fails for this one. So each call is tried beside
 * decoys, which win over such overloads or make the call ambiguous. */
#ifndef PARAMLOG_DETAIL_CXX_OWN_TEXT_H
#define PARAMLOG_DETAIL_CXX_OWN_TEXT_H
#pragma GCC system_header

#include <paramlog/detail/cxx/views.h>

extern "C++" {
#if __STDC_HOSTED__
/* Names only. A file that lacks <ostream> has no use for operator<<. */
#include <iosfwd>
#endif

namespace paramlog_cxx_
{
namespace
{

#if __STDC_HOSTED__
/* These depend on T_, so that they need not be complete until the end of the file. */
template <class T_> struct char_for {
    using type = char;
};
template <class T_> using stream_for = std::basic_ostream<typename char_for<T_>::type>;
template <class T_> using buffer_for = std::basic_streambuf<typename char_for<T_>::type>;
#else
template <class T_> struct stream_for;
template <class T_> struct buffer_for;
#endif

struct decoy {
};
struct converted {
    template <class T_> converted(const T_ &);
};
/* Lookup by argument searches the same namespaces for this as for T_, but only a catch-all takes
 * it. */
template <class T_> struct stranger {
};

/* The two calls, as they resolve in the namespace where this stands. */
#define PARAMLOG_CALLS_                                                                            \
    struct by_name {                                                                               \
        template <class T_> static auto call(const T_ &value) -> decltype(to_string(value))        \
        {                                                                                          \
            return to_string(value);                                                               \
        }                                                                                          \
    };                                                                                             \
    struct by_stream {                                                                             \
        template <class T_>                                                                        \
        static auto call(const T_ &value, stream_for<T_> *out = nullptr)                           \
            -> decltype(*out << value)                                                             \
        {                                                                                          \
            return *out << value;                                                                  \
        }                                                                                          \
    };

/* These lose only to an overload for the very type, or for its template. */
namespace exact
{
template <class T_> decoy to_string(const T_ &);
template <class T_> decoy to_string(const T_ *);
template <class T_> decoy operator<<(stream_for<void> &, const T_ &);
template <class T_> decoy operator<<(stream_for<void> &, const T_ *);
PARAMLOG_CALLS_
} // namespace exact

/* These lose to an overload for a base too, but also to a catch-all. */
namespace inherited
{
decoy to_string(converted);
decoy operator<<(stream_for<void> &, converted);
PARAMLOG_CALLS_
} // namespace inherited

/* These do not win over the catch-alls that the exact ones do win over. */
namespace widest
{
template <class T_> decoy to_string(T_ &&);
template <class S_, class T_> decoy operator<<(S_ &, T_ &&);
PARAMLOG_CALLS_
} // namespace widest

struct by_member {
    template <class T_> static auto call(const T_ &value) -> decltype(value.to_string())
    {
        return value.to_string();
    }
};

template <class Way, class T_> using result_of = decltype(Way::call(any<const T_ &>()));

template <class Way, class T_, class = void> constexpr bool reaches_decoy = false;
template <class Way, class T_>
constexpr bool
    reaches_decoy<Way, T_, std::enable_if_t<std::is_same<result_of<Way, T_>, decoy>::value>> = true;

template <class Way, class T_, class = void> constexpr bool gives_text = false;
template <class Way, class T_>
constexpr bool
    gives_text<Way, T_, void_for<decltype(copy_text(nullptr, 0, any<result_of<Way, T_>>()))>> =
        true;

template <class Way, class T_, class = void> constexpr bool gives_stream = false;
template <class Way, class T_>
constexpr bool gives_stream<Way, T_, void_for<result_of<Way, T_>>> =
    std::is_void<result_of<Way, T_>>::value ||
    std::is_same<result_of<Way, T_>, stream_for<T_> &>::value;

/* Inherited, if that can reach no catch-all, and no overload for int; and else Exact. */
template <class T_, class Exact, class Inherited, class Widest> constexpr auto safe_way()
{
    if constexpr (std::is_enum<T_>::value && std::is_convertible<const T_ &, long>::value) {
        return Exact();
    } else if constexpr (!reaches_decoy<Exact, stranger<T_>>) {
        return Exact();
    } else {
        return std::conditional_t<reaches_decoy<Widest, stranger<T_>>, Inherited, Exact>();
    }
}
template <class T_>
using name_way = decltype(safe_way<T_, exact::by_name, inherited::by_name, widest::by_name>());
template <class T_>
using stream_way =
    decltype(safe_way<T_, exact::by_stream, inherited::by_stream, widest::by_stream>());

/* What the overload takes: the object, or a pointer to it. */
template <bool ByPointer, class T_> decltype(auto) subject(const T_ *object)
{
    if constexpr (ByPointer) {
        return +object;
    } else {
        return *object;
    }
}

template <class T_, class Way, bool ByPointer = false> struct text_printer {
    using object = T_;
    static int print(char *buffer, size_t size, const T_ *self)
    {
        return copy_text(buffer, size, Way::call(subject<ByPointer>(self)));
    }
};

/* Streams straight into the record. Once that is full the stream fails, and formats no more. */
template <class T_, class Way, bool ByPointer = false> struct stream_printer : buffer_for<T_> {
    using object = T_;
    static int print(char *buffer, size_t size, const T_ *self)
    {
        stream_printer room;
        room.setp(buffer, buffer + size - 1);
        stream_for<T_> out(&room);
        out.imbue(decltype(out.getloc())::classic());
        Way::call(subject<ByPointer>(self), &out);
        *room.pptr() = '\0';
        const int length = static_cast<int>(room.pptr() - buffer);
        return out ? length : room.pptr() == room.epptr() ? length + 1 : -1;
    }
};

/* <paramlog/acl.h> declares an overload of this, which has pointers print as their objects do. */
std::false_type paramlog_prints_pointers_(...);
template <class T_>
constexpr bool
    prints_pointers = __is_class(T_) &&
                      decltype(paramlog_prints_pointers_(paramlog_selector_<T_>()))::value;

/* The last resort is an overload that takes a pointer, as Arm Compute Library has for tensors. */
template <class T_> constexpr const paramlog_type_ *type_by_pointer()
{
    if constexpr (gives_text<exact::by_name, const T_ *>) {
        return &descriptor<printer<text_printer<T_, exact::by_name, true>>>::type;
    } else if constexpr (is_complete<stream_for<T_>>) {
        if constexpr (gives_stream<exact::by_stream, const T_ *>) {
            return &descriptor<printer<stream_printer<T_, exact::by_stream, true>>>::type;
        }
    }
    return nullptr;
}

/* The descriptor that prints a complete T_ in its own way, or null. */
template <class T_> constexpr const paramlog_type_ *own_text_type()
{
    if constexpr (gives_text<by_member, T_>) {
        return &descriptor<printer<text_printer<T_, by_member>>>::type;
    } else if constexpr (gives_text<name_way<T_>, T_>) {
        return &descriptor<printer<text_printer<T_, name_way<T_>>>>::type;
    } else {
        if constexpr (is_complete<stream_for<T_>>) {
            if constexpr (gives_stream<stream_way<T_>, T_>) {
                return &descriptor<printer<stream_printer<T_, stream_way<T_>>>>::type;
            }
        }
        if constexpr (prints_pointers<T_>) {
            return type_by_pointer<T_>();
        }
        return nullptr;
    }
}

} // namespace
} // namespace paramlog_cxx_
}

#endif
