/* The library whose debug information is read. */
#include "types.h"

struct secret {
    int key;
};

struct secret secret;
struct layer layer;
struct value value;
struct graph graph;
struct _Host host;
struct wire wire;
struct twin tagged;
twin aliased;
extent_pointer window;

rounding net_run(const struct packet *packet, handle owner, struct opaque *state)
{
    const struct local {
        bool busy;
    } local = {packet && owner && state};
    return local.busy ? ROUND_UP : ROUND_DOWN;
}
