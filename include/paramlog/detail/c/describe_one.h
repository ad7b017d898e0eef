/* Turns the description at hand into a descriptor in the free slot, and advances the counter. */
#pragma GCC system_header

#if defined(PARAMLOG_ENUM) && !PARAMLOG_LIST_FITS_(PARAMLOG_ENUM)
#error "paramlog: PARAMLOG_ENUM takes a type and 1 to 512 enumerators"
#elif defined(PARAMLOG_FLAGS) && !PARAMLOG_LIST_FITS_(PARAMLOG_FLAGS)
#error "paramlog: PARAMLOG_FLAGS takes a type and 1 to 512 enumerators"
#elif defined(PARAMLOG_STRUCT) && !PARAMLOG_LIST_FITS_(PARAMLOG_STRUCT)
#error "paramlog: PARAMLOG_STRUCT takes a type and 1 to 512 fields"
#else

/* 1. Choose whether its fields can wait; see waiting.h. Only a type of ours is sure to be
 * complete, and so to have a size. */
#undef PARAMLOG_WAIT_
#undef PARAMLOG_VIEWED_SIZE_
#ifdef PARAMLOG_BUILTIN_
#define PARAMLOG_WAIT_ PARAMLOG_NEVER_WAIT_
#define PARAMLOG_VIEWED_SIZE_(T) sizeof(T)
#else
#define PARAMLOG_WAIT_ PARAMLOG_WAIT_IF_UNKNOWN_
#define PARAMLOG_VIEWED_SIZE_(T) 0
#endif

/* 2. Declare the descriptor. Its type may be defined inside another, where C++ would not see it. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++-compat"
#if defined(PARAMLOG_ENUM) && defined(PARAMLOG_BUILTIN_)
PARAMLOG_DESCRIBE_(PARAMLOG_ENUM_, PARAMLOG_SHORT_NAMES_, PARAMLOG_ENUM)
#elif defined(PARAMLOG_ENUM)
PARAMLOG_DESCRIBE_(PARAMLOG_ENUM_, 0, PARAMLOG_ENUM)
#elif defined(PARAMLOG_FLAGS)
PARAMLOG_DESCRIBE_(PARAMLOG_ENUM_, PARAMLOG_OF_BITS_, PARAMLOG_FLAGS)
#elif defined(PARAMLOG_STRUCT)
PARAMLOG_DESCRIBE_(PARAMLOG_STRUCT_, PARAMLOG_STRUCT)
#elif defined(PARAMLOG_VIEW)
PARAMLOG_DESCRIBE_(PARAMLOG_VIEW_, PARAMLOG_VIEW)
#else
PARAMLOG_DESCRIBE_(PARAMLOG_PRINTER_, PARAMLOG_PRINTER)
#endif
#pragma GCC diagnostic pop

/* 3. Link it to the fields that wait for it. */
#ifdef PARAMLOG_BUILTIN_
PARAMLOG_DESCRIBE_(PARAMLOG_EMPTY_LINK_, ~)
#else
PARAMLOG_DESCRIBE_(PARAMLOG_LINK_, ~)
#endif

/* 4. Advance the counter. A macro cannot keep the old value of another, so the name of the slot
 * just used is the new counter less one. */
#include <paramlog/detail/c/slot_advance.h>

#undef PARAMLOG_LAST_SLOT_
#if PARAMLOG_DIGIT0_
#define PARAMLOG_LAST_SLOT_                                                                        \
    PARAMLOG_SLOT_(PARAMLOG_DIGIT2_, PARAMLOG_DIGIT1_, PARAMLOG_BEFORE_(PARAMLOG_DIGIT0_))
#elif PARAMLOG_DIGIT1_
#define PARAMLOG_LAST_SLOT_ PARAMLOG_SLOT_(PARAMLOG_DIGIT2_, PARAMLOG_BEFORE_(PARAMLOG_DIGIT1_), 9)
#else
#define PARAMLOG_LAST_SLOT_ PARAMLOG_SLOT_(PARAMLOG_BEFORE_(PARAMLOG_DIGIT2_), 9, 9)
#endif

#endif
