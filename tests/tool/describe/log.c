/* Logs through the header that -include gives. Pointers that must not be followed are wild. */
#include "types.h"

#include <stdlib.h>

#define WILD ((void *)16)

static void log_values(void)
{
    const struct layer layer = {.kernel = {3, 5},
                                .round = ROUND_UP,
                                .origin = {1, 2},
                                .corners = {{3, 4}, {5, 6}},
                                .mode = EXACT,
                                .fused = 1,
                                .shift = -7,
                                .relu = true,
                                .inner = {0.5F},
                                .tag = {'c', 'o', 'n', 'v'},
                                .matrix = {{1, 2}, {3, 4}}};
    const struct wire wire = {7, 70000, 1.5};
    const struct _Host host = {.file = WILD, .when = {8, 9}, ._Flags = 4};
    const struct twin tagged = {1};
    const twin aliased = {2};
    PARAMLOG(layer);
    PARAMLOG(wire, tagged, aliased);
    PARAMLOG(host);
}

static void log_pointers(void)
{
    static const int dims[] = {2, 3};
    const struct value value = {.kind = 1, .bits = 16};
    const struct label label = {"first"};
    const node tail = {.name = "tail", .graph = WILD};
    node head = {"head", NULL, WILD, {WILD, NULL}, dims, 2};
    node last = tail;
    struct packet *packet = malloc(sizeof *packet + sizeof(short));
    if (!packet) {
        abort();
    }
    head.next = &last;
    packet->length = 1;
    packet->data[0] = 9;
    PARAMLOG(value, label);
    PARAMLOG(head);
    PARAMLOG(packet);
    free(packet);
}

int main(void)
{
    log_values();
    log_pointers();
    return 0;
}
