/* Files: opening, reading and writing them, the standard streams, names and mappings. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/internal.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <paramlog.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Open files */

#define HIGH_DESCRIPTOR 200

/* Moves a new descriptor off 0 to 2, where the host's own output would land in our file. If it can,
 * it also leaves the low numbers, which the host would be given first after closing them all. */
int plg_move_descriptor_up(int fd)
{
    if (fd < 0 || fd >= HIGH_DESCRIPTOR) {
        return fd;
    }
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (moved < 0 && fd > STDERR_FILENO) {
        return fd;
    }
    moved = moved < 0 ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : moved;
    close(fd);
    return moved;
}

/* Without O_NONBLOCK, opening a FIFO would wait for its other end. */
static int open_file(const char *path, enum plg_os_purpose purpose, bool may_create, mode_t mode)
{
    static const int flags[] = {[PLG_OS_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
                                [PLG_OS_CREATE] = O_WRONLY | O_CREAT | O_EXCL,
                                [PLG_OS_READ] = O_RDONLY,
                                [PLG_OS_CHANGE] = O_RDWR,
                                [PLG_OS_MAP] = O_RDWR | O_CREAT,
                                [PLG_OS_DIRECTORY] = O_RDONLY | O_DIRECTORY};
    const int wanted = may_create ? flags[purpose] : flags[purpose] & ~O_CREAT;
    return plg_move_descriptor_up(open(path, wanted | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, mode));
}

/* Relaxed: it is set before the process has a second thread. */
static atomic_bool files_are_private;

void paramlog_keep_files_private_(void)
{
    atomic_store_explicit(&files_are_private, true, memory_order_relaxed);
}

int plg_os_open(const char *path, enum plg_os_purpose purpose, int *file)
{
    const bool is_private = atomic_load_explicit(&files_are_private, memory_order_relaxed);
    *file = open_file(path, purpose, true, is_private ? 0600 : 0666);
    return *file < 0 ? errno : 0;
}

/* A new file is its owner's alone until it has the model's group. If it cannot have that group,
 * the one that it has gets no more than everyone else. */
static void copy_permissions(int model, const struct stat *status, int file)
{
    mode_t mode = status->st_mode & 0777;
    if (fchown(file, status->st_uid, status->st_gid) == 0 ||
        fchown(file, (uid_t)-1, status->st_gid) == 0) {
        plg_copy_access_list(model, file);
    } else {
        mode &= (mode_t)(~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3);
    }
    fchmod(file, mode);
}

/* Writes the path by which a process can reach its own open file. */
enum { OWN_PATH_ROOM = 32 };
static const char *path_of_descriptor(char path[OWN_PATH_ROOM], int file)
{
    static const char folder[] = "/dev/fd/";
    char *start = path + OWN_PATH_ROOM - 1;
    *start = '\0';
    do {
        *--start = (char)('0' + file % 10);
    } while (file /= 10);
    return memcpy(start - (sizeof folder - 1), folder, sizeof folder - 1);
}

/* A file with no name leaves nothing behind if the process is killed. `room` is for a path. */
static bool make_from_nameless_file(const char *path, int model, const struct stat *status,
                                    char *room)
{
    char *slash = strrchr(memcpy(room, path, strlen(path) + 1), '/');
    memcpy(slash ? slash + 1 : room, ".", sizeof ".");
    const int file = plg_move_descriptor_up(plg_open_nameless_file(room));
    if (file < 0) {
        return false;
    }
    copy_permissions(model, status, file);
    const bool exists =
        linkat(AT_FDCWD, path_of_descriptor(room, file), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ||
        errno == EEXIST;
    close(file);
    return exists;
}

/* The file gets its name only once it has its permissions, or the next one might be modelled on a
 * file that is half made. If another writer was first, `link` fails and that file serves. It is not
 * inlined, so that a first line does not need the stack for its path. */
static __attribute__((noinline)) void make_file_like(const char *path, int model,
                                                     const struct stat *status)
{
    static const char suffix[] = ".new";
    enum { ID_DIGITS = 8 };
    char draft[PLG_PATH_ROOM + sizeof ".1" + sizeof suffix + ID_DIGITS];
    if (make_from_nameless_file(path, model, status, draft)) {
        return;
    }
    char *out = stpcpy(stpcpy(draft, path), suffix);
    const uint64_t id = plg_os_thread_id();
    for (int digit = 0; digit < ID_DIGITS; digit++) {
        *out++ = "0123456789abcdef"[id >> 4 * digit & 15];
    }
    *out = '\0';
    const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) {
        copy_permissions(model, status, file);
        close(file);
        const int ignored = link(draft, path);
        (void)ignored;
        unlink(draft);
    }
}

/* Another writer may move the new file away before it is opened. Where no link can be made, the
 * file gets the model's mode less the umask. */
int plg_os_open_like(const char *path, enum plg_os_purpose purpose, int model, int *file)
{
    enum { TRIES = 8 };
    struct stat status;
    if (fstat(model, &status) != 0 || !S_ISREG(status.st_mode)) {
        return plg_os_open(path, purpose, file);
    }
    for (int tries = 1;; tries++) {
        *file = open_file(path, purpose, tries == TRIES, status.st_mode & 0777);
        if (*file >= 0 || errno != ENOENT || tries == TRIES) {
            break;
        }
        make_file_like(path, model, &status);
    }
    return *file < 0 ? errno : 0;
}

/* A process loses its fcntl locks on a file when it closes any descriptor of that. */
int plg_os_read_stream(int stream, int *file)
{
    char path[OWN_PATH_ROOM];
    return plg_may_be_locked(stream)
               ? EBUSY
               : plg_os_open(path_of_descriptor(path, stream), PLG_OS_READ, file);
}

/* The descriptor is closed even if a signal interrupts this. */
int plg_os_close(int file)
{
    return close(file) != 0 && errno != EINTR ? errno : 0;
}

static struct plg_os_identity identity_of(int file, const char *path)
{
    struct plg_os_identity identity = {0};
    struct stat status;
    if (!plg_identify_quickly(file, path, &identity) &&
        (path ? stat(path, &status) : fstat(file, &status)) == 0) {
        identity = (struct plg_os_identity){true,
                                            S_ISREG(status.st_mode),
                                            S_ISCHR(status.st_mode),
                                            (uint64_t)status.st_dev,
                                            status.st_ino,
                                            (uint64_t)status.st_size};
    }
    return identity;
}

struct plg_os_identity plg_os_identify(int file)
{
    return identity_of(file, NULL);
}

struct plg_os_identity plg_os_identify_path(const char *path)
{
    return identity_of(PLG_OS_NO_FILE, path);
}

uint64_t plg_os_time_written(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return 0;
    }
    return (uint64_t)status.PLG_WRITTEN_AT.tv_sec * 1000000000 +
           (uint64_t)status.PLG_WRITTEN_AT.tv_nsec;
}

/* macOS and NetBSD send SIGPIPE to any thread, so blocking it in this one is not enough. They have
 * a switch for it instead, which the host shares and so gets back. */
static ssize_t write_quietly(int file, const void *bytes, size_t size)
{
#ifdef F_SETNOSIGPIPE
    if (fcntl(file, F_GETNOSIGPIPE) == 0 && fcntl(file, F_SETNOSIGPIPE, 1) == 0) {
        const ssize_t result = write(file, bytes, size);
        const int error = errno;
        fcntl(file, F_SETNOSIGPIPE, 0);
        errno = error;
        return result;
    }
#endif
    return write(file, bytes, size);
}

int plg_os_write(int file, const void *bytes, size_t size, size_t *written,
                 const struct plg_os_blocked *blocked)
{
    const ssize_t result = write_quietly(file, bytes, size);
    const int error = result < 0 ? errno : result == 0 ? EIO : 0;
    *written = error ? 0 : (size_t)result;
    plg_cancel_write_signal(blocked, error);
    return error;
}

/* A search for data takes the file's lock in the kernel, which a write holds to its end. A file's
 * size grows a page at a time meanwhile, and asking for that takes no lock. */
void plg_os_await_writes(int file)
{
#ifdef SEEK_DATA
    lseek(file, 0, SEEK_DATA);
#else
    (void)file;
#endif
}

int plg_os_read_at(int file, uint64_t offset, void *bytes, size_t size, size_t *got)
{
    const ssize_t result = pread(file, bytes, size, (off_t)offset);
    *got = result < 0 ? 0 : (size_t)result;
    return result < 0 ? errno : 0;
}

/* Lines must follow stderr when the host redirects it, and must stay out of a data file that was
 * given number 2 because the host had closed stderr. The kernel keeps no record of which happened.
 * "Write to whatever is there" would damage data, and "only to the file that was there at the
 * start" would silence every daemon, so this goes by the marks that an accident leaves. */

static struct plg_os_identity streams_at_start[3];

void plg_note_streams(void)
{
    for (int fd = 0; fd < 3; fd++) {
        streams_at_start[fd] = plg_os_identify(fd);
    }
}

/* A redirection is meant to be inherited, so it is never close-on-exec. */
static bool is_inherited(int fd)
{
    return fcntl(fd, F_GETFD) == 0;
}

/* After a close-all, the host's next files get 0, 1 and 2 in turn. So stdin is then closed, or is a
 * data file or one end of a new pipe, and not the device or pipe that a daemon or a parent sets. */
static bool all_streams_were_closed(void)
{
    const struct plg_os_identity input = plg_os_identify(STDIN_FILENO);
    struct stat status;
    if (plg_os_same_file(input, streams_at_start[STDIN_FILENO])) {
        return false;
    }
    if (fstat(STDIN_FILENO, &status) != 0 || !is_inherited(STDIN_FILENO)) {
        return true;
    }
    return S_ISFIFO(status.st_mode) ? plg_os_same_file(input, plg_os_identify(STDOUT_FILENO))
                                    : !S_ISCHR(status.st_mode);
}

static bool is_redirected(int fd, struct plg_os_identity now)
{
    const int other = fd == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO;
    if (!is_inherited(fd)) {
        return false;
    }
    /* One file on both streams is no accident. */
    return plg_os_same_file(now, plg_os_identify(other)) ||
           (streams_at_start[fd].exists && !all_streams_were_closed());
}

struct plg_os_identity plg_os_identify_stream(int stream)
{
    const struct plg_os_identity now = plg_os_identify(stream);
    return plg_os_same_file(now, streams_at_start[stream]) || is_redirected(stream, now)
               ? now
               : (struct plg_os_identity){0};
}

bool plg_os_is_terminal(int file)
{
    return isatty(file);
}

bool plg_os_writes_whole(int device)
{
    return !(fcntl(device, F_GETFL) & O_NONBLOCK);
}

void plg_os_make_writes_whole(int device)
{
    fcntl(device, F_SETFL, fcntl(device, F_GETFL) & ~O_NONBLOCK);
}

/* The names of files: moving and removing them, links and directories. */

#define LINKS_FOLLOWED 40

/* The standard locks belong to the process, so they do not tell two copies of the library in it
 * apart, and end when it closes any descriptor of the directory. */
#ifdef F_OFD_SETLK
enum { SET_MARK = F_OFD_SETLK, FIND_MARK = F_OFD_GETLK };
#else
enum { SET_MARK = F_SETLK, FIND_MARK = F_GETLK };
#endif

int64_t plg_os_disk_usage(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? (int64_t)status.st_blocks * 512 : 0;
}

int plg_os_rename(const char *from, const char *to)
{
    return rename(from, to) != 0 ? errno : 0;
}

/* The empty file is made at `to`, and then the two change places. */
int plg_os_move_aside(const char *from, const char *to, int model)
{
    struct stat status;
    if (fstat(model, &status) != 0) {
        return errno;
    }
    if (unlink(to) == 0 || errno == ENOENT) {
        make_file_like(to, model, &status);
        if (plg_exchange_names(from, to)) {
            return 0;
        }
        unlink(to);
    }
    int fresh;
    const int error = plg_os_rename(from, to);
    if (!error && plg_os_open_like(from, PLG_OS_APPEND, model, &fresh) == 0) {
        close(fresh);
    }
    return error;
}

int plg_os_remove(const char *path)
{
    return unlink(path) != 0 ? errno : 0;
}

int plg_os_make_directory(const char *path)
{
    return mkdir(path, 0777) != 0 ? errno : 0;
}

void plg_os_list_directory(const char *path, void (*visit)(void *user, const char *name),
                           void *user)
{
    const int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        plg_list_and_close(directory, visit, user);
    }
}

struct clearing {
    int directory;
    bool (*chosen)(const char *name);
};

static void remove_if_chosen(void *user, const char *name)
{
    const struct clearing *clearing = user;
    if (clearing->chosen(name)) {
        unlinkat(clearing->directory, name, 0);
    }
}

void plg_os_clear_directory(const char *path, bool (*chosen)(const char *name))
{
    const int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory >= 0) {
        plg_list_and_close(directory, remove_if_chosen, &(struct clearing){directory, chosen});
        rmdir(path);
    }
}

/* realpath would need the file to exist. */
/* It is not inlined, so that only a path that is a link needs the stack for its target. */
static __attribute__((noinline)) void replace_with_target(char *path)
{
    char target[PLG_PATH_MAX];
    ssize_t length;
    for (int i = 0; i < LINKS_FOLLOWED && (length = readlink(path, target, sizeof target)) > 0;
         i++) {
        const char *slash = strrchr(path, '/');
        const size_t kept = slash && target[0] != '/' ? (size_t)(slash + 1 - path) : 0;
        if (kept + (size_t)length >= PLG_PATH_MAX) {
            return;
        }
        memcpy(path + kept, target, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
}

void plg_os_follow_links(char *path)
{
    char first;
    if (readlink(path, &first, 1) > 0) {
        replace_with_target(path);
    }
}

/* A mark is a lock on the byte of that number. A directory takes only shared locks, so this takes
 * one and then asks whether an exclusive one would meet another's. */
bool plg_os_mark_directory(int directory, uint32_t mark)
{
    struct flock byte = {.l_type = F_RDLCK, .l_start = (off_t)(mark % INT32_MAX), .l_len = 1};
    if (fcntl(directory, SET_MARK, &byte) != 0) {
        return false;
    }
    byte.l_type = F_WRLCK;
    return fcntl(directory, FIND_MARK, &byte) == 0 && byte.l_type != F_UNLCK;
}

/* Files that are memory too. */

/* On a file system that has no locks, no one else has one. */
bool plg_os_lock_file(int file)
{
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static int write_zeros(int file, size_t count, const struct plg_os_blocked *blocked)
{
    enum { PIECE = 64 << 10 };
    void *zeros = plg_os_map(PIECE);
    if (!zeros) {
        return ENOMEM;
    }
    int error = 0;
    for (size_t written; count && (!error || error == EINTR); count -= written) {
        error = plg_os_write(file, zeros, count < PIECE ? count : PIECE, &written, blocked);
    }
    plg_os_unmap(zeros, PIECE);
    return error;
}

/* The room is taken now: a full disk would otherwise raise SIGBUS at some later store. */
static int fill_file(int file, const void *start, size_t start_size, size_t size)
{
    struct plg_os_blocked blocked;
    size_t written;
    plg_os_block_signals(&blocked);
    int error = plg_os_write(file, start, start_size, &written, &blocked);
    if (!error && written < start_size) {
        error = ENOSPC;
    } else if (!error) {
        error = plg_reserve_room(file, size);
        plg_cancel_write_signal(&blocked, error);
        if (error == EOPNOTSUPP) {
            error = write_zeros(file, size - start_size, &blocked);
        }
    }
    plg_os_unblock_signals(&blocked);
    return error;
}

int plg_os_map_file(int file, const void *start, size_t start_size, size_t size, void **memory)
{
    int error = fill_file(file, start, start_size, size);
    if (error) {
        return error;
    }
    *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (*memory == MAP_FAILED) {
        return errno;
    }
    error = plg_tie_lock_to_mapping(file, *memory, size);
    if (error) {
        munmap(*memory, size);
    }
    return error;
}

void plg_os_unmap_file(void *memory, size_t size)
{
    plg_untie_lock(memory);
    munmap(memory, size);
}

void plg_os_shorten_file(int file, const void *start, size_t start_size, uint64_t size)
{
    struct plg_os_blocked blocked;
    struct stat status;
    size_t written;
    plg_os_block_signals(&blocked);
    if (fstat(file, &status) == 0 &&
        plg_os_write(file, start, start_size, &written, &blocked) == 0 && written == start_size &&
        ftruncate(file, (off_t)size) == 0) {
        futimens(file, (const struct timespec[]){status.PLG_READ_AT, status.PLG_WRITTEN_AT});
    }
    plg_os_unblock_signals(&blocked);
}
#endif
