#include "tool/reader/handles.h"

#include "record/keys.h"
#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/scopes.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A chain may have no end, as in x = f(x). A call remembers so many links of it, and fewer if they
 * would come to over so many fields. */
#define LINKS_MAX 8
#define REMEMBERED_MAX 512
/* A handle keeps its maker, and the latest of the calls that changed it. */
#define CALLS_MAX 64

/* Fields are stored one after the other, each as a byte with its distance, a byte with its type,
 * its key, a NUL, its value and a NUL. The distance is 0 for a call's own argument, 1 for an
 * argument of the maker of one of those, and so on. */
struct stored_field {
    struct plg_field field;
    unsigned distance;
};

/* A call that made or changed handles. Equal calls are stored once. */
struct origin {
    char *function;
    struct plg_buffer fields;
};

struct handle {
    struct PLG_LIST(uint32_t) origins; /* the maker first; none if it has been destroyed */
    bool from_getter;
    bool used; /* since it was last changed */
};

/* A call whose exit has not come yet. */
struct open_call {
    struct plg_buffer function, fields;
};

struct plg_handles {
    const struct plg_key_patterns *ignored;
    struct plg_ids handle_ids, origin_ids;
    struct PLG_LIST(struct handle) handles;
    struct PLG_LIST(struct origin) origins;
    struct plg_scope_tracker tracker;
    struct PLG_LIST(struct open_call) calls;
    struct PLG_LIST(uint32_t) unused_calls;
    struct plg_normaliser normaliser;
    struct plg_buffer expanded, key, scratch;
    struct PLG_LIST(struct plg_field) fields;
    struct plg_log_record record;
};

/* --- Stored fields. */

/* The key is in two parts. */
static void store(struct plg_buffer *out, struct plg_slice prefix, struct plg_field field,
                  unsigned distance)
{
    char *at = plg_reserve(out, prefix.length + field.key.length + field.value.length + 4);
    *at++ = (char)distance;
    *at++ = (char)field.type;
    at = plg_put_slice(plg_put_slice(at, prefix), field.key);
    *at++ = '\0';
    at = plg_put_slice(at, field.value);
    *at++ = '\0';
    out->length = (size_t)(at - out->text);
}

static bool next_stored(const struct plg_buffer *fields, size_t *at, struct stored_field *stored)
{
    if (*at >= fields->length) {
        return false;
    }
    const char *start = fields->text + *at;
    const struct plg_slice key = plg_slice_of(start + 2);
    const struct plg_slice value = plg_slice_of(key.text + key.length + 1);
    *stored =
        (struct stored_field){{key, value, (enum plg_value_type)start[1]}, (unsigned)start[0]};
    *at += key.length + value.length + 4;
    return true;
}

/* --- Addresses. */

/* A short one may be a number, and a number of any length starts with 0. */
static bool is_address(const struct plg_field *field)
{
    return field->value.length > strlen("0x") + PLG_SHORT_HEX_DIGITS &&
           plg_starts_with(field->value, plg_slice_of("0x")) && field->value.text[2] != '0' &&
           plg_type_of(field) == PLG_VALUE_HEX;
}

/* Goes through the addresses in a field, which is one or is a list. */
struct addresses {
    struct plg_slice rest, address;
    bool is_list;
    size_t taken;
};

static struct addresses addresses_in(const struct plg_field *field)
{
    const bool is_list = field->value.text[0] == '[' && plg_contains(field->value, "0x");
    return (struct addresses){.rest = is_list             ? plg_items_of(field->value)
                                      : is_address(field) ? field->value
                                                          : plg_slice_of(""),
                              .is_list = is_list};
}

static bool next_address(struct addresses *addresses)
{
    while (addresses->rest.length) {
        addresses->address = plg_take_item(&addresses->rest);
        addresses->taken++;
        if (is_address(&(struct plg_field){.value = addresses->address})) {
            return true;
        }
    }
    return false;
}

static bool holds_address(const struct plg_field *field, struct plg_slice address)
{
    for (struct addresses each = addresses_in(field); next_address(&each);) {
        if (!address.length || plg_equal(each.address, address)) {
            return true;
        }
    }
    return false;
}

/* The result is valid until the next call. An address that is no handle has no origins. */
static struct handle *handle_at(struct plg_handles *h, const struct plg_log_record *record,
                                struct plg_slice address, bool adds)
{
    static struct handle none;
    const uint64_t hash = plg_hash_more(plg_hash_more(record->file_index, (uint64_t)record->pid),
                                        plg_hash_text(address));
    bool is_new = false;
    const uint32_t id =
        adds ? plg_id_of(&h->handle_ids, hash, &is_new) : plg_find_id(&h->handle_ids, hash);
    if (is_new) {
        *PLG_APPEND(&h->handles) = (struct handle){0};
    }
    return id == PLG_NO_ID ? &none : h->handles.items + id;
}

/* A function's name is only ever a reason to remember less. */
static bool has_any_of(struct plg_slice function, const char *words)
{
    char lower[256];
    const size_t length = function.length < sizeof lower ? function.length : sizeof lower;
    for (size_t i = 0; i < length; i++) {
        lower[i] = plg_lower(function.text[i]);
    }
    for (struct plg_slice rest = plg_slice_of(words); rest.length;) {
        const struct plg_slice word = plg_take_until(&rest, ' ');
        for (size_t at = 0; at < length; at++) {
            if (plg_starts_with((struct plg_slice){lower + at, length - at}, word)) {
                return true;
            }
        }
    }
    return false;
}

/* --- Arguments. */

static void append_number(struct plg_buffer *key, size_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%zu.", number);
    plg_append_text(key, text);
}

/* Adds what is known of a handle. `h->key` is the start of the keys. */
static void store_origins(struct plg_handles *h, const struct handle *handle)
{
    const size_t start = h->key.length;
    for (size_t i = 0; i < handle->origins.count; i++) {
        const struct origin *origin = h->origins.items + handle->origins.items[i];
        h->key.length = start;
        if (i) {
            append_number(&h->key, i);
        }
        if (*origin->function) {
            const struct plg_field by = {plg_slice_of(i ? "set_by" : "made_by"),
                                         plg_slice_of(origin->function), PLG_VALUE_TEXT};
            store(&h->expanded, plg_contents(&h->key), by, 1);
        }
        struct stored_field stored;
        for (size_t at = 0; next_stored(&origin->fields, &at, &stored);) {
            store(&h->expanded, plg_contents(&h->key), stored.field, stored.distance + 1);
        }
    }
}

/* Stores the record's arguments in `h->expanded`. Returns whether any is a handle. */
static bool expand_arguments(struct plg_handles *h, const struct plg_log_record *record)
{
    bool any = false;
    h->expanded.length = 0;
    for (size_t i = record->own_count; i < record->count; i++) {
        const struct plg_field *field = record->fields + i;
        store(&h->expanded, plg_slice_of(""), *field, 0);
        for (struct addresses each = addresses_in(field); next_address(&each);) {
            const struct handle *handle = handle_at(h, record, each.address, false);
            if (handle->origins.count && h->expanded.length < PLG_INPUT_LINE_MAX) {
                h->key.length = 0;
                plg_append(&h->key, field->key);
                plg_append_text(&h->key, ".");
                if (each.is_list) {
                    append_number(&h->key, each.taken - 1);
                }
                store_origins(h, handle);
                any = true;
            }
        }
    }
    return any;
}

static const struct plg_log_record *with_expanded(struct plg_handles *h,
                                                  const struct plg_log_record *record)
{
    h->fields.count = 0;
    for (size_t i = 0; i < record->own_count; i++) {
        *PLG_APPEND(&h->fields) = record->fields[i];
    }
    struct stored_field stored;
    for (size_t at = 0; next_stored(&h->expanded, &at, &stored);) {
        *PLG_APPEND(&h->fields) = stored.field;
    }
    h->record = *record;
    h->record.fields = h->fields.items;
    h->record.count = h->fields.count;
    return &h->record;
}

/* --- Exits. */

static bool is_at_or_under(struct plg_slice key, struct plg_slice outer)
{
    return plg_starts_with(key, outer) &&
           (key.length == outer.length || key.text[outer.length] == '.');
}

/* The call's arguments, less addresses, the one under `own_key`, and the far end of long chains. */
static uint32_t origin_of(struct plg_handles *h, const struct open_call *call,
                          struct plg_slice own_key)
{
    size_t counts[LINKS_MAX + 1] = {0}, farthest = 0;
    struct stored_field stored;
    for (size_t at = 0; next_stored(&call->fields, &at, &stored);) {
        counts[stored.distance] += !is_at_or_under(stored.field.key, own_key);
    }
    for (size_t total = counts[0];
         farthest + 1 < LINKS_MAX && (total += counts[farthest + 1]) <= REMEMBERED_MAX;) {
        farthest++;
    }
    h->scratch.length = 0;
    for (size_t at = 0; next_stored(&call->fields, &at, &stored);) {
        if (stored.distance <= farthest && !is_at_or_under(stored.field.key, own_key) &&
            !holds_address(&stored.field, plg_slice_of("")) &&
            !plg_covers_key(h->ignored, stored.field.key)) {
            stored.field.type = plg_type_of(&stored.field);
            store(&h->scratch, plg_slice_of(""), stored.field, stored.distance);
        }
    }
    const struct plg_slice function = plg_contents(&call->function);
    bool is_new;
    const uint32_t id = plg_id_of(
        &h->origin_ids,
        plg_hash_more(plg_hash_text(function), plg_hash_text(plg_contents(&h->scratch))), &is_new);
    if (is_new) {
        struct origin origin = {plg_cli_format("%.*s", (int)function.length, function.text), {0}};
        plg_append(&origin.fields, plg_contents(&h->scratch));
        *PLG_APPEND(&h->origins) = origin;
    }
    return id;
}

/* Setters add up, as when each gives one attribute. But once the handle has been used, a setter
 * that comes again starts afresh. */
static void change_handle(struct plg_handles *h, struct handle *handle, uint32_t origin)
{
    if (!handle->origins.count) {
        *PLG_APPEND(&handle->origins) = origin_of(h, &(struct open_call){0}, plg_slice_of(""));
    }
    size_t kept = 1;
    for (size_t i = 1; i < handle->origins.count; i++) {
        const uint32_t earlier = handle->origins.items[i];
        const bool replaced = handle->used && strcmp(h->origins.items[earlier].function,
                                                     h->origins.items[origin].function) == 0;
        if (!replaced && (i > 1 || handle->origins.count < CALLS_MAX)) {
            handle->origins.items[kept++] = earlier;
        }
    }
    handle->origins.count = kept;
    *PLG_APPEND(&handle->origins) = origin;
    handle->used = false;
}

static bool was_passed_as(const struct open_call *call, struct plg_slice key,
                          struct plg_slice address)
{
    struct stored_field stored;
    for (size_t at = 0; next_stored(&call->fields, &at, &stored);) {
        if (plg_equal(stored.field.key, key)) {
            return holds_address(&stored.field, address);
        }
    }
    return false;
}

static bool is_given_back(const struct plg_log_record *exit, struct plg_slice key)
{
    for (size_t i = exit->own_count; i < exit->count; i++) {
        if (plg_equal(exit->fields[i].key, key)) {
            return true;
        }
    }
    return false;
}

/* Notes that the call has used the handles that it took, or has destroyed them. */
static void note_uses(struct plg_handles *h, const struct open_call *call,
                      const struct plg_log_record *exit)
{
    struct stored_field stored;
    for (size_t at = 0; h->handles.count && next_stored(&call->fields, &at, &stored);) {
        for (struct addresses each = addresses_in(&stored.field); next_address(&each);) {
            struct handle *handle = handle_at(h, exit, each.address, false);
            if (handle->origins.count && !is_given_back(exit, stored.field.key)) {
                handle->used = true;
                if (has_any_of(plg_contents(&call->function), "destroy free delete release")) {
                    PLG_CLEAR(&handle->origins);
                }
            }
        }
    }
}

/* The members of a struct that comes back are not the call's work, so only whole values count. */
static void note_handles(struct plg_handles *h, const struct open_call *call,
                         const struct plg_log_record *exit)
{
    for (size_t i = exit->places[PLG_KEY_EVENT]; i < exit->count; i++) {
        const struct plg_field *field = exit->fields + i;
        for (struct addresses each = addresses_in(field);
             next_address(&each) && !plg_contains(field->key, ".");) {
            const bool changes = was_passed_as(call, field->key, each.address);
            /* A getter's result is often a handle that exists already. */
            const bool gets = plg_is_own_field(exit, i, PLG_KEY_RESULT) &&
                              has_any_of(plg_contents(&call->function), "get query");
            const uint32_t origin = origin_of(h, call, field->key);
            struct handle *handle = handle_at(h, exit, each.address, true);
            if (changes) {
                change_handle(h, handle, origin);
            } else if (!gets || handle->from_getter || !handle->origins.count) {
                handle->origins.count = 0;
                *PLG_APPEND(&handle->origins) = origin;
                handle->from_getter = gets;
            }
        }
    }
}

/* --- The table. */

static void enter_call(struct plg_handles *h, const struct plg_log_record *record)
{
    if (!h->unused_calls.count) {
        *PLG_APPEND(&h->unused_calls) = (uint32_t)h->calls.count;
        *PLG_APPEND(&h->calls) = (struct open_call){0};
    }
    const uint32_t number = h->unused_calls.items[--h->unused_calls.count];
    struct open_call *call = h->calls.items + number;
    call->function.length = call->fields.length = 0;
    plg_append(&call->function, plg_function_of(record));
    plg_append(&call->fields, plg_contents(&h->expanded));
    plg_track_scopes(&h->tracker, record, number);
}

struct plg_handles *plg_new_handles(const struct plg_key_patterns *ignored)
{
    struct plg_handles *handles = plg_filled(1, sizeof *handles, 0);
    handles->ignored = ignored;
    return handles;
}

const struct plg_log_record *plg_expand_handles(struct plg_handles *h,
                                                const struct plg_log_record *record)
{
    if (record->event == PLG_NO_EVENT && !h->handles.count) {
        return record;
    }
    const struct plg_log_record *normal = plg_normalise(&h->normaliser, record);
    if (record->event == PLG_EXITS_SCOPE) {
        const uint32_t number = plg_track_scopes(&h->tracker, record, PLG_NO_ID).entry;
        if (number != PLG_NO_ID) {
            note_uses(h, h->calls.items + number, normal);
            note_handles(h, h->calls.items + number, normal);
            *PLG_APPEND(&h->unused_calls) = number;
        }
        return record;
    }
    const bool has_handles = expand_arguments(h, normal);
    if (record->event == PLG_ENTERS_SCOPE) {
        enter_call(h, record);
    }
    return has_handles ? with_expanded(h, normal) : record;
}

void plg_free_handles(struct plg_handles *h)
{
    for (size_t i = 0; i < h->handles.count; i++) {
        free(h->handles.items[i].origins.items);
    }
    for (size_t i = 0; i < h->origins.count; i++) {
        free(h->origins.items[i].function);
        free(h->origins.items[i].fields.text);
    }
    for (size_t i = 0; i < h->calls.count; i++) {
        free(h->calls.items[i].function.text);
        free(h->calls.items[i].fields.text);
    }
    plg_free_ids(&h->handle_ids);
    plg_free_ids(&h->origin_ids);
    plg_free_scope_tracker(&h->tracker);
    plg_free_normaliser(&h->normaliser);
    free(h->handles.items);
    free(h->origins.items);
    free(h->calls.items);
    free(h->unused_calls.items);
    free(h->expanded.text);
    free(h->key.text);
    free(h->scratch.text);
    free(h->fields.items);
    free(h);
}
