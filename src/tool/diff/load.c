/* Reads a run once, so that it may come from a pipe. */
#include "tool/cli.h"
#include "tool/diff/diff.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static _Noreturn void fail_temporary(void)
{
    plg_hide_progress();
    plg_cli_die("cannot use a temporary file (TMPDIR says where): %s", strerror(errno));
}

static FILE *open_temporary(void)
{
    const char *directory = getenv("TMPDIR");
    char *path = plg_cli_format("%s/paramlog-XXXXXX", directory && *directory ? directory : "/tmp");
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!file) {
        fail_temporary();
    }
    unlink(path);
    free(path);
    return file;
}

void plg_fetch_form(const struct plg_diff *diff, int side, uint32_t line, struct plg_buffer *form)
{
    const struct plg_diff_form *kept = plg_form_at(diff, side, line);
    form->length = 0;
    plg_reserve(form, kept->length);
    form->length = kept->length;
    if (pread(fileno(diff->form_texts), form->text, form->length, (off_t)kept->offset) !=
        (ssize_t)form->length) {
        fail_temporary();
    }
}

uint32_t plg_name_id(struct plg_diff *diff, struct plg_slice name)
{
    bool fresh;
    const uint32_t id = plg_id_of(&diff->name_ids, plg_hash_text(name), &fresh);
    if (fresh) {
        diff->names = plg_grow(diff->names, id, sizeof *diff->names);
        diff->names[id] = plg_cli_format("%.*s", (int)name.length, name.text);
    }
    return id;
}

static uint32_t kind_id(struct plg_diff *diff, uint64_t hash, const struct plg_entry *entry)
{
    bool fresh;
    const uint32_t id = plg_id_of(&diff->kind_ids, hash, &fresh);
    if (fresh) {
        const struct plg_slice event = plg_own_value(entry, "event");
        diff->kinds = plg_grow(diff->kinds, id, sizeof *diff->kinds);
        diff->kinds[id] =
            (struct plg_diff_kind){.function = plg_name_id(diff, plg_function_of(entry)),
                                   .enters = plg_equal(event, plg_slice_of("enter")),
                                   .exits = plg_equal(event, plg_slice_of("exit"))};
    }
    return id;
}

static bool has_fraction(const char *value)
{
    return (plg_is_digit(*value) || *value == '-' || *value == '[') && strpbrk(value, ".e");
}

static struct plg_diff_form describe_form(struct plg_diff *diff, const struct plg_buffer *form,
                                          const struct plg_entry *entry)
{
    struct plg_diff_form result = {.offset = diff->form_bytes, .length = (uint32_t)form->length};
    uint64_t kind = 0;
    struct plg_form_field field;
    for (size_t at = 0; plg_next_field(form, &at, &field);) {
        if (field.role >= PLG_ROLE_FILE) {
            continue;
        }
        const uint64_t hash =
            plg_hash_text((struct plg_slice){field.key, (size_t)(form->text + at - field.key)});
        result.exact = plg_hash_more(result.exact, hash);
        if (field.role <= PLG_ROLE_ARGUMENT && !has_fraction(field.value)) {
            result.outline = plg_hash_more(result.outline, hash);
        }
        if (field.role == PLG_ROLE_IDENTITY) {
            kind = plg_hash_more(kind, hash);
        }
    }
    result.kind = kind_id(diff, kind, entry);
    return result;
}

static uint32_t form_id(struct plg_diff *diff, const struct plg_buffer *form,
                        const struct plg_entry *entry)
{
    bool fresh;
    const uint32_t id = plg_id_of(&diff->form_ids, plg_hash_text(plg_contents(form)), &fresh);
    if (fresh) {
        diff->forms = plg_grow(diff->forms, id, sizeof *diff->forms);
        diff->forms[id] = describe_form(diff, form, entry);
        if (fwrite(form->text, 1, form->length, diff->form_texts) != form->length) {
            fail_temporary();
        }
        diff->form_bytes += form->length;
    }
    return id;
}

static uint32_t thread_id(struct plg_diff *diff, struct plg_run *run, struct plg_ids *ids,
                          const struct plg_entry *entry)
{
    const struct plg_field *pid = &entry->fields[PLG_AT_PID], *tid = &entry->fields[PLG_AT_TID];
    const struct plg_slice name = {pid->key.text,
                                   (size_t)(tid->value.text - pid->key.text) + tid->value.length};
    bool fresh;
    const uint32_t id = plg_id_of(ids, plg_hash_text(name), &fresh);
    if (fresh) {
        *PLG_APPEND(run->threads, run->thread_count) =
            (struct plg_diff_thread){.name = plg_name_id(diff, name)};
    }
    return id;
}

/* Returns the line's scope. An exit also closes inner scopes that a longjmp left. */
static uint32_t follow_scopes(struct plg_diff_thread *thread, const struct plg_diff_kind *kind,
                              const struct plg_entry *entry, uint32_t line)
{
    const uint32_t innermost = thread->depth ? thread->open[thread->depth - 1].line : PLG_NO_ID;
    if (!kind->enters && !kind->exits) {
        return innermost;
    }
    const uint64_t span = plg_hash_text(plg_own_value(entry, "span_id"));
    if (kind->enters) {
        *PLG_APPEND(thread->open, thread->depth) = (struct plg_open_scope){span, line};
        return innermost;
    }
    for (size_t depth = thread->depth; depth-- > 0;) {
        if (thread->open[depth].span == span) {
            thread->depth = depth;
            return thread->open[depth].line;
        }
    }
    return innermost;
}

static bool names_dump(const struct plg_buffer *form)
{
    /* Keys and values have no control byte, so these are roles. */
    return memchr(form->text, PLG_ROLE_FILE, form->length) ||
           memchr(form->text, PLG_ROLE_HASHED_FILE, form->length);
}

bool plg_load_run(struct plg_diff *diff, int side)
{
    struct plg_run *run = &diff->runs[side];
    struct plg_buffer form = {0};
    struct plg_ids threads = {0};
    uint64_t dropped = 0, truncated = 0;
    diff->form_texts = diff->form_texts ? diff->form_texts : open_temporary();
    struct plg_log *log = plg_log_open(&run->path, 1, 0);
    for (const struct plg_entry *entry; (entry = plg_log_next(log));) {
        plg_make_form(&form, entry, &diff->ignored);
        struct plg_diff_line line = {.number = entry->line_number,
                                     .form = form_id(diff, &form, entry),
                                     .thread = thread_id(diff, run, &threads, entry),
                                     .caller =
                                         plg_name_id(diff, entry->fields[PLG_AT_CALLER].value),
                                     .partner = PLG_NO_ID,
                                     .has_dump = names_dump(&form)};
        struct plg_diff_thread *thread = &run->threads[line.thread];
        struct plg_diff_kind *kind = &diff->kinds[diff->forms[line.form].kind];
        kind->in_run[side] = true;
        line.scope = follow_scopes(thread, kind, entry, run->line_count);
        *PLG_APPEND(thread->lines.items, thread->lines.count) = run->line_count;
        *PLG_APPEND(run->lines, run->line_count) = line;
        dropped += plg_dropped_before(entry);
        truncated += plg_ends_with(entry->line, " truncated=true");
    }
    const bool read = plg_log_close(log);
    if (fflush(diff->form_texts) != 0) {
        fail_temporary();
    }
    if (dropped) {
        plg_cli_warn("%s: lines that the logger dropped: %" PRIu64, run->name, dropped);
    }
    if (truncated) {
        plg_cli_warn("%s: truncated lines, compared as far as they go: %" PRIu64, run->name,
                     truncated);
    }
    free(form.text);
    plg_free_ids(&threads);
    return read;
}

void plg_free_diff(struct plg_diff *diff)
{
    for (struct plg_run *run = diff->runs; run < diff->runs + PLG_SIDES; run++) {
        for (uint32_t i = 0; i < run->thread_count; i++) {
            free(run->threads[i].lines.items);
            free(run->threads[i].open);
        }
        free(run->threads);
        free(run->lines);
        free(run->name);
    }
    for (uint32_t i = 0; i < diff->name_ids.count; i++) {
        free(diff->names[i]);
    }
    free((void *)diff->names);
    free(diff->ignored.patterns);
    free(diff->forms);
    free(diff->kinds);
    plg_free_ids(&diff->form_ids);
    plg_free_ids(&diff->kind_ids);
    plg_free_ids(&diff->name_ids);
    if (diff->form_texts) {
        fclose(diff->form_texts);
    }
}
