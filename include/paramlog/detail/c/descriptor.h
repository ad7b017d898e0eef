/* The declarations that a description expands to in C. Names start with a prefix: `s` is that of
 * its slot, such as paramlog_s007, `last` that of the slot before, and `n` that of one field.
 * Fields go through the same wrappers and inspection as arguments. */
#ifndef PARAMLOG_DETAIL_C_DESCRIPTOR_H
#define PARAMLOG_DETAIL_C_DESCRIPTOR_H
#pragma GCC system_header

#include <paramlog/detail/c/capture.h>
#include <paramlog/detail/c/inspect.h>
#include <paramlog/detail/c/waiting.h>

/* Expands m(s, last, ...) for the free slot. */
#define PARAMLOG_DESCRIBE_(m, ...)                                                                 \
    PARAMLOG_IN_SLOT_(m, PARAMLOG_FREE_SLOT_, PARAMLOG_LAST_SLOT_, __VA_ARGS__)
#define PARAMLOG_IN_SLOT_(m, ...) m(__VA_ARGS__)

/* Whether the variable v is a pointer or an array. Its type may be incomplete, which gcc refuses to
 * classify. gcc aligns such a variable to 1, as no pointer is, so an int stands in for those. */
#ifdef __clang__
#define PARAMLOG_DECAYS_TO_POINTER_(v) (__builtin_classify_type(v) == PARAMLOG_POINTER_CLASS_)
#else
#define PARAMLOG_DECAYS_TO_POINTER_(v)                                                             \
    PARAMLOG_IS_POINTER_(__typeof__(*PARAMLOG_CHOOSE_(__alignof__(v) > 1, &v, (int *)0)))
#endif

/* What every description starts with: s##self is its type. _Generic takes no type twice, so a
 * second description of T gets a selector that nothing matches. */
#define PARAMLOG_OPEN_SLOT_(s, last, count, T)                                                     \
    typedef PARAMLOG_BARE_(T) s##self;                                                             \
    typedef const s##self *s##self_pointer;                                                        \
    _Static_assert(!PARAMLOG_IS_BASIC_(s##self),                                                   \
                   "paramlog: only a struct, a union or an enum can be described");                \
    extern s##self s##sample;                                                                      \
    _Static_assert(!PARAMLOG_DECAYS_TO_POINTER_(s##sample),                                        \
                   "paramlog: describe the struct, not a pointer to it or an array of it");        \
    typedef PARAMLOG_SELECTOR_OF_(s##self) s##wanted;                                              \
    typedef __typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_DESCRIBED_(s##wanted), (struct s##repeat *)0,  \
                                        (s##self_pointer)0)) s##selector;                          \
    PARAMLOG_INHERIT_WAITING_(s, last, count)

#define PARAMLOG_ENUM_(s, last, type_flags, T, ...)                                                \
    PARAMLOG_OPEN_SLOT_(s, last, 0, T)                                                             \
    _Static_assert(PARAMLOG_IS_INTEGER_(s##self), "paramlog: this description takes an enum");     \
    PARAMLOG_STATIC_ struct paramlog_enumerator_ s##enumerators[] = {                              \
        PARAMLOG_EACH_(PARAMLOG_COUNT_(__VA_ARGS__), PARAMLOG_ENUMERATOR_, ~, __VA_ARGS__)};       \
    PARAMLOG_DESCRIPTOR_(s) = {{.count = sizeof s##enumerators / sizeof *s##enumerators,           \
                                .enumerators = s##enumerators,                                     \
                                .flags = type_flags}};
#define PARAMLOG_ENUMERATOR_(c, i, rest, x) PARAMLOG_WITH_PARTS_(PARAMLOG_ENUMERATOR_OF_, ~, x)
#define PARAMLOG_ENUMERATOR_OF_(c, form, key, e, ...) {PARAMLOG_KEY_OR_(#e, key), (int64_t)(e)},

/* Declares s##function, a pointer type, and checks that `fn` has it. */
#define PARAMLOG_EXPECT_FUNCTION_(s, fn, result, parameters, message)                              \
    typedef result(*s##function) parameters;                                                       \
    _Static_assert(_Generic(fn, s##function : 1, default : 0), message);
/* With the wrong type, the message above is the only one. */
#define PARAMLOG_FUNCTION_(s, fn) _Generic(fn, s##function : fn, default : (s##function)1)

#define PARAMLOG_PRINTER_(s, last, T, fn)                                                          \
    PARAMLOG_OPEN_SLOT_(s, last, 0, T)                                                             \
    PARAMLOG_EXPECT_FUNCTION_(s, fn, int, (char *, size_t, s##self_pointer),                       \
                              "paramlog: a printer is  int fn(char *buf, size_t size, const T *)") \
    static inline int s##print(char *paramlog_buffer_, size_t paramlog_size_,                      \
                               const void *paramlog_object_)                                       \
    {                                                                                              \
        return PARAMLOG_FUNCTION_(s, fn)(paramlog_buffer_, paramlog_size_,                         \
                                         (s##self_pointer)paramlog_object_);                       \
    }                                                                                              \
    PARAMLOG_DESCRIPTOR_(s) = {{.flags = PARAMLOG_TYPE_FLAGS_, .print = s##print}};

/* The result of a view is described as the one field of a struct. */
#define PARAMLOG_VIEW_(s, last, T, U, fn)                                                          \
    PARAMLOG_OPEN_SLOT_(s, last, 1, T)                                                             \
    typedef PARAMLOG_BARE_(U) s##result;                                                           \
    PARAMLOG_EXPECT_FUNCTION_(s, fn, s##result, (s##self_pointer),                                 \
                              "paramlog: a view is  U fn(const T *)")                              \
    typedef PARAMLOG_DECAYED_(PARAMLOG_ANY_(s##result)) s##f1_value;                               \
    PARAMLOG_INSPECT_(s##f1_, PARAMLOG_FORM_ONE_, PARAMLOG_ANY_(s##result))                        \
    PARAMLOG_WAIT_(s, s##f1_, 1, 0)                                                                \
    static inline void s##view(const void *paramlog_object_, void *paramlog_result_)               \
    {                                                                                              \
        const s##result paramlog_value_ =                                                          \
            PARAMLOG_FUNCTION_(s, fn)((s##self_pointer)paramlog_object_);                          \
        __builtin_memcpy(paramlog_result_, &paramlog_value_, sizeof paramlog_value_);              \
    }                                                                                              \
    PARAMLOG_STATIC_ struct paramlog_field_ s##field = {                                           \
        .name = "",                                                                                \
        .ref = PARAMLOG_REF_(s##f1_, PARAMLOG_FORM_ONE_, PARAMLOG_EXTENT_(s##f1_), 0, 0, 0),       \
        .waiting = s##f1_waiting};                                                                 \
    PARAMLOG_DESCRIPTOR_(s) = {{.count = 1,                                                        \
                                .size = sizeof(s##result),                                         \
                                .viewed_size = PARAMLOG_VIEWED_SIZE_(s##self),                     \
                                .fields = &s##field,                                               \
                                .flags = PARAMLOG_TYPE_FLAGS_,                                     \
                                .view = s##view}};

/* Three passes over the fields: inspect their types, write s##is_set, and fill the table. The
 * packer, if there is one, takes a fourth.
 *
 * An integer field may be a bit-field, which has no offset, and C cannot ask whether it is one. So
 * s##is_set(object, i) says whether the field i is not 0. The library calls it on an object of
 * its own, setting bits to find those that belong to the field. */
#define PARAMLOG_STRUCT_(s, last, T, ...)                                                          \
    PARAMLOG_STRUCT_OF_N_(s, last, T, PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_STRUCT_OF_N_(s, last, T, total, ...)                                              \
    PARAMLOG_OPEN_SLOT_(s, last, total, T)                                                         \
    PARAMLOG_EACH_(total, PARAMLOG_FIRST_PASS_, s, __VA_ARGS__)                                    \
    /* The library sets single bits, which make no valid bool or enum. */                          \
    __attribute__((__no_sanitize__("undefined"))) static inline int s##is_set(                     \
        const void *paramlog_object_, uint32_t paramlog_field_)                                    \
    {                                                                                              \
        switch (paramlog_field_) {                                                                 \
            PARAMLOG_EACH_(total, PARAMLOG_SECOND_PASS_, s, __VA_ARGS__)                           \
        default:                                                                                   \
            return 0;                                                                              \
        }                                                                                          \
    }                                                                                              \
    PARAMLOG_STATIC_ struct paramlog_field_ s##fields[] = {                                        \
        PARAMLOG_EACH_(total, PARAMLOG_THIRD_PASS_, s, __VA_ARGS__)};                              \
    PARAMLOG_DEFINE_PACKER_(s, total, __VA_ARGS__)                                                 \
    PARAMLOG_DESCRIPTOR_(s) = {{.count = total,                                                    \
                                .size = sizeof(s##self),                                           \
                                .fields = s##fields,                                               \
                                .is_set = s##is_set,                                               \
                                .flags = PARAMLOG_TYPE_FLAGS_,                                     \
                                .pack = PARAMLOG_PACKER_OF_(s)}};

#define PARAMLOG_FIRST_PASS_(s, i, rest, x)                                                        \
    PARAMLOG_WITH_FIELD_(PARAMLOG_INSPECT_FIELD_, s, i, x) PARAMLOG_WAIT_(s, s##f##i##_, i, rest)
#define PARAMLOG_SECOND_PASS_(s, i, rest, x)                                                       \
    case i:                                                                                        \
        PARAMLOG_WITH_FIELD_(PARAMLOG_TEST_FIELD_, s, i, x)
#define PARAMLOG_THIRD_PASS_(s, i, rest, x) PARAMLOG_WITH_FIELD_(PARAMLOG_FIELD_ENTRY_, s, i, x)

/* Expands m(s, n, parts...) for the field x. */
#define PARAMLOG_WITH_FIELD_(m, s, i, x)                                                           \
    PARAMLOG_WITH_PARTS_(PARAMLOG_IN_FIELD_, (m, s, s##f##i##_), x)
#define PARAMLOG_IN_FIELD_(leading, ...)                                                           \
    PARAMLOG_CALL_FOR_FIELD_(PARAMLOG_SPREAD_ leading, __VA_ARGS__)
#define PARAMLOG_CALL_FOR_FIELD_(...) PARAMLOG_APPLY_TO_FIELD_(__VA_ARGS__)
#define PARAMLOG_APPLY_TO_FIELD_(m, ...) m(__VA_ARGS__)

#define PARAMLOG_MEMBER_(s, e) ((s##self *)0)->e

#define PARAMLOG_INSPECT_FIELD_(s, n, form, key, e, count, how, tag, wanted)                       \
    _Static_assert(PARAMLOG_FOLDED_(!__builtin_strchr(#e, '>')),                                   \
                   "paramlog: a field cannot lie behind a pointer; describe the pointer's type");  \
    PARAMLOG_IF_TENSOR_(form, _Static_assert(0, PARAMLOG_NO_TENSOR_FIELD_);, )                     \
    typedef __typeof__((void)0, PARAMLOG_MEMBER_(s, e)) n##value;                                  \
    PARAMLOG_IF_AS_(form, typedef count n##as;, )                                                  \
    PARAMLOG_INSPECT_(n, form, PARAMLOG_MEMBER_(s, e))                                             \
    enum { n##integer = !n##points && PARAMLOG_IS_INTEGER_CLASS_(n##class) };                      \
    _Static_assert(!n##array || form != PARAMLOG_FORM_ADDRESS_,                                    \
                   "paramlog: an array field has no address of its own to log");                   \
    _Static_assert(!n##array || n##sized || form != PARAMLOG_FORM_ONE_,                            \
                   "paramlog: give this array's length with PARAMLOG_ARRAY(field, count)");        \
    PARAMLOG_BY_COUNT_(form, count, PARAMLOG_NOTHING_, PARAMLOG_EXPECT_COUNT_FIELD_,               \
                       PARAMLOG_EXPECT_CONSTANT_)                                                  \
    (s, n, count) how##CHECK_(s, tag, "tag")
#define PARAMLOG_EXPECT_COUNT_FIELD_(s, n, count)                                                  \
    _Static_assert(PARAMLOG_FOLDED_(PARAMLOG_IS_NAME_(count)), PARAMLOG_BARE_COUNT_);              \
    PARAMLOG_EXPECT_INTEGER_(s, count, "count")
#define PARAMLOG_EXPECT_CONSTANT_(s, n, count)                                                     \
    _Static_assert((count) >= 1 && (count) <= (n##array ? PARAMLOG_EXTENT_(n) : INT32_MAX),        \
                   PARAMLOG_BAD_COUNT_);
#define PARAMLOG_EXPECT_INTEGER_(s, e, what)                                                       \
    _Static_assert(PARAMLOG_IS_INTEGER_(PARAMLOG_DECAYED_(PARAMLOG_MEMBER_(s, e))),                \
                   "paramlog: a " what " is an integer field");
#define PARAMLOG_GUARD_ALWAYS_CHECK_ PARAMLOG_NOTHING_
#define PARAMLOG_GUARD_NONZERO_CHECK_ PARAMLOG_NOTHING_
#define PARAMLOG_GUARD_NULL_POINTER_CHECK_ PARAMLOG_NOTHING_
#define PARAMLOG_GUARD_EQUAL_CHECK_ PARAMLOG_EXPECT_INTEGER_

#define PARAMLOG_TEST_FIELD_(s, n, form, key, e, ...)                                              \
    PARAMLOG_BY_FORM_(form, PARAMLOG_NOTHING_, PARAMLOG_EXPECT_INSIDE_, s, n, e)                   \
    return PARAMLOG_CHOOSE_(n##integer, ((s##self *)paramlog_object_)->e, 0) != 0;
/* Rejects a path through a pointer, such as p[0], which is_set would follow in an object that has
 * none. offsetof would too, but unlike a designator it also rejects a bit-field. */
#define PARAMLOG_EXPECT_INSIDE_(s, n, e)                                                           \
    (void)sizeof((s##self){.e = PARAMLOG_CHOOSE_(n##array, 0, PARAMLOG_ANY_(n##value))});

/* The initialiser of a struct paramlog_field_. The guard is called `how`, as .guard is a member. */
/* clang-format off */
#define PARAMLOG_FIELD_ENTRY_(s, n, form, key, e, count, how, tag, value)                          \
    {.name = PARAMLOG_KEY_OR_(#e, key),                                                            \
     .ref = PARAMLOG_REF_(n, form,                                                                 \
                          PARAMLOG_BY_COUNT_(form, count, PARAMLOG_EXTENT_(n),                     \
                                             PARAMLOG_EXTENT_(n), (count)),                        \
                          !n##array, 0, 0),                                                        \
     .offset = n##integer ? PARAMLOG_FIND_OFFSET_                                                  \
                          : (uint32_t)(uintptr_t)&PARAMLOG_CHOOSE_(n##integer, PARAMLOG_ANY_(char),\
                                                                   PARAMLOG_MEMBER_(s, e)),        \
     .waiting = n##waiting,                                                                        \
     PARAMLOG_BY_COUNT_(form, count, PARAMLOG_NOTHING_, PARAMLOG_COUNTED_BY_,                      \
                        PARAMLOG_NOTHING_)(s, count)                                               \
     how##FIELD_(s, how, tag, value)},
#define PARAMLOG_COUNTED_BY_(s, count)                                                             \
    .count_offset = offsetof(s##self, count), .count_size = sizeof(PARAMLOG_MEMBER_(s, count)),    \
    .count_signed = (PARAMLOG_DECAYED_(PARAMLOG_MEMBER_(s, count)))-1 < 1,
#define PARAMLOG_GUARD_ALWAYS_FIELD_(...)
#define PARAMLOG_GUARD_NONZERO_FIELD_ PARAMLOG_GUARD_EQUAL_FIELD_
#define PARAMLOG_GUARD_NULL_POINTER_FIELD_ PARAMLOG_GUARD_EQUAL_FIELD_
#define PARAMLOG_GUARD_EQUAL_FIELD_(s, how, tag, value)                                            \
    .guard = how, .tag_offset = offsetof(s##self, tag),                                            \
    .tag_size = sizeof(PARAMLOG_MEMBER_(s, tag)), .tag_value = (int64_t)(value),
/* clang-format on */

#endif
