/* How a C++ site gets its line into a record. */
#ifndef PARAMLOG_DETAIL_CXX_CAPTURE_H
#define PARAMLOG_DETAIL_CXX_CAPTURE_H
#pragma GCC system_header

#include <paramlog/detail/cxx/call.h>
#include <paramlog/detail/cxx/values.h>
#include <paramlog/detail/inline/choice.h>

#if !PARAMLOG_INLINE_
#define PARAMLOG_WRITE_(site, level, count, ...)                                                   \
    PARAMLOG_EACH_VALUE_(count, PARAMLOG_CHECK_VALUE_, __VA_ARGS__)                                \
    ::paramlog_cxx_::write_frame<count>(                                                           \
        site, level,                                                                               \
        {::paramlog_cxx_::argument(),                                                              \
         PARAMLOG_EACH_VALUE_(count, PARAMLOG_ARGUMENT_, __VA_ARGS__)})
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

/* Each of the next two writes the line. They read the refs first, while the compiler still knows
 * what those are. The first of the list is padding, as for `pass`. */

template <size_t Counted, size_t N_, size_t... I_>
PARAMLOG_ALWAYS_INLINE_ void write_few(paramlog_site_ &site, int level, uint64_t &ticket,
                                       const argument (&list)[N_], indices<I_...>)
{
    const paramlog_ref_ *const refs[] = {list[I_ + 1].ref..., nullptr};
    if (struct paramlog_cursor_ *cursor =
            paramlog_begin_(&site, &ticket, paramlog_capped_(level))) {
        paramlog_packing_ p = paramlog_room_for_(cursor, N_ - 1);
        const bool packed = (paramlog_pack_argument_(&p, refs[I_], list[I_ + 1].value) && ...);
        if (__builtin_expect(paramlog_end_(cursor, packed ? p.out : nullptr), 1)) {
            return;
        }
    }
    pass<Counted>(site, list, paramlog_write_and_renew_, &site, level, &ticket);
}

/* This one packs in a loop that the optimiser unrolls. So a site that turns out to have too many
 * structs has only one copy of the loop's body to throw away. */
template <size_t Counted, size_t N_, size_t... I_>
PARAMLOG_ALWAYS_INLINE_ void write_many(paramlog_site_ &site, int level, uint64_t &ticket,
                                        const argument (&list)[N_], indices<I_...>)
{
    const paramlog_ref_ *const refs[] = {list[I_ + 1].ref...};
    if (struct paramlog_cursor_ *cursor =
            paramlog_begin_(&site, &ticket, paramlog_capped_(level))) {
        paramlog_packing_ p = paramlog_room_for_(cursor, N_ - 1);
#pragma GCC unroll 64
        for (size_t i = 0; i < N_ - 1; i++) {
            if (__builtin_expect(!paramlog_pack_argument_(&p, refs[i], list[i + 1].value), 0)) {
                p.out = nullptr;
                break;
            }
        }
        if (__builtin_expect(paramlog_end_(cursor, p.out), 1)) {
            return;
        }
    }
    pass<Counted>(site, list, paramlog_write_and_renew_, &site, level, &ticket);
}

/* The list has lost the types of its values, so only the optimiser can count the described ones. */
template <size_t N_, size_t... I_>
PARAMLOG_ALWAYS_INLINE_ bool has_few_structs(const argument (&list)[N_], indices<I_...>)
{
    const size_t structs = (0 + ... + (list[I_ + 1].ref->type != nullptr));
    return __builtin_constant_p(structs) && structs <= PARAMLOG_MOST_STRUCTS_(N_ - 1);
}

template <size_t Counted, size_t N_>
PARAMLOG_ALWAYS_INLINE_ void write(paramlog_site_ &site, int level, uint64_t &ticket,
                                   const argument (&list)[N_])
{
    using each = typename count_up<N_ - 1>::type;
    if constexpr (N_ - 1 <= PARAMLOG_FEW_VALUES_) {
        write_few<Counted>(site, level, ticket, list, each());
    } else if (has_few_structs(list, each())) {
        write_many<Counted>(site, level, ticket, list, each());
    } else {
        write_frame<Counted>(site, level, list);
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
