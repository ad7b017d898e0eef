#include "runtime/recording.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/os.h"
#include "record/stamp.h"
#include "runtime/drain.h"
#include "runtime/state.h"
#include "sink/log_file.h"
#include "sink/path.h"

#include <errno.h>

_Atomic(struct plg_recorder *) plg_recorder_in_use;

/* Stands for a file that the first record will open. No ring or plan ever belongs to it. */
static struct plg_recorder unopened;

/* Under the registry lock. A file that is left stays mapped, as a thread may be in mid-record. */
static struct plg_recorder *last_opened;
/* Every file that this process has mapped. */
static struct mapped_file {
    const struct plg_recorder *recorder;
    struct mapped_file *next;
} * mapped_files;
static char last_pattern[PLG_PATH_MAX];

/* Release pairs with the acquire in place_record. */
static void use_recorder(struct plg_recorder *recorder)
{
    atomic_store_explicit(&plg_recorder_in_use, recorder, memory_order_release);
}

/* Three strings, each with its NUL. They hold for the records from now on. */
static void define_fields(struct plg_recorder *recorder, bool if_changed)
{
    static struct plg_constants defined;
    static char text[sizeof defined];
    if (recorder->header->fields_lost_at ||
        (if_changed && strcmp(defined.json, plg_settings.constants.json) == 0)) {
        return;
    }
    defined = plg_settings.constants;
    const char *const parts[] = {defined.keys, defined.logfmt, defined.json};
    char *out = text;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        out = plg_put(out, parts[i]);
        *out++ = '\0';
    }
    if (!plg_define(recorder, PLG_DEFINES_FIELDS, 0,
                    (struct plg_slice){text, (size_t)(out - text)})) {
        __atomic_store_n(&recorder->header->fields_lost_at, plg_now(true), __ATOMIC_RELAXED);
        plg_warn("the recorder has no room for new fields, so its lines have none from now on; "
                 "raise recorder_size");
    }
}

static void warn_of_idle_outputs(void)
{
    static bool warned;
    for (int i = plg_outputs_in_use(&plg_settings); i < PLG_OUTPUTS && !warned; i++) {
        if (plg_settings.outputs[i].target != PLG_TARGET_NONE) {
            warned = true;
            plg_warn("mode=recorder uses only output, so output2 to output4 get no lines");
        }
    }
}

void plg_configure_recorder(void)
{
    const struct plg_output_settings *output = plg_settings.outputs;
    warn_of_idle_outputs();
    if (plg_settings.mode != PLG_MODE_RECORDER) {
        use_recorder(NULL);
    } else if (last_opened && output->target == PLG_TARGET_FILE &&
               strcmp(output->path, last_pattern) == 0) {
        define_fields(last_opened, true);
        use_recorder(last_opened);
    } else {
        use_recorder(&unopened);
    }
}

static struct plg_recorder *open_output(void)
{
    static char path[PLG_PATH_ROOM + 64];
    const struct plg_output_settings *output = plg_settings.outputs;
    if (output->target != PLG_TARGET_FILE) {
        plg_warn("mode=recorder needs a path as its output; logging in sync mode");
        return NULL;
    }
    plg_finish_path(path, output->path);
    struct mapped_file *file = plg_keep(sizeof *file);
    const int error =
        file ? plg_open_recorder(path, (size_t)plg_settings.recorder_size, &last_opened) : ENOMEM;
    if (error) {
        plg_warn("cannot record to ", path, ": ",
                 error == EEXIST ? "another kind of file is there, or at that name with .1 to .4"
                                 : plg_os_error_text(error),
                 "; logging to stderr");
        return NULL;
    }
    *file = (struct mapped_file){last_opened, mapped_files};
    mapped_files = file;
    memcpy(last_pattern, output->path, sizeof last_pattern);
    define_fields(last_opened, false);
    return last_opened;
}

static bool wants_layout(struct plg_recorder *recorder, struct plg_plan *plan)
{
    return !plg_is_defined(plan, recorder) &&
           !atomic_load_explicit(&recorder->refuses_layouts, memory_order_relaxed);
}

/* The recorder in use, with the plan defined in it if there is room; NULL if there is none. */
static struct plg_recorder *recorder_for(struct plg_plan *plan)
{
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_relaxed);
    if (recorder == &unopened) {
        recorder = open_output();
        use_recorder(recorder);
    }
    if (recorder && wants_layout(recorder, plan)) {
        const struct plg_slice layout = {(const char *)plan->layout, plan->layout->size};
        if (plg_define(recorder, PLG_DEFINES_LAYOUT, plan->id, layout)) {
            atomic_store_explicit(&plan->defined_in, recorder, memory_order_release);
        } else {
            atomic_store_explicit(&recorder->refuses_layouts, true, memory_order_relaxed);
            plg_warn("the recorder has no room for more call sites, and counts their lines as "
                     "dropped; raise recorder_size");
        }
    }
    return recorder;
}

/* As recorder_for, but it takes the lock, and only if there is something to do. */
static struct plg_recorder *with_layout(struct plg_recorder *recorder, struct plg_plan *plan)
{
    if (wants_layout(recorder, plan)) {
        const struct plg_host_state host = plg_enter_library();
        if (plg_lock(&plg_registry_lock)) {
            recorder = recorder_for(plan);
            plg_unlock(&plg_registry_lock);
        }
        plg_leave_library(host);
    }
    return recorder;
}

/* Acquire pairs with use_recorder. The note is read only once the process has ended, so its stores
 * are relaxed, and the fence only keeps them ahead of a fault. */
void plg_note_call(struct plg_recorder_ring *ring, struct plg_plan *plan)
{
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire);
    recorder = recorder && plan ? with_layout(recorder, plan) : recorder;
    const bool reads = recorder && plan && plg_is_defined(plan, recorder);
    if (!recorder || !((ring->recorder == recorder && ring->block) ||
                       (reads && plg_next_block(recorder, ring, 0)))) {
        return;
    }
    /* The inline path may have begun a record here, and given it up. */
    if (plg_block_has_room(recorder, ring, sizeof(struct plg_record))) {
        memset(ring->block->bytes + ring->used, 0, sizeof(struct plg_record));
    }
    __atomic_store_n(&ring->block->header.reading_thread, plg_thread.tid, __ATOMIC_RELAXED);
    __atomic_store_n(&ring->block->header.reading_plan, reads ? plan->id + 1 : 0, __ATOMIC_RELAXED);
    atomic_signal_fence(memory_order_seq_cst);
}

bool plg_record_slowly(struct plg_recorder *recorder, struct plg_recorder_ring *ring,
                       struct plg_plan *plan, struct plg_record *record,
                       const struct plg_mark *mark)
{
    recorder = with_layout(recorder, plan);
    if (!recorder) {
        return false;
    }
    /* A block is left once the inline path has no use for the rest. */
    uint32_t most = plg_record_stride(record) + (uint32_t)sizeof *mark;
    most = most > PARAMLOG_LEAST_ROOM_ ? most : PARAMLOG_LEAST_ROOM_ + 1;
    if (plg_is_defined(plan, recorder) &&
        (plg_block_has_room(recorder, ring, most) || plg_next_block(recorder, ring, most))) {
        plg_mark_if_new(record, mark, &ring->mark);
        const uint32_t stride = plg_record_stride(record);
        paramlog_warm_(memcpy(ring->block->bytes + ring->used, record, stride), stride);
        plg_block_commit(ring, stride);
    } else {
        plg_drop_line();
    }
    return true;
}

/* A forked child no longer has the file that the ring was in. */
void plg_repair_recording(struct plg_recorder_ring *ring)
{
    if (ring->recorder &&
        ring->recorder == atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire)) {
        plg_repair_ring(ring);
        plg_note_call(ring, NULL);
    }
}

/* Acquire pairs with use_recorder; the count itself publishes nothing. */
void plg_drop_line(void)
{
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire);
    if (recorder && recorder != &unopened) {
        __atomic_fetch_add(&recorder->header->dropped, 1, __ATOMIC_RELAXED);
    } else {
        plg_count_drop();
    }
}

void plg_note_exit_in_recorder(void)
{
    for (const struct mapped_file *file = mapped_files; file; file = file->next) {
        __atomic_store_n(&file->recorder->header->exited, 1, __ATOMIC_RELAXED);
    }
}

void plg_unmap_recorders(void)
{
    for (; mapped_files; mapped_files = mapped_files->next) {
        plg_os_unmap_file(mapped_files->recorder->header, mapped_files->recorder->size);
    }
}

void plg_forget_recorder(void)
{
    mapped_files = NULL;
    last_opened = NULL;
    plg_configure_recorder();
}
