/* A site's records mostly have the same structure from call to call: the same list lengths, and the
 * same parts null or absent. So a walk notes the text that it writes between values, and the tags
 * that it meets. A later record with those tags is written from that template, with no walk. */
#ifndef PLG_TEMPLATE_H
#define PLG_TEMPLATE_H

#include "render/walk_state.h"

#define PLG_TEMPLATE_SLOTS 1024
#define PLG_TEMPLATE_PIECES 8192
#define PLG_TEMPLATE_TEXT (192 << 10)

/* Tags to expect, then text to copy, then a value to write. */
struct plg_template_piece {
    uint64_t tags;
    uint64_t tag_mask;
    const struct plg_node *node;
    uint32_t text;
    uint16_t text_length;
    uint8_t tag_count;
    uint8_t action;
};

struct plg_template_slot {
    const struct plg_layout *layout;
    uint32_t variant; /* the style, and the record's size, which tells most structures apart */
    uint32_t first;
};

/* All zero is empty. It empties itself when it is full. */
struct plg_templates {
    uint32_t piece_count;
    uint32_t text_size;
    /* While a walk is noted: where its last value ended, in the record and in the line. */
    const unsigned char *in;
    const char *out;
    struct plg_template_slot noted;
    struct plg_template_slot slots[PLG_TEMPLATE_SLOTS];
    struct plg_template_piece pieces[PLG_TEMPLATE_PIECES];
    char text[PLG_TEMPLATE_TEXT + PLG_TEXT_SLACK];
};

void plg_forget_templates(struct plg_templates *templates);

/* Takes a walk that has just started. Returns the end of the text if a template fits. If not, it
 * returns NULL, and the walk is noted until plg_end_template. It reads up to 32 bytes past a record
 * that is shorter than 8 KiB. */
char *plg_put_from_template(struct plg_templates *templates, struct plg_walk *walk, char *out,
                            const struct plg_layout *layout);

/* Writes a scalar for a walk that is being noted. */
char *plg_put_noted_scalar(struct plg_walk *walk, char *out, const struct plg_node *node);
void plg_end_template(struct plg_walk *walk, const char *out);

#endif
