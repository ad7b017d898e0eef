/* Loads the two runs, and describes their lines. */
#include "tool/diff/runs.h"

#include "os/tool.h"
#include "record/keys.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/array.h"
#include "tool/reader/handles.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- Reads a run once, so that it may come from a pipe. */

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

/* "<16 bytes>", "<unreadable 0x7f10>", "<failed>", "<count -3>", or a list that ends in ...+36. */
static bool is_stand_in(const char *text)
{
    const struct plg_slice value = plg_slice_of(text);
    if (*text == '[' || plg_starts_with(value, plg_slice_of("...+"))) {
        return plg_contains(value, "...+") || plg_contains(value, "<");
    }
    /* The row of a grid says how many columns it leaves out. */
    if (*text == '"' && (plg_contains(value, " ...+") || !strncmp(text + 1, "...+", 4))) {
        return true;
    }
    text += *text == '"';
    if (*text++ != '<') {
        return false;
    }
    const char *word = plg_is_digit(*text) ? text + strspn(text, "0123456789 ") : text;
    return plg_is_among((struct plg_slice){word, strcspn(word, " :>")},
                        word > text ? "byte bytes" : "unreadable failed count");
}

/* How many values of the line stand in for something that the logger did not show. */
static unsigned count_unseen(const struct plg_buffer *signature)
{
    unsigned count = 0;
    bool described = false, failed = false, hashed = false;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        const struct plg_slice key = plg_slice_of(field.key);
        count += field.topic == PLG_TOPIC_ARGUMENT ? is_stand_in(field.value)
                                                   : !strcmp(field.key, "truncated");
        described |= plg_ends_with(key, ".dtype");
        failed |= plg_ends_with(key, ".error");
        hashed |= field.topic == PLG_TOPIC_HASH;
    }
    /* The last is a tensor whose values could not be read. */
    return count + (described && failed && !hashed);
}

/* A handle does not count. The fields of its maker follow it, under its key. */
static unsigned count_addresses(const struct plg_buffer *signature)
{
    unsigned count = 0;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        struct plg_signature_field next;
        const size_t length = strlen(field.key);
        count += strstr(field.value, "<address>") && !strstr(field.value, "<unreadable") &&
                 !(plg_next_field(signature, &(size_t){at}, &next) &&
                   strncmp(next.key, field.key, length) == 0 && next.key[length] == '.');
    }
    return count;
}

static struct plg_diff_signature describe_signature(struct plg_diff *diff,
                                                    const struct plg_buffer *signature,
                                                    const struct plg_log_record *record)
{
    struct plg_diff_signature result = {.offset = diff->signature_bytes,
                                        .length = (uint32_t)signature->length,
                                        .unseen = (uint16_t)count_unseen(signature),
                                        .addresses = (uint16_t)count_addresses(signature)};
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

static void add_line(struct plg_diff *diff, int side, const struct plg_log_record *record,
                     const struct plg_buffer *signature, const struct plg_position *position)
{
    struct plg_diff_run *run = &diff->runs[side];
    const bool has_dump =
        has_topic(signature, PLG_TOPIC_FILE) || has_topic(signature, PLG_TOPIC_HASHED_FILE);
    const struct plg_diff_line line = {
        .number = record->line_number,
        .signature = signature_id(diff, signature, record),
        .thread = position->thread,
        .scope = position->entry != PLG_NO_ID ? position->entry : position->innermost,
        .caller = plg_name_id(diff, plg_own_value(record, PLG_KEY_CALLER)),
        .partner = PLG_NO_ID,
        .has_values = has_dump || has_topic(signature, PLG_TOPIC_HASH),
        .has_dump = has_dump};
    diff->operations.items[diff->signatures.items[line.signature].operation].in_run[side] = true;
    *PLG_APPEND(&run->threads.items[line.thread].lines) = (uint32_t)run->lines.count;
    *PLG_APPEND(&run->lines) = line;
}

/* A run appends to its log. A new one shows as a process that starts with the log's first call,
 * after which no earlier thread logs again. So may a child that logs last. `firsts` has the first
 * line of each process. */
static void find_restarts(struct plg_diff *diff, int side, const struct plg_sequence *firsts)
{
    struct plg_diff_run *run = &diff->runs[side];
    uint32_t thread = 0, latest = 0;
    for (size_t i = 1; i < firsts->count; i++) {
        const uint32_t first = firsts->items[i];
        const struct plg_diff_line *line = &run->lines.items[first];
        for (; thread < line->thread; thread++) {
            const struct plg_sequence *lines = &run->threads.items[thread].lines;
            const uint32_t last = lines->items[lines->count - 1];
            latest = last > latest ? last : latest;
        }
        if (latest < first && line->caller == run->lines.items[0].caller &&
            plg_signature_at(diff, side, first)->outline ==
                plg_signature_at(diff, side, 0)->outline) {
            run->restart_line = run->restarts++ ? run->restart_line : line->number;
        }
    }
}

/* False if the log could not be read, which has been reported. */
static bool load_log(struct plg_diff *diff, int side)
{
    struct plg_diff_run *run = &diff->runs[side];
    struct plg_buffer signature = {0};
    struct plg_scope_tracker tracker = {0};
    struct plg_ids processes = {0};
    struct plg_sequence firsts = {0};
    uint64_t dropped = 0, truncated = 0;
    diff->signature_texts =
        diff->signature_texts ? diff->signature_texts : plg_tool_open_temporary();
    if (!diff->signature_texts) {
        fail_temporary();
    }
    struct plg_log *log = plg_log_open(&run->path, 1, 0);
    struct plg_handles *handles = plg_new_handles(&diff->ignored);
    for (const struct plg_log_record *record; (record = plg_log_next(log));) {
        if (plg_tells_of_unlogged_calls(record)) {
            plg_repeat_warning(run->name, record);
            diff->unlogged++;
        }
        record = plg_expand_handles(handles, record);
        const struct plg_position position =
            plg_track_scopes(&tracker, record, (uint32_t)run->lines.count);
        if (position.new_thread) {
            bool fresh;
            add_thread(diff, run, record);
            plg_id_of(&processes, plg_hash_more(0, (uint64_t)record->pid), &fresh);
            if (fresh) {
                *PLG_APPEND(&firsts) = (uint32_t)run->lines.count;
            }
        }
        /* A record with several tensors, as the exit of a kernel may be, is a line for each. */
        for (size_t tensor = 0, more = true; more; tensor++) {
            more = plg_make_signature_for(&signature, record, &diff->ignored, tensor);
            add_line(diff, side, record, &signature, &position);
        }
        dropped += plg_dropped_before(record);
        truncated += record->truncated;
    }
    find_restarts(diff, side, &firsts);
    free(firsts.items);
    plg_free_ids(&processes);
    plg_free_handles(handles);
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
    plg_free_words(&diff->doubts);
    plg_free_words(&diff->names);
    plg_free_words(&diff->unreadable);
    free(diff->pairs.items);
    free(diff->views.items);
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

bool plg_close_written(FILE *file, const char *path)
{
    const bool failed = fflush(file) != 0 || ferror(file);
    if (fclose(file) != 0 || failed) {
        plg_cli_warn("%s: %s", path, strerror(errno));
        return false;
    }
    return true;
}

/* --- Loads both sides, each of which is a log or arrays, and settles whose order counts. */

#define DIGITS "0123456789"

/* By the numbers in two names alone, so that conv1 < relu2 < conv10. */
static int order_numbers(const char *a, const char *b)
{
    for (;;) {
        a += strcspn(a, DIGITS);
        b += strcspn(b, DIGITS);
        if (!*a || !*b) {
            return PLG_ORDER(*a != '\0', *b != '\0');
        }
        const unsigned long long x = strtoull(a, NULL, 10), y = strtoull(b, NULL, 10);
        if (x != y) {
            return PLG_ORDER(x, y);
        }
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
    }
}

static int order_arrays(const void *left, const void *right)
{
    const struct plg_array *a = left, *b = right;
    const int by_numbers = order_numbers(a->name, b->name);
    return by_numbers ? by_numbers : strcmp(a->name, b->name);
}

/* Whether sorted names each have numbers of their own. */
static bool are_numbered(const struct plg_array_list *arrays)
{
    for (size_t i = 0; i < arrays->count; i++) {
        if (!order_numbers(i ? arrays->items[i - 1].name : "", arrays->items[i].name)) {
            return false;
        }
    }
    return true;
}

static bool load_arrays(struct plg_diff_run *run)
{
    if (!plg_list_arrays(&run->arrays, run->path, run->container)) {
        return false;
    }
    if (run->container != PLG_NPZ_FILE) {
        qsort(run->arrays.items, run->arrays.count, sizeof *run->arrays.items, order_arrays);
    }
    while (run->lines.count < run->arrays.count) {
        *PLG_APPEND(&run->lines) = (struct plg_diff_line){
            .scope = PLG_NO_ID, .partner = PLG_NO_ID, .has_values = true, .has_dump = true};
    }
    return true;
}

static bool has_any_dump(const struct plg_diff_run *run)
{
    for (uint32_t i = 0; i < run->lines.count; i++) {
        if (run->lines.items[i].has_dump) {
            return true;
        }
    }
    plg_cli_warn("%s names no dump to compare with arrays; use PARAMLOG_DUMP, and set "
                 "PARAMLOG_DUMP_DIR",
                 run->name);
    return false;
}

/* How well a side shows the order in which its tensors were made; 0 if not at all. */
static int order_shown_by(const struct plg_diff_run *run)
{
    return !run->container ? 3 : run->container == PLG_NPZ_FILE ? 2 : are_numbered(&run->arrays);
}

bool plg_load_sides(struct plg_diff *diff)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        struct plg_diff_run *run = &diff->runs[side];
        run->container = strcmp(run->path, "-") ? plg_container_of(run->path) : PLG_NO_ARRAYS;
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        struct plg_diff_run *run = &diff->runs[side];
        const char *foreign = run->container ? NULL : plg_foreign_format_of(run->path);
        if (foreign) {
            plg_cli_warn("%s: %s", run->path, foreign);
            return false;
        }
        if (run->container
                ? !load_arrays(run)
                : !load_log(diff, side) || (plg_has_arrays(diff) && !has_any_dump(run))) {
            return false;
        }
    }
    plg_free_ids(&diff->signature_ids);
    const int good = order_shown_by(&diff->runs[PLG_GOOD]),
              bad = order_shown_by(&diff->runs[PLG_BAD]);
    diff->runs[PLG_GOOD].ordered = good;
    diff->runs[PLG_BAD].ordered = bad;
    diff->lead = good > bad ? PLG_GOOD : PLG_BAD;
    diff->ordered = good || bad;
    return true;
}

/* --- What a line says of the tensor whose values it logs. */

/* A further argument, such as t->op, may have a key under the tensor's too. */
const char *plg_member_of(const struct plg_logged_tensor *tensor, const char *key)
{
    static const char members[] =
        "shape dtype layout name min max mean std nan inf zero first_nan hash file error strides "
        "quantization offset padding blocking padded_shape outer_strides details dlpack";
    const size_t length = tensor->key.length;
    if (!length || strncmp(key, tensor->key.text, length) != 0 || key[length] != '.') {
        return NULL;
    }
    const char *member = key + length + 1;
    return plg_is_among((struct plg_slice){member, strcspn(member, ".")}, members) ? member : NULL;
}

struct plg_logged_tensor plg_tensor_in(const struct plg_buffer *signature)
{
    struct plg_logged_tensor tensor = {.key = plg_slice_of("")};
    struct plg_signature_field field;
    for (size_t at = 0; !tensor.key.length && plg_next_field(signature, &at, &field);) {
        if (field.topic > PLG_TOPIC_ARGUMENT) {
            tensor.key =
                (struct plg_slice){field.key, (size_t)(strrchr(field.key, '.') - field.key)};
        }
    }
    bool wide_integers = false, quantized = false;
    for (size_t at = 0; tensor.key.length && plg_next_field(signature, &at, &field);) {
        const char *member = plg_member_of(&tensor, field.key);
        if (!member) {
            continue;
        }
        if (field.topic == PLG_TOPIC_EXTREME) {
            tensor.magnitude = fmax(tensor.magnitude, fabs(strtod(field.value, NULL)));
        } else if (field.topic == PLG_TOPIC_MOMENT) {
            *(strcmp(member, "mean") ? &tensor.std : &tensor.mean) = strtod(field.value, NULL);
        } else if (field.topic == PLG_TOPIC_HASH) {
            tensor.hash = field.value;
        } else if (field.topic >= PLG_TOPIC_FILE) {
            tensor.file = field.value;
            tensor.file_is_hashed = field.topic == PLG_TOPIC_HASHED_FILE;
        } else if (!strcmp(member, "name")) {
            tensor.name = field.value;
        } else if (!strcmp(member, "layout")) {
            tensor.layout = field.value;
        } else if (!strcmp(member, "error")) {
            tensor.error = field.value;
        } else if (!strcmp(member, "dtype")) {
            wide_integers = plg_is_among(plg_slice_of(field.value), "s32 u32 s64 u64");
        }
        quantized |= plg_starts_with(plg_slice_of(member), plg_slice_of("quantization"));
    }
    tensor.holds_ids = wide_integers && !quantized;
    return tensor;
}

bool plg_has_fraction(const char *value)
{
    return (plg_is_digit(*value) || *value == '-' || *value == '[') && strpbrk(value, ".e");
}

char *plg_unquoted(const char *value)
{
    char *room = plg_cli_format("%s", value);
    const struct plg_slice text = plg_text_of(plg_slice_of(value), room);
    char *result = plg_cli_format("%.*s", (int)text.length, text.text);
    free(room);
    return result;
}

/* --- Texts that say which call a line is. Each is safe to print, and for the caller to free. */

enum { CALL_BYTES = 84, TENSOR_BYTES = 44, MAX_SCOPES = 8 };

char *plg_printable(const char *text)
{
    /* An escape takes at most 6 bytes, and the writer may run 8 past its limit. */
    const size_t room = 6 * strlen(text) + 1;
    char *result = plg_filled(room + 9, 1, 0);
    *plg_put_escaped(result, result + room, plg_slice_of(text)) = '\0';
    return result;
}

struct label {
    struct plg_buffer text;
    size_t limit; /* the first field goes in whatever its length */
    bool has_field, cut;
};

static void add_field(struct label *label, const struct plg_signature_field *field)
{
    const size_t length = label->text.length + strlen(field->key) + strlen(field->value) + 2;
    if (label->has_field && length > label->limit) {
        label->cut = true;
        return;
    }
    label->has_field = true;
    const char *const parts[] = {" ", field->key, "=", field->value};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        plg_append_text(&label->text, parts[i]);
    }
}

static char *finish(struct label *label)
{
    plg_append_text(&label->text, label->cut ? " ..." : "");
    return plg_finish_text(&label->text);
}

static bool is_name(const char *key)
{
    return !strcmp(key, "name") || plg_find_key(plg_slice_of(key)) == PLG_KEY_MSG ||
           plg_ends_with(plg_slice_of(key), ".name");
}

static bool is_argument(const struct plg_signature_field *field)
{
    return field->topic == PLG_TOPIC_ARGUMENT || field->topic == PLG_TOPIC_OWN;
}

static bool is_among_changes(const struct plg_changes *changed, const char *key)
{
    for (size_t i = 0; changed && i < changed->count; i++) {
        if (!strcmp(changed->items[i].key, key)) {
            return true;
        }
    }
    return false;
}

static const struct plg_diff_operation *operation_at(const struct plg_diff *diff, int side,
                                                     uint32_t line)
{
    return &diff->operations.items[plg_signature_at(diff, side, line)->operation];
}

char *plg_label_call(const struct plg_diff *diff, int side, uint32_t line,
                     const struct plg_changes *changed)
{
    if (diff->runs[side].container) {
        return plg_name_tensor(diff, side, line);
    }
    struct label label = {.limit = CALL_BYTES};
    const struct plg_diff_operation *operation = operation_at(diff, side, line);
    plg_append_text(&label.text, operation->exits ? "exit from " : "");
    plg_append_text(&label.text, diff->names.items[operation->function]);
    struct plg_buffer signature = {0};
    struct plg_signature_field field;
    plg_fetch_signature(diff, side, line, &signature);
    const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = 0; plg_next_field(&signature, &at, &field);) {
            if (is_argument(&field) && is_name(field.key) == (pass == 0) &&
                (pass == 0 ||
                 !(plg_member_of(&tensor, field.key) || is_among_changes(changed, field.key)))) {
                add_field(&label, &field);
            }
        }
    }
    free(signature.text);
    return finish(&label);
}

static char *name_tensor(const struct plg_diff *diff, int side, uint32_t line, bool as_title)
{
    if (diff->runs[side].container) {
        return plg_printable(diff->runs[side].arrays.items[line].name);
    }
    struct plg_buffer signature = {0};
    plg_fetch_signature(diff, side, line, &signature);
    const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
    const struct plg_slice own = tensor.name ? plg_slice_of(tensor.name) : tensor.key;
    /* A plain buffer is named after its parameter, which says nothing without its function. */
    const bool is_key = own.length == tensor.key.length && plg_starts_with(own, tensor.key);
    char *name =
        !tensor.name || (as_title && (is_key || diff->runs[side].lines.items[line].shares_name))
            ? plg_cli_format("%s %.*s", diff->names.items[operation_at(diff, side, line)->function],
                             (int)own.length, own.text)
            : plg_cli_format("%s", tensor.name);
    free(signature.text);
    return name;
}

char *plg_name_tensor(const struct plg_diff *diff, int side, uint32_t line)
{
    return name_tensor(diff, side, line, false);
}

/* The escapes of a log are those of JSON. */
char *plg_name_in_json(const struct plg_diff *diff, int side, uint32_t line)
{
    char *name = plg_name_tensor(diff, side, line);
    if (diff->runs[side].container) {
        return name;
    }
    char *plain = plg_unquoted(name), *escaped = plg_printable(plain);
    free(name);
    free(plain);
    return escaped;
}

char *plg_title_tensor(const struct plg_diff *diff, int side, uint32_t line)
{
    return name_tensor(diff, side, line, true);
}

char *plg_label_tensor(const struct plg_diff *diff, int side, uint32_t line)
{
    struct label label = {.limit = TENSOR_BYTES};
    char *name = plg_title_tensor(diff, side, line);
    plg_append_text(&label.text, name);
    free(name);
    struct plg_buffer signature = {0};
    struct plg_signature_field field;
    for (int depth = 0; line != PLG_NO_ID && depth <= MAX_SCOPES; depth++) {
        plg_fetch_signature(diff, side, line, &signature);
        const struct plg_logged_tensor tensor = plg_tensor_in(&signature);
        for (size_t at = 0; plg_next_field(&signature, &at, &field);) {
            if (is_argument(&field) && !plg_member_of(&tensor, field.key) &&
                strcmp(field.value, "<address>") != 0) {
                add_field(&label, &field);
            }
        }
        line = diff->runs[side].lines.items[line].scope;
    }
    free(signature.text);
    return finish(&label);
}

char *plg_label_place(const struct plg_diff *diff, int side, uint32_t line)
{
    const struct plg_diff_run *run = &diff->runs[side];
    if (!run->container) {
        return plg_cli_format("%s:%" PRIu64, run->name, run->lines.items[line].number);
    }
    char *place = plg_place_of_array(run, line), *printable = plg_printable(place);
    free(place);
    return printable;
}

bool plg_is_module_input(const struct plg_diff *diff, uint32_t good_line)
{
    char *name = plg_name_tensor(diff, PLG_GOOD, good_line);
    const bool is_input = strstr(name, "[input]") && strncmp(name, "input[", strlen("input[")) != 0;
    free(name);
    return is_input;
}

uint64_t plg_kind_of(const struct plg_diff *diff, int side, uint32_t line)
{
    char *name = plg_name_tensor(diff, side, line);
    size_t kept = 0;
    for (const char *at = name; *at; at++) {
        name[kept] = *at;
        kept += !plg_is_digit(*at);
    }
    const uint64_t kind = plg_hash_text((struct plg_slice){name, kept});
    free(name);
    return kind;
}
