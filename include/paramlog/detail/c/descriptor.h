/* The declarations that each form of description expands to in C. `s` is the prefix of its slot,
 * and `last` that of the slot before. */
#ifndef PARAMLOG_DETAIL_C_DESCRIPTOR_H
#define PARAMLOG_DETAIL_C_DESCRIPTOR_H
#pragma GCC system_header

#include <paramlog/detail/c/inspect.h>

#define PARAMLOG_BEFORE_(digit) PARAMLOG_PASTE_(PARAMLOG_BEFORE_, digit)
#define PARAMLOG_DESCRIBE_(form, ...)                                                              \
    PARAMLOG_IN_SLOT_(form, PARAMLOG_FREE_SLOT_, PARAMLOG_LAST_SLOT_, __VA_ARGS__)
#define PARAMLOG_IN_SLOT_(form, ...) form(__VA_ARGS__)
#define PARAMLOG_STATIC_ static const __attribute__((__unused__))

/* The variable may be of an incomplete type, which gcc classifies not at all and aligns to 1. */
#ifdef __clang__
#define PARAMLOG_DECAYS_TO_POINTER_(v) (__builtin_classify_type(v) == PARAMLOG_POINTER_CLASS_)
#else
#define PARAMLOG_DECAYS_TO_POINTER_(v)                                                             \
    PARAMLOG_IS_POINTER_(__typeof__(*PARAMLOG_CHOOSE_(__alignof__(v) > 1, &v, (int *)0)))
#endif

/* A second description of a type gets a key that nothing matches. */
#define PARAMLOG_OPEN_SLOT_(s, last, count, T)                                                     \
    typedef T s##self;                                                                             \
    typedef const s##self *s##own_key;                                                             \
    _Static_assert(!PARAMLOG_IS_BASIC_(s##self),                                                   \
                   "paramlog: only a struct, a union or an enum can be described");                \
    extern s##self s##sample;                                                                      \
    _Static_assert(!PARAMLOG_DECAYS_TO_POINTER_(s##sample),                                        \
                   "paramlog: describe the struct, not a pointer to it or an array of it");        \
    typedef __typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_DESCRIBED_(s##own_key), (struct s##repeat *)0, \
                                        (s##own_key)0)) s##key;                                    \
    typedef last##list_0 s##list_##count;                                                          \
    enum { s##waiting_##count = last##waiting_0 };

#define PARAMLOG_ENUM_(s, last, shorten, T, ...)                                                   \
    PARAMLOG_OPEN_SLOT_(s, last, 0, T)                                                             \
    _Static_assert(PARAMLOG_IS_INTEGER_(s##self), "paramlog: PARAMLOG_ENUM takes an enum");        \
    PARAMLOG_STATIC_ struct paramlog_enumerator_ s##enumerators[] = {                              \
        PARAMLOG_EACH_(PARAMLOG_COUNT_(__VA_ARGS__), PARAMLOG_ENUMERATOR_, ~, __VA_ARGS__)};       \
    PARAMLOG_STATIC_ struct paramlog_type_ s##type[] = {                                           \
        {.count = sizeof s##enumerators / sizeof *s##enumerators,                                  \
         .enumerators = s##enumerators,                                                            \
         .shorten_names = shorten}};
#define PARAMLOG_ENUMERATOR_(c, i, next, x) PARAMLOG_WITH_PARTS_(PARAMLOG_ENUMERATOR_OF_, ~, x)
#define PARAMLOG_ENUMERATOR_OF_(c, form, key, e, ...) {PARAMLOG_KEY_(e, key), (int64_t)(e)},

/* Declares s##function, a pointer type, and checks that `fn` has it. */
#define PARAMLOG_EXPECT_FUNCTION_(s, fn, result, parameters, message)                              \
    typedef result(*s##function) parameters;                                                       \
    _Static_assert(_Generic(fn, s##function : 1, default : 0), message);
/* With the wrong type, the message above is the only one. */
#define PARAMLOG_FUNCTION_(s, fn) _Generic(fn, s##function : fn, default : (s##function)1)

#define PARAMLOG_PRINTER_(s, last, T, fn)                                                          \
    PARAMLOG_OPEN_SLOT_(s, last, 0, T)                                                             \
    PARAMLOG_EXPECT_FUNCTION_(s, fn, int, (char *, size_t, s##own_key),                            \
                              "paramlog: a printer is  int fn(char *buf, size_t size, const T *)") \
    static inline int s##print(char *paramlog_buffer_, size_t paramlog_size_,                      \
                               const void *paramlog_object_)                                       \
    {                                                                                              \
        return PARAMLOG_FUNCTION_(s, fn)(paramlog_buffer_, paramlog_size_,                         \
                                         (s##own_key)paramlog_object_);                            \
    }                                                                                              \
    PARAMLOG_STATIC_ struct paramlog_type_ s##type[] = {{.print = s##print}};

#define PARAMLOG_VIEW_(s, last, T, U, fn)                                                          \
    PARAMLOG_OPEN_SLOT_(s, last, 1, T)                                                             \
    typedef U s##result;                                                                           \
    PARAMLOG_EXPECT_FUNCTION_(s, fn, s##result, (s##own_key),                                      \
                              "paramlog: a view is  U fn(const T *)")                              \
    typedef PARAMLOG_DECAYED_(PARAMLOG_ANY_(s##result)) s##f1_value;                               \
    PARAMLOG_INSPECT_(s##f1_, PARAMLOG_FORM_ONE_, PARAMLOG_ANY_(s##result))                        \
    PARAMLOG_WAIT_(s, 1, 0)                                                                        \
    static inline void s##view(const void *paramlog_object_, void *paramlog_result_)               \
    {                                                                                              \
        const s##result paramlog_value_ = PARAMLOG_FUNCTION_(s, fn)((s##own_key)paramlog_object_); \
        __builtin_memcpy(paramlog_result_, &paramlog_value_, sizeof paramlog_value_);              \
    }                                                                                              \
    PARAMLOG_STATIC_ struct paramlog_field_ s##field = {                                           \
        .name = "",                                                                                \
        .ref = PARAMLOG_REF_(s##f1_, PARAMLOG_FORM_ONE_, 0, 0, 0),                                 \
        .waiting = s##f1_waiting};                                                                 \
    PARAMLOG_STATIC_ struct paramlog_type_ s##type[] = {                                           \
        {.count = 1, .size = sizeof(s##result), .fields = &s##field, .view = s##view}};

#define PARAMLOG_STRUCT_(s, last, T, ...)                                                          \
    PARAMLOG_FIELDS_(s, last, T, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_FIELDS_(s, last, T, n, ...)                                                       \
    PARAMLOG_OPEN_SLOT_(s, last, n, T)                                                             \
    PARAMLOG_EACH_(n, PARAMLOG_INSPECT_FIELD_, s, __VA_ARGS__)                                     \
    /* The library sets single bits, which make no valid bool or enum. */                          \
    __attribute__((__no_sanitize__("undefined"))) static inline int s##is_set(                     \
        const void *paramlog_object_, uint32_t paramlog_field_)                                    \
    {                                                                                              \
        switch (paramlog_field_) {                                                                 \
            PARAMLOG_EACH_(n, PARAMLOG_FIELD_CASE_, s, __VA_ARGS__)                                \
        default:                                                                                   \
            return 0;                                                                              \
        }                                                                                          \
    }                                                                                              \
    PARAMLOG_STATIC_ struct paramlog_field_ s##fields[] = {                                        \
        PARAMLOG_EACH_(n, PARAMLOG_FIELD_, s, __VA_ARGS__)};                                       \
    PARAMLOG_STATIC_ struct paramlog_type_ s##type[] = {                                           \
        {.count = n, .size = sizeof(s##self), .fields = s##fields, .is_set = s##is_set}};

#define PARAMLOG_MEMBER_(s, e) ((s##self *)0)->e

#define PARAMLOG_INSPECT_FIELD_(s, i, next, x)                                                     \
    PARAMLOG_WITH_PARTS_(PARAMLOG_INSPECT_FIELD_OF_, PARAMLOG_PAIR_(s, s##f##i##_), x)             \
    PARAMLOG_WAIT_(s, i, next)
#define PARAMLOG_PAIR_(s, n) (s, n)
#define PARAMLOG_INSPECT_FIELD_OF_(pair, ...)                                                      \
    PARAMLOG_IN_FIELD_(PARAMLOG_INSPECT_MEMBER_, PARAMLOG_SPREAD_ pair, __VA_ARGS__)
#define PARAMLOG_IN_FIELD_(m, ...) m(__VA_ARGS__)
#define PARAMLOG_INSPECT_MEMBER_(s, n, form, key, e, count, how, tag, wanted)                      \
    _Static_assert(PARAMLOG_FOLDED_(!__builtin_strchr(#e, '>')),                                   \
                   "paramlog: a field cannot lie behind a pointer; describe the pointer's type");  \
    typedef __typeof__((void)0, PARAMLOG_MEMBER_(s, e)) n##value;                                  \
    PARAMLOG_INSPECT_(n, form, PARAMLOG_MEMBER_(s, e))                                             \
    enum { n##integer = !n##points && PARAMLOG_IS_INTEGER_CLASS_(n##class) };                      \
    _Static_assert(!n##array || form != PARAMLOG_FORM_ADDRESS_,                                    \
                   "paramlog: an array field has no address of its own to log");                   \
    _Static_assert(!n##array || n##sized || form != PARAMLOG_FORM_ONE_,                            \
                   "paramlog: give this array's length with PARAMLOG_ARRAY(field, count)");        \
    PARAMLOG_BY_FORM_(form, PARAMLOG_EXPECT_INTEGER_, PARAMLOG_NOTHING_, s, count, "count")        \
    how##CHECK_(s, tag, "tag")
#define PARAMLOG_EXPECT_INTEGER_(s, e, role)                                                       \
    _Static_assert(PARAMLOG_IS_INTEGER_(PARAMLOG_DECAYED_(PARAMLOG_MEMBER_(s, e))),                \
                   "paramlog: a " role " is an integer field");
#define PARAMLOG_GUARD_ALWAYS_CHECK_ PARAMLOG_NOTHING_
#define PARAMLOG_GUARD_NONZERO_CHECK_ PARAMLOG_NOTHING_
#define PARAMLOG_GUARD_EQUAL_CHECK_ PARAMLOG_EXPECT_INTEGER_

#define PARAMLOG_FIELD_CASE_(s, i, next, x)                                                        \
    case i:                                                                                        \
        PARAMLOG_WITH_PARTS_(PARAMLOG_TEST_FIELD_OF_, PARAMLOG_PAIR_(s, s##f##i##_), x)
#define PARAMLOG_TEST_FIELD_OF_(pair, ...)                                                         \
    PARAMLOG_IN_FIELD_(PARAMLOG_TEST_MEMBER_, PARAMLOG_SPREAD_ pair, __VA_ARGS__)
#define PARAMLOG_TEST_MEMBER_(s, n, form, key, e, ...)                                             \
    PARAMLOG_BY_FORM_(form, PARAMLOG_NOTHING_, PARAMLOG_EXPECT_INSIDE_, s, n, e)                   \
    return PARAMLOG_CHOOSE_(n##integer, ((s##self *)paramlog_object_)->e, 0) != 0;
/* A designator takes a bit-field, as offsetof does not, and rejects a path through a pointer, which
 * is_set would follow in an object that has none. */
#define PARAMLOG_EXPECT_INSIDE_(s, n, e)                                                           \
    (void)sizeof((s##self){.e = PARAMLOG_CHOOSE_(n##array, 0, PARAMLOG_ANY_(n##value))});

#define PARAMLOG_FIELD_(s, i, next, x)                                                             \
    PARAMLOG_WITH_PARTS_(PARAMLOG_FIELD_OF_, PARAMLOG_PAIR_(s, s##f##i##_), x)
#define PARAMLOG_FIELD_OF_(pair, ...)                                                              \
    PARAMLOG_IN_FIELD_(PARAMLOG_FIELD_ENTRY_, PARAMLOG_SPREAD_ pair, __VA_ARGS__)
/* clang-format off */
#define PARAMLOG_FIELD_ENTRY_(s, n, form, key, e, count, how, tag, value)                          \
    {.name = PARAMLOG_KEY_(e, key),                                                                \
     .ref = PARAMLOG_REF_(n, form, !n##array, 0, 0),                                                           \
     .offset = n##integer ? PARAMLOG_FIND_OFFSET_                                                  \
                          : (uint32_t)(uintptr_t)&PARAMLOG_CHOOSE_(n##integer, PARAMLOG_ANY_(char),\
                                                                   PARAMLOG_MEMBER_(s, e)),        \
     .waiting = n##waiting,                                                                        \
     PARAMLOG_BY_FORM_(form, PARAMLOG_COUNT_FIELD_, PARAMLOG_NOTHING_, s, count)                   \
     how##FIELD_(s, how, tag, value)},
#define PARAMLOG_COUNT_FIELD_(s, count)                                                            \
    .count_offset = offsetof(s##self, count), .count_size = sizeof(PARAMLOG_MEMBER_(s, count)),   \
    .count_signed = (PARAMLOG_DECAYED_(PARAMLOG_MEMBER_(s, count)))-1 < 1,
#define PARAMLOG_GUARD_ALWAYS_FIELD_(...)
#define PARAMLOG_GUARD_NONZERO_FIELD_ PARAMLOG_GUARD_EQUAL_FIELD_
#define PARAMLOG_GUARD_EQUAL_FIELD_(s, how, tag, value)                                            \
    .guard = how, .tag_offset = offsetof(s##self, tag),                                            \
    .tag_size = sizeof(PARAMLOG_MEMBER_(s, tag)), .tag_value = (int64_t)(value),
/* clang-format on */

/* Puts field i on the waiting list if a later description could fit it. */
#define PARAMLOG_WAIT_IF_UNKNOWN_(s, i, after)                                                     \
    enum {                                                                                         \
        s##f##i##_waits =                                                                          \
            !PARAMLOG_IS_BASIC_(s##f##i##_target) && !PARAMLOG_IS_DESCRIBED_(s##f##i##_key),       \
        s##waiting_##after = s##waiting_##i + s##f##i##_waits,                                     \
        s##f##i##_waiting = s##f##i##_waits ? s##waiting_##after : 0                               \
    };                                                                                             \
    struct s##f##i##_entry {                                                                       \
        s##f##i##_key key;                                                                         \
        s##list_##i *next;                                                                         \
    };                                                                                             \
    typedef __typeof__(*PARAMLOG_CHOOSE_(s##f##i##_waits, (struct s##f##i##_entry *)0,             \
                                         (s##list_##i *)0)) s##list_##after;

/* Our own types come after all that they refer to. */
#define PARAMLOG_NEVER_WAIT_(s, i, after)                                                          \
    enum { s##waiting_##after = s##waiting_##i, s##f##i##_waiting = 0 };                           \
    typedef s##list_##i s##list_##after;

/* The walk declares variables that nothing defines: gcc takes quadratic time over as many typedefs
 * of one type. */
#define PARAMLOG_LINK_(s, last, unused)                                                            \
    extern s##list_0 s##walk_0;                                                                    \
    PARAMLOG_EACH_WAITING_(PARAMLOG_WALK_, s)                                                      \
    PARAMLOG_STATIC_ unsigned char s##matches[] = {PARAMLOG_EACH_WAITING_(PARAMLOG_MATCH_, s)};    \
    PARAMLOG_STATIC_ struct paramlog_link_ s##link = {&last##link, s##type, s##matches,            \
                                                      PARAMLOG_WAITING_WINDOW_, s##waiting_0};
#define PARAMLOG_WALK_(s, i, after) extern __typeof__(*s##walk_##i.next) s##walk_##after;
#define PARAMLOG_MATCH_(s, i, after) PARAMLOG_SAME_(__typeof__(s##walk_##i.key), s##key),
#define PARAMLOG_EMPTY_LINK_(s, last, unused)                                                      \
    PARAMLOG_STATIC_ struct paramlog_link_ s##link = {&last##link};

#endif
