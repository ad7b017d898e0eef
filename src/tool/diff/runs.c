/* Reads a run once, so that it may come from a pipe. */
#include "tool/diff/runs.h"

#include "os/tool.h"
#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/line.h"
#include "tool/reader/array.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/signature.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail_temporary(void)
{
    plg_hide_progress();
    plg_cli_die("cannot use a temporary file (TMPDIR says where): %s", strerror(errno));
}

void plg_fetch_signature(const struct plg_diff *diff, int side, uint32_t line,
                         struct plg_buffer *signature)
{
    signature->length = 0;
    if (diff->runs[side].container) {
        return;
    }
    const struct plg_diff_signature *kept = plg_signature_at(diff, side, line);
    plg_reserve(signature, kept->length);
    signature->length = kept->length;
    if (!plg_tool_read_back(diff->signature_texts, signature->text, signature->length,
                            kept->offset)) {
        fail_temporary();
    }
}

char *plg_place_of_array(const struct plg_diff_run *run, uint32_t line)
{
    const struct plg_array *array = &run->arrays.items[line];
    return array->archive || array->format ? plg_cli_format("%s[%s]", array->path, array->name)
                                           : plg_cli_format("%s", array->path);
}

uint32_t plg_name_id(struct plg_diff *diff, struct plg_slice name)
{
    bool fresh;
    const uint32_t id = plg_id_of(&diff->name_ids, plg_hash_text(name), &fresh);
    if (fresh) {
        *PLG_APPEND(&diff->names) = plg_cli_format("%.*s", (int)name.length, name.text);
    }
    return id;
}

static uint32_t operation_id(struct plg_diff *diff, uint64_t hash,
                             const struct plg_log_record *record)
{
    bool fresh;
    const uint32_t id = plg_id_of(&diff->operation_ids, hash, &fresh);
    if (fresh) {
        *PLG_APPEND(&diff->operations) =
            (struct plg_diff_operation){.function = plg_name_id(diff, plg_function_of(record)),
                                        .exits = record->event == PLG_EXITS_SCOPE};
    }
    return id;
}

static struct plg_diff_signature describe_signature(struct plg_diff *diff,
                                                    const struct plg_buffer *signature,
                                                    const struct plg_log_record *record)
{
    struct plg_diff_signature result = {.offset = diff->signature_bytes,
                                        .length = (uint32_t)signature->length,
                                        .unseen = plg_count_unseen(signature)};
    uint64_t operation = 0;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        if (field.topic >= PLG_TOPIC_FILE) {
            continue;
        }
        const uint64_t hash = plg_hash_field(&field);
        result.exact += hash;
        if (field.topic <= PLG_TOPIC_ARGUMENT && !plg_has_fraction(field.value)) {
            result.outline += hash;
        }
        if (field.topic == PLG_TOPIC_IDENTITY) {
            operation = plg_hash_more(operation, hash);
        }
    }
    result.operation = operation_id(diff, operation, record);
    return result;
}

static uint32_t signature_id(struct plg_diff *diff, const struct plg_buffer *signature,
                             const struct plg_log_record *record)
{
    bool fresh;
    const uint32_t id =
        plg_id_of(&diff->signature_ids, plg_hash_text(plg_contents(signature)), &fresh);
    if (fresh) {
        *PLG_APPEND(&diff->signatures) = describe_signature(diff, signature, record);
        if (fwrite(signature->text, 1, signature->length, diff->signature_texts) !=
            signature->length) {
            fail_temporary();
        }
        diff->signature_bytes += signature->length;
    }
    return id;
}

static void add_thread(struct plg_diff *diff, struct plg_diff_run *run,
                       const struct plg_log_record *record)
{
    char name[64];
    snprintf(name, sizeof name, "pid=%" PRId64 " tid=%" PRId64, record->pid, record->tid);
    *PLG_APPEND(&run->threads) =
        (struct plg_diff_thread){.name = plg_name_id(diff, plg_slice_of(name))};
}

static bool has_topic(const struct plg_buffer *signature, enum plg_topic topic)
{
    /* Keys and values have no control byte, so such a byte is a topic. */
    return memchr(signature->text, (int)topic, signature->length);
}

bool plg_load_run(struct plg_diff *diff, int side)
{
    struct plg_diff_run *run = &diff->runs[side];
    struct plg_buffer signature = {0};
    struct plg_scope_tracker tracker = {0};
    uint64_t dropped = 0, truncated = 0;
    diff->signature_texts =
        diff->signature_texts ? diff->signature_texts : plg_tool_open_temporary();
    if (!diff->signature_texts) {
        fail_temporary();
    }
    struct plg_log *log = plg_log_open(&run->path, 1, 0);
    for (const struct plg_log_record *record; (record = plg_log_next(log));) {
        plg_make_signature(&signature, record, &diff->ignored);
        const struct plg_position position =
            plg_track_scopes(&tracker, record, (uint32_t)run->lines.count);
        if (position.new_thread) {
            add_thread(diff, run, record);
        }
        const bool has_dump =
            has_topic(&signature, PLG_TOPIC_FILE) || has_topic(&signature, PLG_TOPIC_HASHED_FILE);
        const struct plg_diff_line line = {
            .number = record->line_number,
            .signature = signature_id(diff, &signature, record),
            .thread = position.thread,
            .scope = position.entry != PLG_NO_ID ? position.entry : position.innermost,
            .caller = plg_name_id(diff, plg_own_value(record, PLG_KEY_CALLER)),
            .partner = PLG_NO_ID,
            .has_values = has_dump || has_topic(&signature, PLG_TOPIC_HASH),
            .has_dump = has_dump};
        struct plg_diff_thread *thread = &run->threads.items[line.thread];
        struct plg_diff_operation *operation =
            &diff->operations.items[diff->signatures.items[line.signature].operation];
        operation->in_run[side] = true;

        *PLG_APPEND(&thread->lines) = (uint32_t)run->lines.count;
        *PLG_APPEND(&run->lines) = line;
        dropped += plg_dropped_before(record);
        truncated += record->truncated;
    }
    const bool read = plg_log_close(log);
    if (fflush(diff->signature_texts) != 0) {
        fail_temporary();
    }
    if (dropped) {
        plg_cli_warn("%s: lines that the logger dropped: %" PRIu64, run->name, dropped);
    }
    if (truncated) {
        plg_cli_warn("%s: truncated lines, compared as far as they go: %" PRIu64, run->name,
                     truncated);
    }
    free(signature.text);
    plg_free_scope_tracker(&tracker);
    return read;
}

void plg_free_diff(struct plg_diff *diff)
{
    for (struct plg_diff_run *run = diff->runs; run < diff->runs + PLG_SIDES; run++) {
        for (uint32_t i = 0; i < run->threads.count; i++) {
            free(run->threads.items[i].lines.items);
        }
        free(run->threads.items);
        free(run->lines.items);
        free(run->name);
        plg_free_array_list(&run->arrays);
    }
    for (size_t i = 0; i < diff->doubts.count; i++) {
        free(diff->doubts.items[i]);
    }
    free((void *)diff->doubts.items);
    for (uint32_t i = 0; i < diff->name_ids.count; i++) {
        free(diff->names.items[i]);
    }
    free((void *)diff->names.items);
    free(diff->ignored.items);
    free(diff->signatures.items);
    free(diff->operations.items);
    plg_free_ids(&diff->signature_ids);
    plg_free_ids(&diff->operation_ids);
    plg_free_ids(&diff->name_ids);
    if (diff->signature_texts) {
        fclose(diff->signature_texts);
    }
}
