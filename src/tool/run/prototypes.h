/* Reads the headers, and finds the functions to wrap. */
#ifndef PLG_TOOL_RUN_PROTOTYPES_H
#define PLG_TOOL_RUN_PROTOTYPES_H

#include "tool/base/memory.h"
#include "tool/run/request.h"

#include <stdbool.h>
#include <stdint.h>

/* A parameter or a result. */
struct plg_passed {
    const char *name;
    const char *type; /* as C text that can stand before a name */
    bool as_address;  /* a pointer that is not followed */
    bool is_left_out; /* a va_list, whose type differs from one processor to the next */
    bool may_need_description;
};

struct plg_prototype {
    const char *name;
    const char *symbol;
    const char *obstacle;      /* why it cannot be wrapped, or NULL */
    struct plg_passed *result; /* NULL for void */
    struct PLG_LIST(struct plg_passed *) parameters;
    int words, reals; /* spare arguments; see PARAMLOG_SPARES_ */
    unsigned unnamed; /* how many of them the header gives no name */
};

struct plg_prototypes PLG_LIST(struct plg_prototype *);

struct plg_interface {
    const char *preamble;             /* C text that defines the macros and includes the headers */
    struct plg_prototypes prototypes; /* those that match, in the headers' order */
    uint64_t fingerprint;             /* of every file that was read */
};

/* Exits with a message if the headers do not parse, or a pattern matches nothing. */
struct plg_interface plg_read_interface(const struct plg_run_request *request);

#endif
