/* Works out, in C, the struct paramlog_ref_ of an expression. Nothing here evaluates it.
 *
 * Every branch of these macros has to compile for every type, which draws warnings about code that
 * never runs. That is why the macro machinery is marked as a system header. */
#ifndef PARAMLOG_DETAIL_C_INSPECT_H
#define PARAMLOG_DETAIL_C_INSPECT_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/c/slots.h>
#include <paramlog/detail/pp/each.h>

/* Left alone, gcc aligns static tables to 32 bytes. */
#define PARAMLOG_TIGHT_ __attribute__((__aligned__(sizeof(void *))))

#define PARAMLOG_CHOOSE_ __builtin_choose_expr
#define PARAMLOG_SAME_ __builtin_types_compatible_p
/* Makes a constant expression of one that the compiler merely can work out. */
#define PARAMLOG_FOLDED_(e) (__builtin_constant_p(e) ? (e) : 1)
#define PARAMLOG_ANY_(T) (*(T *)0)
/* __typeof__ alone evaluates an operand whose type involves a variable-length array. So a typedef
 * needs this for a user's expression, and for one that reads PARAMLOG_ANY_. */
#define PARAMLOG_TYPE_OF_(e) __typeof__(*(1 ? 0 : (__typeof__(e) *)0))
/* The comma strips qualifiers, decays arrays and functions, and lets a bit-field through. */
#define PARAMLOG_DECAYED_(e) __typeof__(*(1 ? 0 : (__typeof__((void)0, e) *)0))
/* Under sizeof, gcc does not warn that the built-in promotes a float. */
#define PARAMLOG_CLASS_(T) ((int)sizeof(char[__builtin_classify_type(PARAMLOG_ANY_(T)) + 2]) - 2)
#define PARAMLOG_POINTER_CLASS_ 5
#define PARAMLOG_IS_INTEGER_CLASS_(class) (class >= 1 && class <= 4)
#define PARAMLOG_IS_POINTER_(T)                                                                    \
    (sizeof(char[__builtin_classify_type(*(T *)0) + 2]) == PARAMLOG_POINTER_CLASS_ + 2)
#define PARAMLOG_IS_INTEGER_(T) PARAMLOG_IS_INTEGER_CLASS_(PARAMLOG_CLASS_(T))
/* What changes as it decays is an array or a function, or for clang something atomic. */
#ifdef __clang__
#define PARAMLOG_DECAYS_(T, decayed)                                                               \
    (!PARAMLOG_SAME_(T, decayed) && PARAMLOG_IS_POINTER_(decayed) &&                               \
     !PARAMLOG_SAME_(T, _Atomic __typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_POINTER_(decayed),         \
                                                            PARAMLOG_ANY_(decayed), 0))))
#else
#define PARAMLOG_DECAYS_(T, decayed) !PARAMLOG_SAME_(T, decayed)
#endif
/* What `pointer` points to if the condition holds, and else what `otherwise` does. */
#define PARAMLOG_POINTEE_IF_(condition, pointer, otherwise)                                        \
    __typeof__(*(1 ? 0 : PARAMLOG_CHOOSE_(condition, *(pointer *)0, otherwise)))

/* Declares what PARAMLOG_REF_ needs, under the prefix n. Each token here is compiled once for every
 * argument and field, which is most of what a call costs to compile.
 *     value    the decayed type of e, which the user of this macro declares; `whole` is its own
 *     array    whether e is one, with elements of the type `element`
 *     sized    whether it has a constant length, without which it is compatible with length 0
 *     row      an element of e, if e has a length or a count; otherwise `value`
 *     cell     an element of `row`, if that is an array, which makes e a `table`; otherwise `row`
 *     item     the decayed type of `cell`, which is `deep` if it is an array too
 *     key      the same for T, T * and const T *, so that a description needs one arm of _Generic
 */
#define PARAMLOG_INSPECT_(n, form, e)                                                              \
    PARAMLOG_INSPECT_AS_(n, form, e, n##value, n##whole, n##element, n##row, n##row_value,         \
                         n##cell, n##item)
#define PARAMLOG_INSPECT_AS_(n, form, e, value, whole, element, row, row_value, cell, item)        \
    enum { n##points = PARAMLOG_IS_POINTER_(value) };                                              \
    typedef PARAMLOG_TYPE_OF_(PARAMLOG_CHOOSE_(n##points, (e), 0)) whole;                          \
    enum {                                                                                         \
        n##array = n##points && PARAMLOG_DECAYS_(whole, value) &&                                  \
                   !PARAMLOG_SAME_(                                                                \
                       whole, __typeof__(*PARAMLOG_CHOOSE_(n##points, PARAMLOG_ANY_(value), "")))  \
    };                                                                                             \
    typedef PARAMLOG_POINTEE_IF_(n##array, value, "") element;                                     \
    enum {                                                                                         \
        n##sized = n##array && __builtin_constant_p(sizeof(element)) &&                            \
                   !PARAMLOG_SAME_(whole, element[0])                                              \
    };                                                                                             \
    form##ROW_(n, value, row);                                                                     \
    typedef PARAMLOG_DECAYED_(*(row *)0) row_value;                                                \
    enum { n##table = PARAMLOG_DECAYS_(row, row_value) && sizeof(row) };                           \
    typedef PARAMLOG_POINTEE_IF_(n##table, row_value, (row *)0) cell;                              \
    typedef PARAMLOG_DECAYED_(*(cell *)0) item;                                                    \
    enum {                                                                                         \
        n##deep = PARAMLOG_DECAYS_(cell, item),                                                    \
        n##class = n##deep ? 0 : PARAMLOG_CLASS_(item)                                             \
    };                                                                                             \
    typedef PARAMLOG_POINTEE_IF_(n##class == PARAMLOG_POINTER_CLASS_, item, (item *)0) n##target;  \
    typedef PARAMLOG_KEY_TYPE_(n##target) n##key;

#define PARAMLOG_FORM_ONE_ROW_(n, value, row)                                                      \
    typedef PARAMLOG_POINTEE_IF_(n##sized, value, (value *)0) row
#define PARAMLOG_FORM_ADDRESS_ROW_(n, value, row)                                                  \
    _Static_assert(n##points, "paramlog: this wrapper takes a pointer or an array");               \
    typedef value row
#define PARAMLOG_FORM_SHAPE_ROW_ PARAMLOG_FORM_LIST_ROW_
#define PARAMLOG_FORM_LIST_ROW_(n, value, row)                                                     \
    _Static_assert(n##points, "paramlog: this wrapper takes a pointer or an array");               \
    typedef PARAMLOG_POINTEE_IF_(n##points, value, "") n##given;                                   \
    enum { n##typed = !PARAMLOG_SAME_(n##given, void) && __builtin_constant_p(sizeof(n##given)) }; \
    _Static_assert(n##typed,                                                                       \
                   "paramlog: the elements need a type of constant size; cast the pointer");       \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##typed, (n##given *)0, "")) row

/* An initialiser. `wrapper` is the form, if that does not follow from the type. */
/* clang-format off */
#define PARAMLOG_REF_(n, wrapper, indirect, framed, offset)                                        \
    {PARAMLOG_LOOKUP_(n##key),                                                                     \
     sizeof(n##cell),                                                                              \
     n##sized ? sizeof(*PARAMLOG_CHOOSE_(n##sized, (n##whole *)0, "")) /                           \
                (sizeof(n##row) + !sizeof(n##row)) : 0,                                            \
     n##table ? sizeof(n##row) / (sizeof(n##cell) + !n##table) : 0,                                \
     n##deep ? PARAMLOG_KIND_OPAQUE_ : PARAMLOG_KIND_(n##item, n##class),                          \
     wrapper != PARAMLOG_FORM_ONE_ ? wrapper                                                       \
     : n##sized ? PARAMLOG_FORM_ARRAY_ : n##array ? PARAMLOG_FORM_ADDRESS_ : PARAMLOG_FORM_ONE_,   \
     indirect, framed, offset}

#define PARAMLOG_KIND_(T, class)                                                                   \
    _Generic(PARAMLOG_ANY_(T), _Bool: PARAMLOG_KIND_BOOL_, char: PARAMLOG_KIND_CHAR_,              \
             char *: PARAMLOG_KIND_STRING_, const char *: PARAMLOG_KIND_STRING_,                   \
             PARAMLOG_FLOAT_ARMS_                                                                  \
             default: class == PARAMLOG_POINTER_CLASS_    ? PARAMLOG_KIND_POINTER_                 \
                      : !PARAMLOG_IS_INTEGER_CLASS_(class) ? PARAMLOG_KIND_OPAQUE_                 \
                      : PARAMLOG_IS_SIGNED_(T, class)      ? PARAMLOG_KIND_SIGNED_                 \
                                                           : PARAMLOG_KIND_UNSIGNED_)
/* clang-format on */
#define PARAMLOG_IS_SIGNED_(T, class)                                                              \
    ((__typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_INTEGER_CLASS_(class), PARAMLOG_ANY_(T), 0)))-1 < 1)

#include <paramlog/detail/floats.h>

#endif
