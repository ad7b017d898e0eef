/* The contract between the inline code and the library. Like every name that ends in an underscore,
 * it is private. A program must be built with the headers of the library that it runs with. So a
 * release that changes this file raises the soname, and renames the two names that end in its
 * number: one here, and one in cxx/values.h. So does one that changes the text of a wrapper.
 *
 * A *description* is what a user writes before including <paramlog/describe.h>. Its *descriptor* is
 * the constant struct paramlog_type_ that it becomes, and a *selector* is the type by which a value
 * finds that. A *ref* is a struct paramlog_ref_, and a *key* is a name in the line. */
#ifndef PARAMLOG_DETAIL_ABI_H
#define PARAMLOG_DETAIL_ABI_H

#include <paramlog/detail/printf_like.h>
#include <stddef.h>
#include <stdint.h>

/* Every file that logs calls this function. The release in its name keeps an object file that was
 * compiled with other headers from linking, also where no soname is checked: in a static build. */
#define paramlog_close_unit_ paramlog_close_unit_0_3_

#define PARAMLOG_MAX_ARGUMENTS_ 64

/* What sort of C type one item has. */
enum paramlog_kind_ {
    PARAMLOG_KIND_OPAQUE_, /* an aggregate, or a type that we cannot read */
    PARAMLOG_KIND_SIGNED_,
    PARAMLOG_KIND_UNSIGNED_,
    PARAMLOG_KIND_BOOL_,
    PARAMLOG_KIND_CHAR_, /* several are text: UTF-8, -16 or -32, by their size */
    PARAMLOG_KIND_POINTER_,
    PARAMLOG_KIND_STRING_,
    PARAMLOG_KIND_F16_,
    PARAMLOG_KIND_BF16_,
    PARAMLOG_KIND_F32_,
    PARAMLOG_KIND_F64_,
    PARAMLOG_KIND_F80_,
    PARAMLOG_KIND_F128_,
    PARAMLOG_KIND_STRING16_, /* a pointer to UTF-16 */
    PARAMLOG_KIND_STRING32_,
    PARAMLOG_KIND_COMPLEX_ = 0x40 /* added to the kind of the two parts */
};

/* The kind of a pointer to characters of this size. */
#define PARAMLOG_STRING_OF_(size)                                                                  \
    ((size) == 1   ? PARAMLOG_KIND_STRING_                                                         \
     : (size) == 2 ? PARAMLOG_KIND_STRING16_                                                       \
                   : PARAMLOG_KIND_STRING32_)

/* How many items a value has. A new form needs a macro for each suffix that is pasted to forms:
 * search for PARAMLOG_FORM_SHAPE_. Packers give up on a form that they do not know. */
enum paramlog_form_ {
    PARAMLOG_FORM_ONE_,
    PARAMLOG_FORM_ADDRESS_, /* one pointer, never followed */
    PARAMLOG_FORM_ARRAY_,   /* `extent` of them */
    PARAMLOG_FORM_LIST_,    /* a count known at run time, at most `extent` unless that is 0 */
    PARAMLOG_FORM_SHAPE_,   /* a list that prints as 1x2x3 */
    PARAMLOG_FORM_MAYBE_,   /* a pointer to one, or NULL */
    PARAMLOG_FORM_TEXT_,    /* characters up to a NUL, at most `extent` unless that is 0 */
    /* What PARAMLOG_AS_, _HEX and _TENSOR make. Only the preprocessor tells them from plain ones.
     */
    PARAMLOG_FORM_AS_ = PARAMLOG_FORM_ONE_,
    PARAMLOG_FORM_ONE_IN_HEX_ = PARAMLOG_FORM_ONE_,
    PARAMLOG_FORM_LIST_IN_HEX_ = PARAMLOG_FORM_LIST_,
    PARAMLOG_FORM_TENSOR_ = PARAMLOG_FORM_ONE_
};

/* The type of an argument or a field: what it is made of, and a reference to its description. */
struct paramlog_ref_ {
    const struct paramlog_type_ *type; /* describes the item or its pointee; may be NULL */
    uint32_t size;                     /* of one item */
    uint32_t extent;
    uint32_t row; /* if not 0, each element is an array of this many items */
    unsigned kind : 7;
    unsigned form : 3;
    unsigned indirect : 1; /* the value holds a pointer to its elements, not the elements */
    unsigned framed : 1;   /* all the values of the call are in one struct, this one at `offset` */
    unsigned offset : 20;
};

/* The value of a list or shape argument. */
struct paramlog_items_ {
    const volatile void *data;
    int64_t count;
};

/* When a field is logged. The tag of PARAMLOG_OPTIONAL is the field itself. */
enum paramlog_guard_ {
    PARAMLOG_GUARD_ALWAYS_,
    PARAMLOG_GUARD_NONZERO_,      /* if its tag is not zero */
    PARAMLOG_GUARD_EQUAL_,        /* if its tag, an integer, is `tag_value` */
    PARAMLOG_GUARD_NULL_POINTER_, /* if its tag, a pointer, is null */
    PARAMLOG_GUARD_AT_EXIT_       /* not a field, but an argument in PARAMLOG_OUT */
};

/* Stands for the offset of an integer field. It may be a bit-field, which offsetof rejects, so the
 * library finds it with paramlog_type_.is_set. */
#define PARAMLOG_FIND_OFFSET_ UINT32_MAX

struct paramlog_field_ {
    const char *name;
    struct paramlog_ref_ ref;
    uint32_t offset;
    uint32_t waiting; /* if not 0, this is the nth field of the file that had no description yet */
    uint32_t count_offset;
    uint8_t count_size; /* 0 if no field holds a count; a list then has `extent` items */
    uint8_t count_signed;
    uint8_t guard;
    uint32_t tag_offset;
    uint32_t tag_size;
    int64_t tag_value;
};

struct paramlog_enumerator_ {
    const char *name;
    int64_t value;
};

enum paramlog_type_flag_ {
    PARAMLOG_SHORT_NAMES_ = 1,  /* enumerators print in lower case, without their common prefix */
    PARAMLOG_NOT_FOLLOWED_ = 2, /* a pointer to the type prints as an address */
    PARAMLOG_OF_BITS_ = 4,      /* a value of the enum may combine enumerators */
    /* PARAMLOG_HEX gives its integers a description with this flag. It is that of an enum with no
     * names, so they are captured as any enum is. */
    PARAMLOG_IN_HEX_ = 8,
    PARAMLOG_CHOICE_ = 16 /* at most one field is there, and it stands for the whole */
};
/* Those of the structs, views and printers that are described next. <paramlog/cuda.h> sets it. */
#define PARAMLOG_TYPE_FLAGS_ 0

/* Writes a struct's fields, or a list's items, at `out` and returns their end, or NULL; see
 * inline/pack.h. */
typedef unsigned char *paramlog_packer_(unsigned char *out, unsigned char *limit,
                                        const void *object, unsigned depth);

/* A view that lends calls `borrow` once, and its result exists only until that returns. */
typedef void paramlog_borrow_(void *context, const void *result);
typedef void paramlog_lend_(const void *object, paramlog_borrow_ *borrow, void *context);

/* A description. It is a printer if it has `print`, a view if it has `view` or `lend` (whose result
 * is the one field), an enum if it has `enumerators`, and otherwise a struct. */
struct paramlog_type_ {
    uint32_t count;       /* of its fields or enumerators */
    uint32_t size;        /* of a struct, or of the result of `view` */
    uint32_t viewed_size; /* of the object that a view reads; 0 if that may be incomplete */
    int flags;
    const struct paramlog_field_ *fields;
    const struct paramlog_enumerator_ *enumerators;
    int (*is_set)(const void *object, uint32_t fields_from_end); /* in C; see c/descriptor.h */
    void (*find_offsets)(void); /* in C++, fills in those of `fields`; see cxx/fields.h */
    paramlog_packer_ *pack;     /* in optimised code, for a struct or a standard list */
    void (*view)(const void *object, void *result);
    paramlog_lend_ *lend;
    int (*print)(char *buffer, size_t size, const void *object);
};

/* Ties a description to the fields that were waiting for it; see c/waiting.h. */
struct paramlog_link_ {
    const struct paramlog_link_ *previous;
    const struct paramlog_type_ *type;
    const unsigned char *matches; /* matches[i] is for the field whose number is `waiting` - i */
    uint32_t match_count;
    uint32_t waiting;
};

/* One per translation unit. Through it the library forgets the sites of a module that unloads. */
struct paramlog_unit_ {
    uint32_t in_cxx; /* its sites have the members for C++ */
    uint32_t closed;
    struct paramlog_site_ *sites;
    struct paramlog_unit_ *next;
};

/* What a site is for. */
enum paramlog_role_ {
    PARAMLOG_ROLE_LINE_,
    PARAMLOG_ROLE_MESSAGE_, /* the first value is msg */
    PARAMLOG_ROLE_IF_NEW_,
    PARAMLOG_ROLE_ENTER_,
    PARAMLOG_ROLE_EXIT_, /* its values are the result, if there is one, and the outputs */
    PARAMLOG_ROLE_TO_STRING_,
    PARAMLOG_ROLE_VALUES_ /* a line of <paramlog/values.h> */
};

/* One per call of a macro in the source. */
struct paramlog_site_ {
    struct paramlog_unit_ *unit;
    uint8_t threshold; /* the lowest level wanted; 0 until the library has seen the site */
    uint8_t role;
    uint8_t skipped; /* leading items of `written` that are no values; a call's is its function */
    uint8_t count;
    uint32_t line;
    void *plan;
    struct paramlog_site_ *next;
    const struct paramlog_link_ *links;
    const char *function;
    const char *file;
    const char *logger;
    const char *written;  /* the arguments before macro expansion */
    const char *expanded; /* the values after it */
#ifdef __cplusplus
    /* The texts that src/record/class_name.c finds the class in. A site in C has no class, and is
     * smaller without them. */
    const char *signature;
    const char *neighbour;
#endif
};

/* What a PARAMLOG_EVERY_MS remembers. */
struct paramlog_period_ {
    uint64_t start __attribute__((__aligned__(8))); /* 0 until the first line */
};

/* Gives a function of CUDA's driver, or NULL. It may remember that in `found`, which is the same
 * for each call with this name. With no name, it gives the file's kernel (cuda_kernel.h), or NULL.
 * A file has one once it includes <paramlog/cuda.h>. */
typedef void *paramlog_cuda_finder_(const char *name, void **found);
#define PARAMLOG_CUDA_FINDER_ ((paramlog_cuda_finder_ *)0)

/* Writes an exit's line, with statistics for the tensors among its last `outputs` values. It is
 * reached by pointer, so that a program with no such output links no code for tensors. A file has
 * one once it includes <paramlog/tensor.h>. */
typedef void paramlog_tensor_writer_(struct paramlog_site_ *site, paramlog_cuda_finder_ *find,
                                     unsigned outputs, struct paramlog_ref_ *refs,
                                     const void **values);
#define PARAMLOG_TENSOR_WRITER_ ((paramlog_tensor_writer_ *)0)

/* What a scope keeps of a PARAMLOG_OUT until its exit. */
struct paramlog_output_ {
    const struct paramlog_ref_ *ref;
    struct paramlog_items_ value; /* the address, and a list's count */
    const volatile void *count;   /* if `count_size` is not 0, the count is the integer here */
    uint8_t count_size;
    uint8_t count_signed;
    paramlog_tensor_writer_ *writer; /* NULL if it cannot be a tensor */
    paramlog_cuda_finder_ *find;
};

struct paramlog_scope_ {
    struct paramlog_site_ *exit; /* NULL if the entry was not logged */
    uint64_t id;
    uint64_t start;      /* by the steady clock */
    uint64_t start_tick; /* by the processor's counter, or 0 */
    uint64_t paused;     /* nanoseconds that its duration leaves out */
    uint32_t depth;
    uint32_t output_count;
    struct paramlog_output_ *outputs;
};

/* Tells one call of a function from another on the same stack: where its frame starts, and where it
 * returns to. A function that is inlined has those of its caller. */
#define PARAMLOG_THIS_CALL_ __builtin_dwarf_cfa(), __builtin_return_address(0)
#define paramlog_enter_(...) paramlog_open_scope_(PARAMLOG_THIS_CALL_, __VA_ARGS__)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* `values[i]` points to a value of the type `refs[i]`; if they are framed, there is only
 * `values[0]`, which points to the frame. None of these changes errno. */
int paramlog_wanted_(struct paramlog_site_ *site, int level);
void paramlog_write_(struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                     const void *const *values);
void paramlog_printf_(struct paramlog_site_ *site, int level, const char *format, ...)
    PARAMLOG_PRINTF_LIKE_(3, 4);
/* The first two are PARAMLOG_THIS_CALL_ in the function whose variable `scope` is. */
void paramlog_open_scope_(void *frame, void *return_address, struct paramlog_scope_ *scope,
                          struct paramlog_site_ *site, struct paramlog_site_ *exit_site,
                          const struct paramlog_ref_ *refs, const void *const *values);
void paramlog_exit_(const struct paramlog_scope_ *scope, const struct paramlog_ref_ *refs,
                    const void *const *values);
int paramlog_format_(struct paramlog_site_ *site, char *buffer, size_t size,
                     const struct paramlog_ref_ *refs, const void *const *values);
int paramlog_is_due_(struct paramlog_period_ *period, int64_t ms);
void paramlog_close_unit_(struct paramlog_unit_ *unit);
/* For a shim, on Unix: only their owner may read the files that the library creates from now on. */
void paramlog_keep_files_private_(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
