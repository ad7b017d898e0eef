#include "tensor/blocking.h"

#include "text/slice.h"

#define BLOCK_SIZE_MAX 65536

/* `tag` says which of oneDNN's logical dimensions each entry of the shape is. */
static const struct plain_layout {
    const char *tag;
    const char *axes;
} plain_layouts[] = {
    [PARAMLOG_NCHW] = {"abcd", "bfyx"},    [PARAMLOG_NHWC] = {"acdb", "byxf"},
    [PARAMLOG_NCDHW] = {"abcde", "bfyyx"}, [PARAMLOG_NDHWC] = {"acdeb", "byyxf"},
    [PARAMLOG_CHWN] = {"bcda", "fyxb"},    [PARAMLOG_TNC] = {"abc", "xbf"},
    [PARAMLOG_OIHW] = {"abcd", "bfyx"},    [PARAMLOG_GOIHW] = {"abcde", "bbfyx"},
    [PARAMLOG_BFYX] = {"abcd", "bfyx"},    [PARAMLOG_BYXF] = {"acdb", "byxf"},
    [PARAMLOG_YXFB] = {"cdba", "yxfb"},    [PARAMLOG_FYXB] = {"bcda", "fyxb"},
    [PARAMLOG_NC] = {"ab", "bf"},          [PARAMLOG_OHWI] = {"acdb", "byxf"},
    [PARAMLOG_HWIO] = {"cdba", "yxfb"},
};

/* Names whose letters do not spell their layout, each with one that does. */
static const char *const irregular_names[][2] = {
    /* oneDNN's, as dnnl_types.h defines them. */
    {"OhwI24o", "Ohwi24o"},
    {"OhwI32o", "Ohwi32o"},
    {"gOhwI24o", "gOhwi24o"},
    {"gOhwI32o", "gOhwi32o"},
    {"gIOhw2i8o16i2o", "gOIhw2i8o16i2o"},
    {"gIOdhw2i8o16i2o", "gOIdhw2i8o16i2o"},
    /* clDNN's. */
    {"bfyx", "nchw"},
    {"byxf", "nhwc"},
    {"yxfb", "hwcn"},
    {"fyxb", "chwn"},
    {"byxf_af32", "nhwC32c"},
    {"b_fs_yx_fsv4", "nChw4c"},
    {"b_fs_yx_fsv16", "nChw16c"},
    {"b_fs_yx_fsv32", "nChw32c"},
    {"os_iyx_osv16", "Oihw16o"},
    {"os_iyx_osv32", "Oihw32o"},
    {"os_iyx_osv64", "Oihw64o"},
    {"bs_xs_xsv8_bsv8", "NC8c8n"},
    {"bs_xs_xsv8_bsv16", "NC8c16n"},
    {"bs_x_bsv16", "Nc16n"},
    {"bf8_xy16", "nCW8c16w"},
};

/* The letters of oneDNN's names, each set in logical order. */
static const char *const tag_alphabets[] = {"tncdhw", "goidhw", "ldnc", "ldigo", "x"};

/* NULL if the layout is unknown, or is for another rank. */
static const struct plain_layout *plain_layout_of(const paramlog_tensor_info *info)
{
    const size_t row = (size_t)info->layout;
    return row < sizeof plain_layouts / sizeof *plain_layouts && plain_layouts[row].tag &&
                   strlen(plain_layouts[row].tag) == (size_t)info->rank
               ? plain_layouts + row
               : NULL;
}

const char *plg_axes_of(const paramlog_tensor_info *info)
{
    static const char by_position[] = "bbbbbfyx";
    const struct plain_layout *layout = plain_layout_of(info);
    return layout ? layout->axes : by_position + PARAMLOG_MAX_RANK - info->rank;
}

/* Whether the tag starts with `rank` different letters of the alphabet, and no more. `letters` gets
 * them in the alphabet's order. */
static bool find_tag_letters(char *letters, const char *tag, int rank, const char *alphabet)
{
    int length = 0, found = 0;
    while (length <= rank && tag[length] && !plg_is_digit(tag[length])) {
        length++;
    }
    for (; *alphabet && length == rank; alphabet++) {
        for (int i = 0; i < length; i++) {
            if (plg_lower(tag[i]) == *alphabet) {
                letters[found++] = *alphabet;
                break;
            }
        }
    }
    return length == rank && found == rank;
}

/* Gives the letter that stands for each entry of the shape. */
static bool name_dimensions(char *letters, const char *tag, int rank,
                            const struct plain_layout *layout)
{
    char generic[] = "abcdefgh", logical[PARAMLOG_MAX_RANK];
    generic[rank] = '\0';
    if (find_tag_letters(letters, tag, rank, generic)) {
        return true;
    }
    for (size_t i = 0; i < sizeof tag_alphabets / sizeof *tag_alphabets; i++) {
        if (find_tag_letters(logical, tag, rank, tag_alphabets[i])) {
            for (int d = 0; d < rank; d++) {
                letters[d] = logical[layout ? layout->tag[d] - 'a' : d];
            }
            return true;
        }
    }
    return false;
}

/* Exactly the dimensions with capital letters have blocks. */
static bool parse_blocks(struct plg_blocking *b, const char *tag, int rank, const char *letters)
{
    unsigned capitals = 0, blocked = 0;
    for (int i = 0; i < rank; i++, tag++) {
        b->order[i] = (int)(strchr(letters, plg_lower(*tag)) - letters);
        capitals |= (unsigned)(plg_lower(*tag) != *tag) << b->order[i];
    }
    for (; *tag; tag++) {
        int64_t size = 0;
        for (; plg_is_digit(*tag) && size <= BLOCK_SIZE_MAX; tag++) {
            size = size * 10 + (*tag - '0');
        }
        const char *letter = *tag ? strchr(letters, *tag) : NULL;
        if (!letter || size == 0 || size > BLOCK_SIZE_MAX || b->block_count == PLG_BLOCKS_MAX) {
            return false;
        }
        b->blocks[b->block_count].dimension = (int)(letter - letters);
        b->blocks[b->block_count++].size = size;
        blocked |= 1U << (letter - letters);
    }
    return capitals == blocked;
}

const char *plg_parse_blocking(struct plg_blocking *b, const paramlog_tensor_info *info)
{
    *b = (struct plg_blocking){.order = {0, 1, 2, 3, 4, 5, 6, 7}};
    const char *tag = info->blocking;
    if (!tag || !*tag) {
        return NULL;
    }
    const struct plain_layout *layout = plain_layout_of(info);
    if (info->rank == 4 && plg_is_text(tag, "bf8_xy16")) {
        if (info->strides || info->padding || (layout && !plg_is_text(layout->tag, "abcd"))) {
            return "bf8_xy16 takes a shape in the order bfyx, without strides or padding";
        }
        b->joins_last_two = true;
    }
    for (size_t i = 0; i < sizeof irregular_names / sizeof *irregular_names; i++) {
        tag = plg_is_text(tag, irregular_names[i][0]) ? irregular_names[i][1] : tag;
    }
    const int rank = info->rank - b->joins_last_two;
    char letters[PARAMLOG_MAX_RANK + 1] = "";
    return name_dimensions(letters, tag, rank, layout) && parse_blocks(b, tag, rank, letters)
               ? NULL
               : "the blocking is not a known tag or name for this rank";
}
