/* Teaches paramlog a type. At file scope, define one of five macros and include this header:
 *
 *     #define PARAMLOG_ENUM enum pool_kind, POOL_MAX, POOL_AVG
 *     #include <paramlog/describe.h>
 *
 *     PARAMLOG_ENUM    T, enumerators...
 *     PARAMLOG_FLAGS   T, enumerators...  an enum of bits, which prints as READ|WRITE|0x100
 *     PARAMLOG_STRUCT  T, fields...       any subset of the fields; `a.b` reaches a nested one
 *     PARAMLOG_VIEW    T, U, fn           logs a T as the result of  U fn(const T *)
 *     PARAMLOG_PRINTER T, fn              logs the text of  int fn(char *, size_t, const T *),
 *                                         which keeps snprintf's contract
 *
 * T is a struct, a union or an enum, or a typedef of one. Descriptions may come in any order, and
 * apply to the calls below them. The first description of a type is the one that counts. There is
 * no include guard: each inclusion takes one description, and undefines its macro.
 *
 * Enums. A value prints as the first enumerator listed that has it, and else as a number.
 * PARAMLOG_NAMED("max", POOL_MAX) gives an enumerator another name. Flags that have no name as a
 * whole print as the enumerators whose bits they have, in the order of the list, and then any other
 * bits in hexadecimal. Each bit is named once, so list a combination before its parts. Zero prints
 * as 0 unless it has a name. With gcc, an enum that is a bit-field prints as a number in C, because
 * gcc gives it an integer type.
 *
 * Structs. Bit-fields and members of anonymous structs and unions need nothing special, but in C a
 * count, a tag or a PARAMLOG_OPTIONAL field cannot be a bit-field. A flexible array member needs
 * PARAMLOG_ARRAY with a count that is a field. It lies outside its struct, so log such a struct by
 * pointer; by value it prints as its size.
 *
 * Views and printers. T may be incomplete. They run on the calling thread, only when the line is
 * wanted, and never get NULL. With pointers=check, they run only if their object can be read. That
 * is tested for all of an object that is held by value or has a view in C++, and else for its first
 * byte.
 *
 * C++ adds these:
 * - A description stands in the global namespace or in that of its type. It applies to the whole
 *   file, the calls above it included, and covers the classes derived from T.
 * - A field, a count or a tag is any expression that can follow `object.` for a const object:
 *   PARAMLOG_SHAPE(dims(), rank()), info()->shape(). Its key has no ().
 * - A type with a comma in its name goes in round brackets: (grid<float, 3>).
 * - With  #define PARAMLOG_TEMPLATE class U, int N  the description covers every (grid<U, N>). The
 *   function of a view or a printer is then a template. Describe a template once, and any single
 *   instance before it.
 * - The function of a view or a printer may be overloaded.
 * - An exception is caught, and the line is still logged. A getter or a view then gives null. A
 *   printer, or a view that returns std::string, gives <failed>.
 *
 * A description has at most 512 fields or enumerators, and a C file at most 998 descriptions, the
 * built-in ones among them. In C, a field whose type has no description yet waits for one, unless
 * it is a common arithmetic type, a string or a pointer to those. A description reaches the last
 * 256 fields that waited. An earlier one stays undescribed, so in a large file describe its type
 * first. */
#include <paramlog.h>

#ifndef PARAMLOG_WHEN
/* A field takes PARAMLOG_ARRAY, _SHAPE, _ADDRESS, _TEXT, _HEX and _NAMED. With "" as the key, the
 * fields of a nested struct take its place.
 *
 * A count is an integer field or a constant. Any constant but a plain number up to 512 goes in
 * round brackets: (MAX_RANK), (4U), (1024). It is at least 1, and at most the array's length. Text
 * with a constant count ends at a NUL. */

/* The field, which may be wrapped, if the integer or enum field `tag` equals the constant `value`.
 * A tagged union needs this. */
#define PARAMLOG_WHEN(tag, value, field) PARAMLOG_GUARDED_(EQUAL, tag, value, field)

/* The field, which may be wrapped, unless it is zero, null or empty text in an array. An array is
 * zero if all its elements are. A struct is zero if its described fields are, with their counts and
 * tags. Any other type is zero if all its bytes are, so this does not suit C++'s standard types. */
#define PARAMLOG_OPTIONAL(field) PARAMLOG_GUARDED_(NONZERO, PARAMLOG_EXPRESSION_(field), 0, field)
#endif

#if defined(PARAMLOG_ENUM) + defined(PARAMLOG_FLAGS) + defined(PARAMLOG_STRUCT) +                  \
        defined(PARAMLOG_VIEW) + defined(PARAMLOG_PRINTER) !=                                      \
    1
#error "paramlog: define one of PARAMLOG_ENUM, _FLAGS, _STRUCT, _VIEW and _PRINTER each time"
#elif PARAMLOG_LOGS_ && defined(__cplusplus)
#include <paramlog/detail/cxx/describe_one.h>
#elif PARAMLOG_LOGS_
#include <paramlog/detail/c/describe_one.h>
#elif defined(PARAMLOG_TEMPLATE)
/* Its function is a template, which is never reported as unused. */
#elif defined(PARAMLOG_VIEW)
PARAMLOG_MENTION_(PARAMLOG_AS_VIEW_, PARAMLOG_VIEW)
#elif defined(PARAMLOG_PRINTER)
PARAMLOG_MENTION_(PARAMLOG_AS_PRINTER_, PARAMLOG_PRINTER)
#endif

#undef PARAMLOG_ENUM
#undef PARAMLOG_FLAGS
#undef PARAMLOG_STRUCT
#undef PARAMLOG_VIEW
#undef PARAMLOG_PRINTER
#undef PARAMLOG_TEMPLATE
/* Defined beside the description of each of our own types: no other type waits for it, and its
 * enumerators print in lower case, without their common prefix. */
#undef PARAMLOG_BUILTIN_
