/* A plan while it is being made, under the registry lock. It takes three passes: nodes.c turns
 * descriptors into nodes, arguments.c and keys.c name them, and steps.c works out how to capture
 * them. */
#ifndef PLG_DRAFT_H
#define PLG_DRAFT_H

#include "capture/capture.h"
#include "record/layout.h"

#include <paramlog/detail/abi.h>

#define PLG_DRAFT_NODES 32768
#define PLG_DRAFT_STEPS 32768
#define PLG_DRAFT_TYPES 1024
#define PLG_DRAFT_TEXT (1 << 20)

/* Where a node's value is in its parent. */
struct plg_source {
    const struct paramlog_type_ *type; /* a description that the node has yet to take in */
    struct plg_step step;              /* PLG_END for a node that only groups others */
    struct plg_step guard;             /* PLG_END if it is always there */
    const struct paramlog_ref_ *frame; /* if it is a framed value of the site, its place */
    uint32_t routine;                  /* if not 0, the steps that capture this node alone */
};

struct plg_draft {
    const struct paramlog_site_ *site;
    bool overflowed; /* something did not fit, so the draft is void */
    struct plg_layout layout;
    uint32_t step_count;
    uint32_t type_count;
    struct {
        const struct paramlog_type_ *type;
        uint32_t first, count;
    } types[PLG_DRAFT_TYPES];
    struct plg_enumerator enumerators[PLG_DRAFT_NODES];
    struct plg_node nodes[PLG_DRAFT_NODES];
    struct plg_source sources[PLG_DRAFT_NODES];
    struct plg_step steps[PLG_DRAFT_STEPS];
    char text[PLG_DRAFT_TEXT];
};

/* Makes a node for each of `count` values, and for all that they reach. */
void plg_draft_nodes(struct plg_draft *draft, const struct paramlog_ref_ *const *refs,
                     uint32_t count);

/* Names the arguments after their text. The site's values are the nodes from `first`. */
void plg_name_arguments(struct plg_draft *draft, uint32_t first);
void plg_make_keys_unique(struct plg_draft *draft);

void plg_draft_steps(struct plg_draft *draft);

/* Adds text as it is, or as a name: with what a key may not hold replaced. */
struct plg_text plg_draft_text(struct plg_draft *draft, struct plg_slice text);
struct plg_text plg_draft_name(struct plg_draft *draft, struct plg_slice text);

/* The item that comes before the values: the function of a wrapped call. */
struct plg_slice plg_leading_argument(const struct paramlog_site_ *site);

#endif
