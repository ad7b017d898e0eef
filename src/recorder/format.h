/* The format of the flight recorder's file. With record/layout.h, which specifies records and
 * layouts, this is stored data: a change to either needs a new version, and a reader for the old.
 *
 * The file is a plg_file_header of 64 bytes, and then blocks of 64 + 32,768 bytes. All numbers are
 * little-endian. A block holds records, each at a multiple of 8. The first record of a block has a
 * mark. A time that is not after its thread's last, by less than a second, is read as one
 * nanosecond after that.
 *
 * Version 1 has no marks or ticks, and has the thread's id in the 22 bits of a record's header that
 * are now zero. The samples are tests/release/0.1/version1.rec.gz and
 * tests/recorder/version2.rec.gz. */
#ifndef PLG_RECORDER_FORMAT_H
#define PLG_RECORDER_FORMAT_H

#include "record/layout.h"

#define PLG_FILE_MAGIC "PARAMREC"
#define PLG_FILE_VERSION 2

/* Fields that change while the file is live are reached with the compiler's atomic built-ins. */
struct plg_file_header {
    char magic[8];
    uint32_t version;
    uint32_t block_count;
    uint32_t pid;
    uint32_t exited; /* 1 once the process has reached the end of exit */
    uint64_t dropped;
    uint64_t fields_lost_at; /* if not 0, the time from which the constant fields are unknown */
    /* Records; it rises just after their block is reused, and may be 0. A reader takes this or the
     * gaps in the rings, whichever is more. */
    uint64_t overwritten;
    unsigned char unused[16];
};

enum { PLG_BLOCK_RECORDS = 0x52474c50, PLG_BLOCK_DEFINITIONS = 0x44474c50 }; /* PLGR, PLGD */

struct plg_block_header {
    uint32_t contents; /* 0 if never used */
    uint32_t ring;     /* that it belongs to; one thread at a time writes a ring */
    uint64_t first;    /* how many records the ring had before this block */
    uint32_t used;     /* bytes of whole records; stored after each record */
    /* It rises before anything else in the block is overwritten. A reader of a live file checks it
     * before and after it copies the block. */
    uint32_t reuses;
    /* While a thread reads a call's arguments on the general path: its id, and the call's plan plus
     * 1, or else 0. A site on the inline path instead has a record of size 0 just after `used`. */
    uint64_t reading_thread;
    uint32_t reading_plan;
    unsigned char unused[28];
};

#define PLG_BLOCK_BYTES 32768

struct plg_block {
    struct plg_block_header header;
    unsigned char bytes[PLG_BLOCK_BYTES];
};

/* A definition is stored in pieces. Each is a record whose plan is the one defined, whose level is
 * one of these, and whose values are a plg_piece and then the bytes. The constant fields hold from
 * the record's time on, and are three strings that each end in NUL: the keys, the logfmt text and
 * the JSON text. */
enum { PLG_DEFINES_LAYOUT = 1, PLG_DEFINES_FIELDS };

struct plg_piece {
    uint32_t offset;
    uint32_t total;
    uint32_t checksum; /* of the whole definition */
    uint32_t unused;
};

/* 32-bit FNV-1a. */
static inline uint32_t plg_checksum(struct plg_slice bytes)
{
    uint64_t hash = 2166136261U;
    for (size_t at = 0; at < bytes.length; at++) {
        hash = ((hash ^ (unsigned char)bytes.text[at]) * 16777619U) & UINT32_MAX;
    }
    return (uint32_t)hash;
}

#endif
