/* A forked child is named by its place in the order of forks, which is the same in each run. Other
 * processes find each other through a mark on the directory, which ends with its holder. */
#include "runtime/dump_owner.h"

#include "os/lock.h"
#include "os/os.h"
#include "sink/path.h"
#include "text/digits.h"
#include "text/hash.h"
#include "text/slice.h"

#define LINEAGE_MAX 40

/* These two change only in a child that has one thread. */
static char lineage[PLG_OWNER_ROOM];
static uint32_t pid_of_lineage;

static atomic_uint forks_so_far; /* relaxed: it publishes nothing */
static _Thread_local unsigned this_fork;

static struct {
    struct plg_lock lock;
    int descriptor;
    struct plg_os_identity directory;
    bool contested;
} dump_claim;

/* The host may have closed the descriptor, and have a file of its own under that number. */
static void release_dump_claim(void)
{
    if (dump_claim.directory.exists &&
        plg_os_same_file(plg_os_identify(dump_claim.descriptor), dump_claim.directory)) {
        plg_os_close(dump_claim.descriptor);
    }
    dump_claim.directory = (struct plg_os_identity){0};
    dump_claim.contested = false;
}

void plg_start_lineage(void)
{
    pid_of_lineage = plg_os_process_id();
}

void plg_count_fork(void)
{
    this_fork = atomic_fetch_add_explicit(&forks_so_far, 1, memory_order_relaxed) + 1;
}

void plg_extend_lineage(void)
{
    const size_t length = strlen(lineage);
    if (length < LINEAGE_MAX) {
        *plg_put_u64(plg_put(lineage + length, ".fork"), this_fork) = '\0';
        pid_of_lineage = plg_os_process_id();
    }
    atomic_store_explicit(&forks_so_far, 0, memory_order_relaxed);
    plg_reset_lock(&dump_claim.lock);
    release_dump_claim();
}

void plg_end_dump_claim(void)
{
    if (plg_lock_within(&dump_claim.lock, 0)) {
        release_dump_claim();
        plg_unlock(&dump_claim.lock);
    }
}

/* If the directory cannot be had, the dump will fail and say why. */
static void claim_directory(char *path)
{
    if (dump_claim.directory.exists &&
        plg_os_same_file(plg_os_identify_path(path), dump_claim.directory)) {
        return;
    }
    release_dump_claim();
    plg_make_parent_directories(path);
    if (plg_os_open(path, PLG_OS_DIRECTORY, &dump_claim.descriptor) == 0) {
        const uint32_t mark = (uint32_t)plg_hash(lineage, strlen(lineage));
        dump_claim.directory = plg_os_identify(dump_claim.descriptor);
        dump_claim.contested = plg_os_mark_directory(dump_claim.descriptor, mark);
    }
}

char *plg_put_dump_owner(char *out, char *directory)
{
    /* A child that was made without the fork handlers has its parent's lineage. */
    bool needs_pid = plg_os_process_id() != pid_of_lineage;
    if (!needs_pid && plg_lock(&dump_claim.lock)) {
        claim_directory(directory);
        needs_pid = dump_claim.contested;
        plg_unlock(&dump_claim.lock);
    }
    return needs_pid ? plg_put_i64(plg_put(out, ".pid"), plg_os_process_id())
                     : plg_put(out, lineage);
}
