/* Copies the file instead of mapping it, since a mapped file that shrinks raises SIGBUS. */
#include "tool/recover/snapshot.h"

#include "os/tool.h"
#include "recorder/format.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <errno.h>
#include <string.h>

#define LARGEST_FILE ((size_t)1 << 30)
#define READ_SIZE ((size_t)1 << 20)

static void read_all(int input, const char *path, struct plg_snapshot *snapshot)
{
    struct plg_buffer bytes = {0};
    for (ptrdiff_t got = 1; got > 0 && bytes.length < LARGEST_FILE; bytes.length += (size_t)got) {
        got = plg_tool_read(input, plg_reserve(&bytes, READ_SIZE), READ_SIZE);
        if (got < 0) {
            plg_cli_die("cannot read %s: %s", path, strerror(errno));
        }
    }
    snapshot->bytes = (unsigned char *)bytes.text;
    snapshot->size = bytes.length;
}

static bool read_at(int input, void *bytes, size_t size, size_t offset)
{
    const bool whole = plg_tool_read_at(input, bytes, size, offset);
    __atomic_thread_fence(__ATOMIC_ACQUIRE); /* pairs with the recorder's stores */
    return whole;
}

/* A copy is valid if the recorder did not reuse the block while it was being read. */
static void copy_live_block(int input, struct plg_block *block, size_t offset)
{
    struct plg_block_header before, after;
    for (int tries = 0; tries < 8; tries++) {
        if (read_at(input, &before, sizeof before, offset) &&
            read_at(input, block->bytes, sizeof block->bytes, offset + sizeof before) &&
            read_at(input, &after, sizeof after, offset) && before.reuses == after.reuses) {
            block->header = after;
            block->header.used = before.used < after.used ? before.used : after.used;
            if (before.ring == after.ring && before.first == after.first) {
                return;
            }
        }
    }
    block->header.used = 0;
}

/* Definitions are copied last, so that they cover every record. */
static void copy_live_blocks(int input, const struct plg_snapshot *snapshot)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = sizeof(struct plg_file_header);
             at + sizeof(struct plg_block) <= snapshot->size; at += sizeof(struct plg_block)) {
            uint32_t contents;
            if (pass == 0 || (read_at(input, &contents, sizeof contents, at) &&
                              contents == PLG_BLOCK_DEFINITIONS)) {
                copy_live_block(input, (void *)(snapshot->bytes + at), at);
            }
        }
    }
}

struct plg_snapshot plg_take_snapshot(const char *path)
{
    struct plg_snapshot snapshot = {NULL, 0, false};
    const int input = plg_tool_open_input(strcmp(path, "-") == 0 ? NULL : path);
    if (input < 0) {
        plg_cli_die("cannot open %s: %s", path, strerror(errno));
    }
    snapshot.live = plg_tool_is_being_recorded(input);
    read_all(input, path, &snapshot);
    if (snapshot.live) {
        copy_live_blocks(input, &snapshot);
    }
    plg_tool_close_input(input);
    return snapshot;
}
