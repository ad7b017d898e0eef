/* A plan while it is being made, under the registry lock. fill.c runs three passes: nodes.c turns
 * descriptors into nodes, keys.c names them, and steps.c works out how to capture
 * them. */
#ifndef PLG_DRAFT_H
#define PLG_DRAFT_H

#include "record/layout.h"
#include "record/steps.h"

#include <paramlog/detail/abi.h>

#define PLG_DRAFT_NODES PLG_FULL_OR_SMALL(32768, PARAMLOG_MAX_FIELDS)
#define PLG_DRAFT_ENUMERATORS PLG_FULL_OR_SMALL(32768, PARAMLOG_MAX_ENUMERATORS)
#define PLG_DRAFT_STEPS PLG_FULL_OR_SMALL(32768, PARAMLOG_MAX_FIELDS * 3 / 2)
#define PLG_DRAFT_TYPES PLG_FULL_OR_SMALL(1024, PARAMLOG_MAX_FIELDS / 4)
#define PLG_DRAFT_TEXT PLG_FULL_OR_SMALL(1 << 20, PARAMLOG_MAX_NAME_BYTES)

/* Where a node's value is in its parent. */
struct plg_source {
    const struct paramlog_type_ *type;     /* a description that the node has yet to take in */
    const struct paramlog_field_ *guarded; /* its field, unless it is always there */
    const struct paramlog_ref_ *frame;     /* if it is a framed value of the site, its place */
    uint32_t routine;                      /* if not 0, a first step; see routine_of */
    struct plg_step step;                  /* PLG_END for a node that only groups others */
};

struct plg_draft {
    const struct paramlog_site_ *site;
    struct plg_slice class_name; /* empty unless the site is in a member function */
    bool overflowed;             /* something did not fit, so the draft is void */
    /* False once the plan does something that the descriptions' packers would not. */
    bool suits_packers;
    bool needs_host_code;       /* nearly every call runs some, and so cannot write at the cursor */
    struct plg_source *sources; /* one for each node */
    uint32_t step_count;
    uint32_t type_count;
    struct {
        const struct paramlog_type_ *type;
        uint32_t first, count;
    } types[PLG_DRAFT_TYPES];
    union {
        struct plg_step steps[PLG_DRAFT_STEPS];
        /* Before there are steps: each argument's text, as written and after expansion. */
        struct {
            struct plg_slice written[PARAMLOG_MAX_ARGUMENTS_ + 1];
            struct plg_slice expanded[PARAMLOG_MAX_ARGUMENTS_ + 1];
        };
    };
    /* These are in the order of a finished layout, with gaps. */
    _Alignas(struct plg_enumerator) struct plg_layout layout;
    struct plg_enumerator enumerators[PLG_DRAFT_ENUMERATORS];
    struct plg_node nodes[PLG_DRAFT_NODES];
    char text[PLG_DRAFT_TEXT + PLG_TEXT_SLACK];
};

/* In nodes.c. */

/* Makes a node for each of `count` values, and for all that they reach. */
void plg_draft_nodes(struct plg_draft *draft, const struct paramlog_ref_ *const *refs,
                     uint32_t count);

/* A field's description. If it was waiting for one, that is the first later one that fits. */
const struct paramlog_type_ *plg_field_type(const struct paramlog_site_ *site,
                                            const struct paramlog_field_ *field);

/* In keys.c. */

/* The site's values are the nodes from `first`. */
void plg_name_arguments(struct plg_draft *draft, uint32_t first);

/* The item that comes before the values: the function of a wrapped call. */
struct plg_slice plg_leading_argument(const struct paramlog_site_ *site);

void plg_make_keys_unique(struct plg_draft *draft);

/* Adds text as it is, or as a name: with what a key may not hold replaced. */
struct plg_text plg_draft_text(struct plg_draft *draft, struct plg_slice text);
struct plg_text plg_draft_name(struct plg_draft *draft, struct plg_slice text);

/* In steps.c. */

void plg_draft_steps(struct plg_draft *draft);

#endif
