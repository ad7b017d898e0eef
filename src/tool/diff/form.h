/* A line's form: what is left without its time, ids, duration, place and addresses. Two calls that
 * did the same have the same form. */
#ifndef PLG_FORM_H
#define PLG_FORM_H

#include "tool/diff/options.h"
#include "tool/log/parse.h"

enum plg_role {
    PLG_ROLE_IDENTITY = 1, /* func, event, call */
    PLG_ROLE_OWN,          /* the line's other keys */
    PLG_ROLE_ARGUMENT,
    /* The rest tell of a tensor's values. */
    PLG_ROLE_EXTREME, /* min, max */
    PLG_ROLE_MOMENT,  /* mean, std */
    PLG_ROLE_ZEROS,
    PLG_ROLE_NOT_FINITE, /* nan, inf, first_nan */
    PLG_ROLE_HASH,
    PLG_ROLE_FILE,
    PLG_ROLE_HASHED_FILE /* holds the very bytes that were hashed */
};

struct plg_form_field {
    enum plg_role role;
    const char *key, *value;
};

/* For each field, a byte with its role, then its key and its value, each with a NUL. Reuses the
 * memory of `form`. */
void plg_make_form(struct plg_buffer *form, const struct plg_entry *entry,
                   const struct plg_ignored *ignored);

/* Reads the field at `*at`, which starts as 0, and moves on. False at the end. */
bool plg_next_field(const struct plg_buffer *form, size_t *at, struct plg_form_field *field);

/* The wrapped function if there is one, or else the function that logged. */
struct plg_slice plg_function_of(const struct plg_entry *entry);
/* The value under one of the line's own keys, or an empty slice. */
struct plg_slice plg_own_value(const struct plg_entry *entry, const char *key);
/* Lines that the library says that it dropped before this one. */
uint64_t plg_dropped_before(const struct plg_entry *entry);

#endif
