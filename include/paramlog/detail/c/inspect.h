/* Works out, in C, the struct paramlog_ref_ of an expression. Nothing here evaluates it.
 *
 * C has no templates, so this computes with declarations: a typedef holds a type, an enumerator
 * holds a number, and PARAMLOG_CHOOSE_ is the `if`. The branch that is not chosen must compile too.
 * So `*p` is never written for a p that may be no pointer: a harmless stand-in, "" or 0, is chosen
 * first, and the * goes outside the choice. Such code draws warnings though it never runs, which is
 * why these headers are marked as system headers. */
#ifndef PARAMLOG_DETAIL_C_INSPECT_H
#define PARAMLOG_DETAIL_C_INSPECT_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/c/slots.h>
#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/wrappers.h>

/* Left alone, gcc aligns static tables to 32 bytes. */
#define PARAMLOG_TIGHT_ __attribute__((__aligned__(sizeof(void *))))

/* As ?: on a constant, but with the type of the branch that is chosen. */
#define PARAMLOG_CHOOSE_ __builtin_choose_expr
/* Whether two types are the same, apart from their own qualifiers. */
#define PARAMLOG_SAME_ __builtin_types_compatible_p
/* Makes a constant expression of one that the compiler merely can work out. */
#define PARAMLOG_FOLDED_(e) (__builtin_constant_p(e) ? (e) : 1)
/* An expression of the type T, for built-ins that take no type. */
#define PARAMLOG_ANY_(T) (*(T *)0)

/* The type of e. __typeof__ alone would evaluate e if its type involves a variable-length array, so
 * e stands in the branch of a ?: that is never taken, which still gives the whole its type. */
#define PARAMLOG_TYPE_OF_(e) __typeof__(*(1 ? 0 : (__typeof__(e) *)0))
/* The same after a comma operator, which strips qualifiers, turns arrays and functions into
 * pointers ("decay"), and lets a bit-field through. */
#define PARAMLOG_DECAYED_(e) __typeof__(*(1 ? 0 : (__typeof__((void)0, e) *)0))

/* The compiler's class of a type: 1 to 4 for integers, enums and bool, 5 for pointers, 8 for reals.
 * It is passed out as the length of an array, since under sizeof gcc does not warn that the
 * built-in promotes a float. Adding 2 keeps that length positive. */
#define PARAMLOG_CLASS_(T) ((int)sizeof(char[__builtin_classify_type(PARAMLOG_ANY_(T)) + 2]) - 2)
#define PARAMLOG_POINTER_CLASS_ 5
#define PARAMLOG_REAL_CLASS_ 8
#define PARAMLOG_IS_INTEGER_CLASS_(class) (class >= 1 && class <= 4)
#define PARAMLOG_IS_POINTER_(T)                                                                    \
    (sizeof(char[__builtin_classify_type(*(T *)0) + 2]) == PARAMLOG_POINTER_CLASS_ + 2)
#define PARAMLOG_IS_INTEGER_(T) PARAMLOG_IS_INTEGER_CLASS_(PARAMLOG_CLASS_(T))

/* Whether T is an array or a function: only those change as they decay. With clang an atomic type
 * does too, and has to be ruled out. */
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

/* Takes the type of e apart, into declarations whose names start with the prefix n. The caller has
 * declared n##value as the decayed type of e. For three sorts of e, the types are:
 *
 *                 const T *p    float v[4]    char *m[2][3]
 *     value       const T *     float *       char *(*)[3]
 *     whole       const T *     float[4]      char *[2][3]
 *     row         const T *     float         char *[3]       one element of a list
 *     cell        const T *     float         char *          one element of a row
 *     item        const T *     float         char *          `cell`, decayed
 *     target      const T       float         char            what a description would be of
 *
 * Each token here is compiled once for every argument and field, which is most of what a call costs
 * to compile. So the steps are written out in one macro, and each name is pasted once. */
#define PARAMLOG_INSPECT_(n, form, e)                                                              \
    PARAMLOG_INSPECT_AS_(n, form, e, n##value, n##whole, n##element, n##row, n##row_value,         \
                         n##cell, n##item)
#define PARAMLOG_INSPECT_AS_(n, form, e, value, whole, element, row, row_value, cell, item)        \
    /* 1. Only what decays to a pointer can be an array. Anything else may be a bit-field, which   \
     * __typeof__ refuses, so its `whole` is int. */                                               \
    enum { n##points = PARAMLOG_IS_POINTER_(value) };                                              \
    typedef PARAMLOG_TYPE_OF_(PARAMLOG_CHOOSE_(n##points, (e), 0)) whole;                          \
    /* 2. It is an array if it decays and is no function, which would decay to its own address. */ \
    enum {                                                                                         \
        n##array = n##points && PARAMLOG_DECAYS_(whole, value) &&                                  \
                   !PARAMLOG_SAME_(                                                                \
                       whole, __typeof__(*PARAMLOG_CHOOSE_(n##points, PARAMLOG_ANY_(value), "")))  \
    };                                                                                             \
    /* 3. Has it a constant length? One that has none is compatible with any length, even 0. */    \
    typedef PARAMLOG_POINTEE_IF_(n##array, value, "") element;                                     \
    enum {                                                                                         \
        n##sized = n##array && __builtin_constant_p(sizeof(element)) &&                            \
                   !PARAMLOG_SAME_(whole, element[0])                                              \
    };                                                                                             \
    /* 4. Step into the first dimension, if a length or a count says how far it goes. */           \
    form##ROW_(n, value, row);                                                                     \
    /* 5. Step into the second, if there is one, which makes e a table. */                         \
    typedef PARAMLOG_DECAYED_(*(row *)0) row_value;                                                \
    enum { n##table = PARAMLOG_DECAYS_(row, row_value) && sizeof(row) };                           \
    typedef PARAMLOG_POINTEE_IF_(n##table, row_value, (row *)0) cell;                              \
    /* 6. Classify what is left. A third dimension is too deep, and prints as its size. */         \
    typedef PARAMLOG_DECAYED_(*(cell *)0) item;                                                    \
    enum {                                                                                         \
        n##deep = PARAMLOG_DECAYS_(cell, item),                                                    \
        n##class = n##deep ? 0 : PARAMLOG_CLASS_(item)                                             \
    };                                                                                             \
    /* 7. Look through one pointer, so that T and T * find the same description. */                \
    typedef PARAMLOG_POINTEE_IF_(n##class == PARAMLOG_POINTER_CLASS_, item, (item *)0) n##target;  \
    PARAMLOG_IF_HEX_(form, PARAMLOG_SELECT_HEX_, PARAMLOG_SELECT_)(n)
#define PARAMLOG_SELECT_(n) typedef PARAMLOG_SELECTOR_OF_(n##target) n##selector;
#define PARAMLOG_SELECT_HEX_(n)                                                                    \
    _Static_assert(PARAMLOG_IS_INTEGER_CLASS_(n##class), PARAMLOG_NO_HEX_);                        \
    typedef paramlog_s000selector n##selector;

/* Step 4, for each form. */
#define PARAMLOG_FORM_ONE_ROW_(n, value, row)                                                      \
    typedef PARAMLOG_POINTEE_IF_(n##sized, value, (value *)0) row
#define PARAMLOG_FORM_ADDRESS_ROW_(n, value, row)                                                  \
    _Static_assert(n##points, "paramlog: this wrapper takes a pointer or an array");               \
    typedef value row
#define PARAMLOG_FORM_TEXT_ROW_(n, value, row)                                                     \
    PARAMLOG_FORM_LIST_ROW_(n, value, row);                                                        \
    _Static_assert(PARAMLOG_IS_INTEGER_(row) && sizeof(row) <= 4, PARAMLOG_NO_TEXT_)
#define PARAMLOG_FORM_AS_ROW_(n, value, row) typedef n##as row
#define PARAMLOG_FORM_TENSOR_ROW_ PARAMLOG_FORM_ONE_ROW_
#define PARAMLOG_FORM_ONE_IN_HEX_ROW_ PARAMLOG_FORM_ONE_ROW_
#define PARAMLOG_FORM_LIST_IN_HEX_ROW_ PARAMLOG_FORM_LIST_ROW_
#define PARAMLOG_FORM_SHAPE_ROW_ PARAMLOG_FORM_LIST_ROW_
#define PARAMLOG_FORM_LIST_ROW_(n, value, row)                                                     \
    _Static_assert(n##points, "paramlog: this wrapper takes a pointer or an array");               \
    typedef PARAMLOG_POINTEE_IF_(n##points, value, "") n##given;                                   \
    enum { n##typed = !PARAMLOG_SAME_(n##given, void) && __builtin_constant_p(sizeof(n##given)) }; \
    _Static_assert(n##typed,                                                                       \
                   "paramlog: the elements need a type of constant size; cast the pointer");       \
    typedef __typeof__(*PARAMLOG_CHOOSE_(n##typed, (n##given *)0, "")) row

/* The length of an array that is sized, and else 0. A divisor must not be 0 even in a branch that
 * is not taken, hence the terms with a `!` here and below. */
#define PARAMLOG_EXTENT_(n)                                                                        \
    (n##sized ? sizeof(*PARAMLOG_CHOOSE_(n##sized, (n##whole *)0, "")) /                           \
                    (sizeof(n##row) + !sizeof(n##row))                                             \
              : 0)

/* The initialiser of a struct paramlog_ref_. `wrapper` is the form that a wrapper gave; with
 * PARAMLOG_FORM_ONE_, the form follows from the type. */
/* clang-format off */
#define PARAMLOG_REF_(n, wrapper, extent, ...)                                                     \
    PARAMLOG_REF_WITH_(n, wrapper, (extent, PARAMLOG_ROW_LENGTH_(n), ), __VA_ARGS__)
#define PARAMLOG_ROW_LENGTH_(n) (n##table ? sizeof(n##row) / (sizeof(n##cell) + !n##table) : 0)
#define PARAMLOG_REF_WITH_(n, wrapper, extent_and_row, indirect, framed, offset)                   \
    {/* type */   PARAMLOG_REACH_(PARAMLOG_LOOKUP_(n##selector)),                                  \
     /* size */   sizeof(n##cell),                                                                 \
                  PARAMLOG_SPREAD_ extent_and_row                                                  \
     /* kind */   n##deep ? PARAMLOG_KIND_OPAQUE_ : PARAMLOG_KIND_(n##item, n##class),             \
     /* form */   wrapper != PARAMLOG_FORM_ONE_ ? wrapper                                          \
                  : n##sized                    ? PARAMLOG_FORM_ARRAY_                             \
                  : n##array                    ? PARAMLOG_FORM_ADDRESS_ : PARAMLOG_FORM_ONE_,     \
     indirect, framed, offset}

/* The paramlog_kind_ of T. Integers go by class, since no list could name every enum. */
#define PARAMLOG_KIND_(T, class)                                                                   \
    _Generic(PARAMLOG_ANY_(T), _Bool: PARAMLOG_KIND_BOOL_, char: PARAMLOG_KIND_CHAR_,              \
             char *: PARAMLOG_KIND_STRING_, const char *: PARAMLOG_KIND_STRING_,                   \
             PARAMLOG_FLOAT_ARMS_                                                                  \
             default: class == PARAMLOG_POINTER_CLASS_    ? PARAMLOG_KIND_POINTER_                 \
                      : !PARAMLOG_IS_INTEGER_CLASS_(class) ? PARAMLOG_KIND_OPAQUE_                 \
                      : PARAMLOG_IS_SIGNED_(T, class)      ? PARAMLOG_KIND_SIGNED_                 \
                                                           : PARAMLOG_KIND_UNSIGNED_)
/* clang-format on */
/* (T)-1 < 1, with int standing in for a T that is no integer. */
#define PARAMLOG_IS_SIGNED_(T, class)                                                              \
    ((__typeof__(PARAMLOG_CHOOSE_(PARAMLOG_IS_INTEGER_CLASS_(class), PARAMLOG_ANY_(T), 0)))-1 < 1)

#include <paramlog/detail/floats.h>

#endif
