#include "tool/reader/lines.h"

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/progress.h"
#include "tool/reader/record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small enough to stay in the cache. */
#define READ_SIZE ((size_t)128 << 10)
#define BUFFER_SIZE (PLG_INPUT_LINE_MAX + 1)

void plg_open_lines(struct plg_lines *l, const char *path, bool follow)
{
    struct plg_file_facts facts;
    *l = (struct plg_lines){.path = path, .follow = follow, .ended = true};
    l->buffer = plg_cli_resize(NULL, BUFFER_SIZE, 1);
    l->input = plg_tool_open_input(path);
    if (l->input < 0 || !plg_tool_look_at_input(l->input, &facts)) {
        l->error = errno;
        l->at_end = true;
    } else {
        l->regular = facts.regular;
    }
}

void plg_close_lines(struct plg_lines *l)
{
    if (l->input >= 0) {
        plg_tool_close_input(l->input);
    }
    free(l->buffer);
    l->buffer = NULL;
}

/* Goes back to the start if the file was emptied, or if rotation put another at its path. */
static bool start_again(struct plg_lines *l)
{
    struct plg_file_facts ours, named;
    if (!plg_tool_look_at_input(l->input, &ours) || ours.size > l->offset) {
        return false;
    }
    if (ours.size < l->offset) {
        plg_tool_rewind(l->input);
    } else {
        /* Until the new file has something, the writer may still be using the old one. */
        const bool replaced = l->path && plg_tool_look_up(l->path, &named) && named.size > 0 &&
                              !plg_is_same_file(&named, &ours);
        const int input = replaced ? plg_tool_open_input(l->path) : -1;
        if (input < 0) {
            return false;
        }
        plg_tool_close_input(l->input);
        l->input = input;
    }
    l->offset = 0;
    return true;
}

/* Moves the unfinished line to the front. Of one that fills the buffer, only the end is kept: a
 * record can follow a long progress display, or the hole that copytruncate leaves. */
static void make_room(struct plg_lines *l)
{
    if (l->end - l->start == BUFFER_SIZE) {
        l->start = BUFFER_SIZE / 2;
        l->too_long = true;
    }
    memmove(l->buffer, l->buffer + l->start, l->end - l->start);
    l->end -= l->start;
    l->searched = l->end;
    l->start = 0;
}

/* False if there is nothing yet. */
static bool read_more(struct plg_lines *l)
{
    make_room(l);
    if (!l->regular && !plg_tool_input_is_ready(l->input)) {
        /* Whoever reads our output must not wait for the writer of our input. */
        plg_hide_progress();
        fflush(stdout);
        if (l->follow) {
            return false;
        }
    }
    const size_t room = BUFFER_SIZE - l->end;
    const ptrdiff_t count =
        plg_tool_read(l->input, l->buffer + l->end, room < READ_SIZE ? room : READ_SIZE);
    if (count == 0 && l->follow && l->regular) {
        return start_again(l);
    }
    if (count <= 0) {
        l->at_end = true;
        l->error = count < 0 ? errno : 0;
        return true;
    }
    for (size_t i = 0; i < (size_t)count && l->offset + i < sizeof l->magic; i++) {
        l->magic[l->offset + i] = l->buffer[l->end + i];
    }
    l->end += (size_t)count;
    l->offset += (uint64_t)count;
    if (!l->follow) {
        plg_count_bytes((uint64_t)count);
    }
    return true;
}

enum plg_line_status plg_next_line(struct plg_lines *l, struct plg_slice *line)
{
    l->too_long &= !l->ended;
    l->ended = false;
    const char *newline;
    while (!(newline = memchr(l->buffer + l->searched, '\n', l->end - l->searched)) && !l->at_end) {
        if (!read_more(l)) {
            return PLG_WAITING;
        }
    }
    if (!newline && l->start == l->end) {
        return PLG_ENDED;
    }
    const size_t end = newline ? (size_t)(newline - l->buffer) : l->end;
    *line = (struct plg_slice){l->buffer + l->start, end - l->start};
    l->ended = newline != NULL;
    l->searched = l->start = end + l->ended;
    l->number++;
    return PLG_READY;
}
