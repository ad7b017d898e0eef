/* A forked child is named by its place in the order of forks, which is the same in each run. Other
 * processes find each other through a lock on the directory, which ends with its holder. */
#include "tensor/dump_owner.h"

#include "os/wait.h"
#include "sink/identity.h"
#include "sink/streams.h"
#include "tensor/dump_file.h"
#include "text/digits.h"
#include "text/hash.h"
#include "text/slice.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#define LINEAGE_MAX 40

/* These two change only in a child that has one thread. */
static char lineage[PLG_OWNER_ROOM];
static pid_t pid_of_lineage;

static atomic_uint forks_so_far; /* relaxed: it publishes nothing */
static _Thread_local unsigned this_fork;

static struct {
    struct plg_lock lock;
    int descriptor;
    struct plg_identity directory;
    bool contested;
} dump_claim;

/* The host may have closed the descriptor, and have a file of its own under that number. */
static void release_dump_claim(void)
{
    if (dump_claim.directory.open &&
        plg_same_file(plg_identify(dump_claim.descriptor), dump_claim.directory)) {
        close(dump_claim.descriptor);
    }
    dump_claim.directory = (struct plg_identity){0};
    dump_claim.contested = false;
}

static void count_fork(void)
{
    this_fork = atomic_fetch_add_explicit(&forks_so_far, 1, memory_order_relaxed) + 1;
}

static void extend_lineage(void)
{
    const int saved = errno;
    const size_t length = strlen(lineage);
    if (length < LINEAGE_MAX) {
        *plg_put_u64(plg_put(lineage + length, ".fork"), this_fork) = '\0';
        pid_of_lineage = getpid();
    }
    atomic_store_explicit(&forks_so_far, 0, memory_order_relaxed);
    plg_reset_lock(&dump_claim.lock);
    release_dump_claim();
    errno = saved;
}

__attribute__((constructor(101))) static void start_lineage(void)
{
    pid_of_lineage = getpid();
    pthread_atfork(count_fork, NULL, extend_lineage);
}

__attribute__((destructor(101))) static void end_dump_claim(void)
{
    if (plg_lock_within(&dump_claim.lock, 0)) {
        release_dump_claim();
        plg_unlock(&dump_claim.lock);
    }
}

/* A directory takes only shared locks, so this takes one and then looks for another's. Each lineage
 * has a byte of its own. */
static bool lock_finds_rival(int directory)
{
    struct flock byte = {.l_type = F_RDLCK,
                         .l_start = (off_t)(plg_hash(lineage, strlen(lineage)) % INT32_MAX),
                         .l_len = 1};
    if (fcntl(directory, F_OFD_SETLK, &byte) != 0) {
        return false;
    }
    byte.l_type = F_WRLCK;
    return fcntl(directory, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

/* If the directory cannot be had, the dump will fail and say why. */
static void claim_directory(char *path)
{
    if (dump_claim.directory.open && plg_same_file(plg_identify_path(path), dump_claim.directory)) {
        return;
    }
    release_dump_claim();
    plg_make_parent_directories(path);
    dump_claim.descriptor = plg_above_streams(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    dump_claim.directory = plg_identify(dump_claim.descriptor);
    dump_claim.contested = lock_finds_rival(dump_claim.descriptor);
}

char *plg_put_dump_owner(char *out, char *directory)
{
    /* A child that was made without the fork handlers has its parent's lineage. */
    bool needs_pid = getpid() != pid_of_lineage;
    if (!needs_pid && plg_lock(&dump_claim.lock)) {
        claim_directory(directory);
        needs_pid = dump_claim.contested;
        plg_unlock(&dump_claim.lock);
    }
    return needs_pid ? plg_put_i64(plg_put(out, ".pid"), getpid()) : plg_put(out, lineage);
}
