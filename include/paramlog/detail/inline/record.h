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
/* A site with more values than this packs them in a loop that the sites of its file share. That
 * keeps it as small, and as quick to compile, as a call into the library. In C, numbers and strings
 * do not count: each is only a store or a call. */
#ifndef PARAMLOG_FEW_VALUES_
#define PARAMLOG_FEW_VALUES_ 4
#endif

/* Marks the thread busy and writes the record's head, or returns NULL.
 *
 * It must not be inlined: a compiler keeps the address of a thread-local variable for the whole of
 * a function, but a fiber can move to another thread between two lines. */
PARAMLOG_ONE_COPY_ struct paramlog_cursor_ *paramlog_begin_(const struct paramlog_site_ *site,
                                                            const uint64_t *ticket, int level)
{
    struct paramlog_cursor_ *cursor = &paramlog_cursor_;
    PARAMLOG_HIDE_(cursor); /* or the compiler looks that address up again and again */
    if (__builtin_expect(cursor->busy != 0, 0) &&
        !paramlog_recover_((uintptr_t)__builtin_frame_address(0))) {
        return 0;
    }
    /* A sync line must not be busy before it blocks signals, or a handler could cost a line. */
    if (__builtin_expect(!cursor->opened_in, 0)) {
        return 0;
    }
    cursor->busy = (uintptr_t)__builtin_frame_address(0) | PARAMLOG_READING_;
    cursor->site = site;
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* a handler sees `busy` before anything is read */

    /* Acquire pairs with the ticket's renewal, and passes the site's plan on to the consumer. The
     * other loads publish nothing. */
    const uint64_t held = __atomic_load_n(ticket, __ATOMIC_ACQUIRE);
    const uint32_t state = __atomic_load_n(cursor->state, __ATOMIC_RELAXED);
    if (__builtin_expect((uint32_t)held == state && cursor->opened_in == state, 1) &&
        (__builtin_expect(cursor->at < cursor->last, 1) || paramlog_move_on_())) {
        unsigned char *at = cursor->at;
        const uint64_t ticks =
            paramlog_ticks_(__atomic_load_n(cursor->sole_user, __ATOMIC_RELAXED) != cursor);
        if (__builtin_expect(ticks - cursor->first_tick < cursor->ticks, 1)) {
            const uint64_t header = (held & ~PARAMLOG_TICKET_STATE_) | (uint64_t)(unsigned)level
                                                                           << PARAMLOG_LEVEL_SHIFT_;
            __builtin_memcpy(at, &header, 8);
            __builtin_memcpy(at + 8, &ticks, 8);
            return cursor;
        }
    }
    cursor->busy = 0;
    return 0;
}

PARAMLOG_ALWAYS_INLINE_ struct paramlog_packing_
paramlog_room_for_(const struct paramlog_cursor_ *cursor, size_t count)
{
    const struct paramlog_packing_ p = {cursor->at + PARAMLOG_HEAD_SIZE_,
                                        cursor->limit - count * PARAMLOG_VALUE_ROOM_, 0, 0};
    return p;
}

/* Commits the record, whose values end at `end`, and returns 1. Returns 0 if that is NULL. */
PARAMLOG_ONE_COPY_ int paramlog_end_(struct paramlog_cursor_ *cursor, unsigned char *end)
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

/* A level that is too high counts as the highest. */
PARAMLOG_ALWAYS_INLINE_ int paramlog_capped_(int level)
{
    return level < PARAMLOG_ERROR ? level : (int)PARAMLOG_ERROR;
}

#endif
