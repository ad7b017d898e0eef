/* The two things that are compared, as indices. */
#ifndef PLG_TOOL_DIFF_SIDE_H
#define PLG_TOOL_DIFF_SIDE_H

enum { PLG_GOOD, PLG_BAD, PLG_SIDES };

static inline const char *plg_side_name(int side)
{
    return side == PLG_GOOD ? "good" : "bad";
}

#endif
