/* The two things that a line is made from: a record, which holds a call's values, and its site's
 * layout, which says what they are. Both are plain little-endian data, without pointers. */
#ifndef PLG_LAYOUT_H
#define PLG_LAYOUT_H

#include "os/sizes.h"
#include "text/slice.h"

#include <paramlog/detail/inline/encode.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "paramlog needs a little-endian processor"
#endif

/* Bytes, with the header. A mark makes it 32 KiB. */
#define PLG_RECORD_MAX PLG_FULL_OR_SMALL(32736, PARAMLOG_MAX_VALUE_BYTES)
#define PLG_TEXT_MAX PARAMLOG_TEXT_LIMIT_
#define PLG_ITEMS_MAX PARAMLOG_ITEM_LIMIT_
#define PLG_POINTERS_MAX PARAMLOG_DEPTH_LIMIT_
#define PLG_NESTING_MAX 64
#define PLG_NAME_MAX 224

/* The values follow, packed, in the order in which a walk of the layout meets them. A record that
 * ran out of room just ends early. record/stamp.h works out its time and its thread. */
struct plg_record {
    uint64_t header; /* from the lowest bit: size (15 bits), level (3), 0 (22), plan (22), flags */
    uint64_t time;   /* nanoseconds since 1970, unless it is in ticks */
};

#define PLG_LEVEL_SHIFT PARAMLOG_LEVEL_SHIFT_
#define PLG_MARKED ((uint64_t)1 << 62) /* a mark follows the values, at the next multiple of 8 */
#define PLG_IN_TICKS ((uint64_t)1 << 63)

/* It holds for its own record and for those after it: whose they are, and what their ticks mean. */
struct plg_mark {
    uint64_t thread;
    uint64_t first_tick;
    uint64_t first_ns; /* the time at that tick */
    uint64_t rate;     /* nanoseconds per 2^32 ticks */
};

#define PLG_STRIDE_MAX (PLG_RECORD_MAX + (unsigned)sizeof(struct plg_mark))

static inline uint64_t plg_record_header(size_t size, int level, uint32_t plan)
{
    return size | (uint64_t)level << PLG_LEVEL_SHIFT | (uint64_t)plan << 40;
}

static inline uint32_t plg_record_size(const struct plg_record *record)
{
    return record->header & 0x7fff;
}

static inline int plg_record_level(const struct plg_record *record)
{
    return (int)(record->header >> PLG_LEVEL_SHIFT & 7);
}

/* Version 1 of the recorder's file has no marks, and the thread's id in the bits that are now 0. */
static inline uint32_t plg_record_old_tid(const struct plg_record *record)
{
    return record->header >> 18 & 0x3fffff;
}

static inline uint32_t plg_record_plan(const struct plg_record *record)
{
    return record->header >> 40 & 0x3fffff;
}

/* The distance to the next record. */
static inline uint32_t plg_record_stride(const struct plg_record *record)
{
    return ((plg_record_size(record) + 7) & ~7U) +
           (record->header & PLG_MARKED ? (uint32_t)sizeof(struct plg_mark) : 0);
}

/* How a node's value is stored in the record. */
enum plg_node_encoding {
    /* `size` bytes */
    PLG_SIGNED,
    PLG_UNSIGNED,
    PLG_BOOL,
    PLG_ADDRESS,
    PLG_F16,
    PLG_BF16,
    PLG_F32,
    PLG_F64,
    PLG_F80,
    PLG_F128,
    PLG_SIGNED_ENUM, /* `count` enumerators from `first` name its values */
    PLG_UNSIGNED_ENUM,
    PLG_COMPLEX, /* two of the node `first` */

    PLG_OPAQUE,  /* nothing; the value had `count` bytes */
    PLG_TEXT,    /* a 16-bit length, which may have PLG_TEXT_CUT or be a mark below; the bytes */
    PLG_STRUCT,  /* `count` nodes from `first` */
    PLG_ALIAS,   /* the node `first` */
    PLG_POINTER, /* a tag; if that is 1, the node `first` */
    PLG_LIST,    /* a tag; that many of the node `first` */
    PLG_SHAPE,   /* the same */
    PLG_ENCODINGS
};

/* <paramlog/detail/inline/encode.h> explains these, and writes them. */
enum {
    PLG_TEXT_CUT = PARAMLOG_CUT_TEXT_,
    PLG_TEXT_UNREADABLE = PARAMLOG_UNREADABLE_TEXT_,
    PLG_TEXT_NULL = PARAMLOG_NULL_TEXT_,
    PLG_TAG_UNREADABLE = PARAMLOG_UNREADABLE_TAG_,
    PLG_TAG_UNFOLLOWED = PARAMLOG_UNFOLLOWED_TAG_,
    PLG_TAG_PART = PARAMLOG_PART_TAG_,
    PLG_TAG_NULL = PARAMLOG_NULL_TAG_
};

enum {
    PLG_OPTIONAL = 1, /* a byte comes first, and is 0 if the value is absent */
    PLG_FLAT = 2,     /* if it holds a struct, the fields go without this name */
    PLG_CHOICE = 4,   /* a struct of which at most one field is there, and takes this name */
    PLG_IN_HEX = 8,   /* an unsigned integer is written as 0x1f, and a list of bytes as 00ff1f */
    PLG_OF_BITS = 16  /* an enum whose value may combine enumerators */
};

struct plg_text {
    uint32_t at; /* from the start of the layout's text */
    uint32_t length;
};

struct plg_node {
    uint8_t encoding;
    uint8_t flags;
    uint16_t size;
    uint32_t first;
    uint32_t count;
    struct plg_text name; /* needs no escapes in any format */
};

struct plg_enumerator {
    int64_t value;
    struct plg_text name;
};

/* Names are copied in blocks, so this many bytes after the text can be read. */
#define PLG_TEXT_SLACK 32

/* The enumerators, the nodes and the text follow. The first nodes are the line's own values, such
 * as msg, and the next are its arguments. */
struct plg_layout {
    uint32_t size; /* of the whole */
    uint32_t enumerator_count;
    uint32_t node_count;
    uint32_t text_size;
    uint32_t own_count;
    uint32_t argument_count;
    struct plg_text logfmt_head; /* the constant fields, from func to call */
    struct plg_text json_head;
};

static inline const struct plg_enumerator *plg_layout_enumerators(const struct plg_layout *layout)
{
    return (const void *)(layout + 1);
}

static inline const struct plg_node *plg_layout_nodes(const struct plg_layout *layout)
{
    return (const void *)(plg_layout_enumerators(layout) + layout->enumerator_count);
}

static inline const char *plg_layout_text(const struct plg_layout *layout)
{
    return (const void *)(plg_layout_nodes(layout) + layout->node_count);
}

/* An integer of 1 to 8 bytes, extended to 64 bits. */
static inline uint64_t plg_load_integer(const unsigned char *bytes, unsigned size, bool is_signed)
{
    uint64_t value = 0;
    if (size == 4) {
        uint32_t word;
        memcpy(&word, bytes, 4);
        value = word;
    } else if (size == 8) {
        memcpy(&value, bytes, 8);
    } else {
        for (unsigned i = 0; i < size; i++) {
            value |= (uint64_t)bytes[i] << 8 * i;
        }
    }
    const uint64_t sign = is_signed ? (uint64_t)1 << ((8 * size - 1) & 63) : 0;
    return (value ^ sign) - sign;
}

#endif
