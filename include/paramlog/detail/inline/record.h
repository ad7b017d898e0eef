/* The start and the end of a record on the inline path. In between, a site packs its values:
 *
 *     cursor = paramlog_begin_(site, &ticket, level);
 *     if (!cursor || !paramlog_end_(cursor, <the end of the values, or NULL>)) {
 *         paramlog_write_and_renew_(...);
 *     }
 *
 * The library does the same, with the steps and the ticket of the site's plan, for:
 *
 *   - Scopes, wrapped calls and checks, and files for which choice.h leaves the inline path out.
 *   - Sites whose ticket is refused: wide text, an optional text array or padded struct, and in C a
 *     type that refers to itself or to a later description.
 *   - Values at which a packer gives up; see pack.h.
 *   - Sites with more structs than PARAMLOG_MOST_STRUCTS_, and a line at the end of the room.
 *
 * These take the general path instead:
 *
 *   - All lines in sync mode, with pointers=check, or while the writer sleeps: no cursor is open.
 *   - A thread's first line in each 17 ms or block of the file, one that finds its ring over half
 *     full, and a record of over 16 KiB: the cursor has run out.
 *   - A site's first line after a change of settings: its ticket is out of date.
 *   - Views, printers and getters: a line at the cursor may have to start again, and the host's
 *     code must run only once.
 *   - PARAMLOG_IF_NEW and PARAMLOG_PRINTF, which need the thread's producer.
 */
#ifndef PARAMLOG_DETAIL_INLINE_RECORD_H
#define PARAMLOG_DETAIL_INLINE_RECORD_H
#pragma GCC system_header

#include <paramlog/detail/inline/counter.h>
#include <paramlog/detail/inline/cursor.h>
#include <paramlog/detail/inline/pack.h>

#define PARAMLOG_HEAD_SIZE_ 16
#define PARAMLOG_SHORT_RECORD_ 16384
#if PARAMLOG_HEAD_SIZE_ + PARAMLOG_MAX_ARGUMENTS_ * PARAMLOG_VALUE_ROOM_ > PARAMLOG_LEAST_ROOM_
#error "a site stores its scalars with no check"
#endif
/* A site packs its own values if no more than this many of them are structs or the like. A number
 * or a string is only a store or a call, but each struct makes a site larger and slower to compile.
 * Where nearly all are structs, their packers take most of the time anyway, so the site leaves the
 * line to the library. */
#define PARAMLOG_FEW_VALUES_ 4
#define PARAMLOG_MOST_STRUCTS_(values)                                                             \
    ((values)*2 / 3 > PARAMLOG_FEW_VALUES_ ? (values)*2 / 3 : PARAMLOG_FEW_VALUES_)

/* A function that this is inlined into must not be inlined itself: a compiler keeps the address of
 * a thread-local variable for the whole of a function, but a fiber can move to another thread
 * between two lines. */
PARAMLOG_ALWAYS_INLINE_ struct paramlog_cursor_ *paramlog_own_cursor_(void)
{
    struct paramlog_cursor_ *cursor = &paramlog_cursor_;
    PARAMLOG_HIDE_(cursor); /* or the compiler looks that address up again and again */
    return cursor;
}

/* Marks the thread busy, and gives the header of a record for which its cursor has room. Or else it
 * returns 0. `place` is where the call is on the machine's stack. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_claim_(struct paramlog_cursor_ *cursor,
                                            const struct paramlog_site_ *site,
                                            const uint64_t *ticket, int level, uintptr_t place,
                                            uint64_t *header)
{
    /* A sync line must not be busy before it blocks signals, or a handler could cost a line. */
    if (__builtin_expect(cursor->busy || !cursor->opened_in, 0)) {
        return 0;
    }
    cursor->busy = place | PARAMLOG_READING_;
    cursor->site = site;
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* a handler sees `busy` before anything is read */

    /* Acquire pairs with the ticket's renewal, and passes the site's plan on to the consumer. The
     * other loads publish nothing. */
    const uint64_t held = __atomic_load_n(ticket, __ATOMIC_ACQUIRE);
    const uint32_t state = __atomic_load_n(cursor->state, __ATOMIC_RELAXED);
    if (__builtin_expect((uint32_t)held == state && cursor->opened_in == state, 1) &&
        __builtin_expect(cursor->at < cursor->last, 1)) {
        *header = (held & ~PARAMLOG_TICKET_STATE_) | (uint64_t)(unsigned)level
                                                         << PARAMLOG_LEVEL_SHIFT_;
        return 1;
    }
    cursor->busy = 0;
    return 0;
}

/* The head comes before any value is read: if that faults, the recorder's file names the call. */
PARAMLOG_ALWAYS_INLINE_ void paramlog_put_head_(unsigned char *at, uint64_t header, uint64_t ticks)
{
    __builtin_memcpy(at, &header, 8);
    __builtin_memcpy(at + 8, &ticks, 8);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Reads the counter and writes the record's head. If the cursor's time has run out, it gives the
 * record up and returns 0. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_stamp_(struct paramlog_cursor_ *cursor, uint64_t header,
                                            uint64_t *ticks)
{
    unsigned char *at = cursor->at;
    *ticks = paramlog_ticks_(__atomic_load_n(cursor->sole_user, __ATOMIC_RELAXED) != cursor);
    if (__builtin_expect(*ticks - cursor->first_tick >= cursor->ticks, 0)) {
        cursor->busy = 0;
        return 0;
    }
    paramlog_put_head_(at, header, *ticks);
    return 1;
}

/* Both of those, for a site. NULL if either fails. */
PARAMLOG_ONE_COPY_ struct paramlog_cursor_ *paramlog_begin_(const struct paramlog_site_ *site,
                                                            const uint64_t *ticket, int level)
{
    uint64_t header, ticks;
    struct paramlog_cursor_ *cursor = paramlog_own_cursor_();
    if (__builtin_expect(cursor->busy != 0, 0)) {
        paramlog_recover_((uintptr_t)__builtin_frame_address(0));
        return 0;
    }
    return paramlog_claim_(cursor, site, ticket, level, (uintptr_t)__builtin_frame_address(0),
                           &header) &&
                   paramlog_stamp_(cursor, header, &ticks)
               ? cursor
               : 0;
}

PARAMLOG_ALWAYS_INLINE_ struct paramlog_packing_
paramlog_room_for_(const struct paramlog_cursor_ *cursor, size_t count)
{
    const struct paramlog_packing_ p = {cursor->at + PARAMLOG_HEAD_SIZE_,
                                        cursor->limit - count * PARAMLOG_VALUE_ROOM_, 0, 0};
    return p;
}

/* Commits the record, whose values end at `end`, and returns 1. Returns 0 if that is NULL. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_commit_(struct paramlog_cursor_ *cursor, unsigned char *end)
{
    unsigned char *at = cursor->at;
    const size_t size = (uintptr_t)end - (uintptr_t)at;
    if (__builtin_expect(size > PARAMLOG_SHORT_RECORD_, 0)) {
        cursor->busy = 0;
        return 0;
    }
    const uint64_t header = paramlog_load_(at, 8) | size;
    __builtin_memcpy(at, &header, 8);
    unsigned char *next = at + ((size + 7) & ~(size_t)7);
    cursor->at = next;
    cursor->records++;
    /* Release pairs with the consumer's load of the ring's head, or with a reader of the file. */
    __atomic_store_n(cursor->committed, (uint32_t)(uintptr_t)next - cursor->origin,
                     __ATOMIC_RELEASE);
    paramlog_warm_(at, size);

    /* As on the general path, no processor fence comes between the commit and this load; see
     * end_line in src/runtime/produce.c. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (__builtin_expect(__atomic_load_n(cursor->state, __ATOMIC_RELAXED) != cursor->opened_in,
                         0)) {
        paramlog_state_changed_();
        return 1;
    }
    cursor->busy = 0;
    return 1;
}

/* The same for a site. */
PARAMLOG_ONE_COPY_ int paramlog_end_(struct paramlog_cursor_ *cursor, unsigned char *end)
{
    return paramlog_commit_(cursor, end);
}

/* A level that is too high counts as the highest. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_capped_(int level)
{
    return level < PARAMLOG_ERROR ? level : (int)PARAMLOG_ERROR;
}

#endif
