/* How a C++ site gets its line into a record. */
#ifndef PARAMLOG_DETAIL_CXX_CAPTURE_H
#define PARAMLOG_DETAIL_CXX_CAPTURE_H
#pragma GCC system_header

#include <paramlog/detail/cxx/call.h>
#include <paramlog/detail/cxx/values.h>
#include <paramlog/detail/inline/choice.h>

#if !PARAMLOG_INLINE_
#define PARAMLOG_WRITE_(site, level, count, ...)                                                   \
    PARAMLOG_PASS_(paramlog_write_, (&site, level), count, __VA_ARGS__)
#else
#include <paramlog/detail/inline/record.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* Files that share a site may describe its types differently, so each has a ticket of its own. */
template <class Place> struct ticket_of {
    static uint64_t value;
};
template <class Place> uint64_t ticket_of<Place>::value;

/* The inline path for a site with many values. */
PARAMLOG_ONE_COPY_ bool pack_many(paramlog_site_ &site, int level, uint64_t &ticket,
                                  const argument *list, size_t count)
{
    struct paramlog_cursor_ *cursor = paramlog_begin_(&site, &ticket, paramlog_capped_(level));
    if (!cursor) {
        return false;
    }
    paramlog_packing_ p = paramlog_room_for_(cursor, count);
    for (const argument *end = list + count; p.out && list < end; list++) {
        p.out = paramlog_pack_any_(p.out, p.limit, list->ref, list->value);
    }
    return paramlog_end_(cursor, p.out);
}

/* The same for a few. The refs are read first, while the compiler still knows what they are. */
template <size_t... I_>
PARAMLOG_ALWAYS_INLINE_ bool pack_few(paramlog_site_ &site, int level, uint64_t &ticket,
                                      const argument *list, indices<I_...>)
{
    const paramlog_ref_ *const refs[] = {list[I_].ref..., nullptr};
    struct paramlog_cursor_ *cursor = paramlog_begin_(&site, &ticket, paramlog_capped_(level));
    if (!cursor) {
        return false;
    }
    paramlog_packing_ p = paramlog_room_for_(cursor, sizeof...(I_));
    const bool packed = (paramlog_pack_argument_(&p, refs[I_], list[I_].value) && ...);
    return paramlog_end_(cursor, packed ? p.out : nullptr);
}

/* The first of the list is padding, as for `pass`. */
template <size_t Counted, size_t N_>
PARAMLOG_ALWAYS_INLINE_ void write(paramlog_site_ &site, int level, uint64_t &ticket,
                                   const argument (&list)[N_])
{
    bool written = false;
    if constexpr (N_ - 1 <= PARAMLOG_FEW_VALUES_) {
        written = pack_few(site, level, ticket, list + 1, typename count_up<N_ - 1>::type());
    } else {
        written = pack_many(site, level, ticket, list + 1, N_ - 1);
    }
    if (__builtin_expect(!written, 0)) {
        pass<Counted>(site, list, paramlog_write_and_renew_, &site, level, &ticket);
    }
}

} // namespace
} // namespace paramlog_cxx_
}

#define PARAMLOG_WRITE_(site, level, count, ...)                                                   \
    PARAMLOG_EACH_VALUE_(count, PARAMLOG_CHECK_VALUE_, __VA_ARGS__)                                \
    struct paramlog_ticket_place_;                                                                 \
    ::paramlog_cxx_::write<count>(site, level,                                                     \
                                  ::paramlog_cxx_::ticket_of<paramlog_ticket_place_>::value,       \
                                  {::paramlog_cxx_::argument(),                                    \
                                   PARAMLOG_EACH_VALUE_(count, PARAMLOG_ARGUMENT_, __VA_ARGS__)})
#endif

#endif
