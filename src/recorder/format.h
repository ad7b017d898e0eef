/* The flight recorder's file; docs/recorder.md describes it. With record/layout.h, this is stored
 * data: a change to either needs a new version, and a reader for the old one. */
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
    uint64_t overwritten;    /* records; it rises just after their block is reused */
    unsigned char unused[16];
};

enum { PLG_BLOCK_RECORDS = 0x52474c50, PLG_BLOCK_DEFINITIONS = 0x44474c50 }; /* PLGR, PLGD */

struct plg_block_header {
    uint32_t contents; /* 0 if never used */
    uint32_t ring;
    uint64_t first;  /* how many records the ring had before this block */
    uint32_t used;   /* bytes of whole records */
    uint32_t reuses; /* rises before anything else in the block is overwritten */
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
 * one of these, and whose values are a plg_piece and then the bytes. */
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
