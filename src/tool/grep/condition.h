/* A test of a record's fields, such as conv_info.stride_x>1. */
#ifndef PLG_TOOL_GREP_CONDITION_H
#define PLG_TOOL_GREP_CONDITION_H

#include "text/slice.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdbool.h>

/* How a field's value can stand to a condition's. */
enum { PLG_LESS = 1, PLG_SAME = 2, PLG_GREATER = 4, PLG_UNORDERED = 8 };

struct plg_condition {
    struct plg_slice key, value; /* patterns */
    unsigned accepted;           /* a set of the above */
    bool exact;                  /* the value was in quotes: text, with no wildcard */
    enum plg_value_type type;    /* of the value, if a log had it */
    bool numeric;
    double number;
    bool key_seen;
};

/* Returns NULL, or what is wrong. The condition points into `text`. */
const char *plg_parse_condition(struct plg_condition *c, struct plg_slice text);
/* Whether any field with a matching key passes. */
bool plg_satisfies(struct plg_condition *c, const struct plg_log_record *record);

#endif
