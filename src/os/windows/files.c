/* Files: opening, reading and writing them, their names and mappings. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/paths.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

/* Open files. Bytes go as they are: no LF becomes CRLF. */

#define LARGEST_TRANSFER ((size_t)1 << 30)

/* The one directory that has a mark, and the mark. Relaxed: only the closer of that directory, who
 * has the lock that it was marked under, finds its own number here. */
static atomic_int marked_directory = PLG_OS_NO_FILE;
static HANDLE mark_on_directory;

int plg_os_open(const char *path, enum plg_os_purpose purpose, int *file)
{
    /* Without FILE_WRITE_DATA, each write goes to the end. A lock needs GENERIC_READ. */
    static const struct {
        DWORD access, creation, flags;
    } ways[] = {[PLG_OS_APPEND] = {FILE_APPEND_DATA | GENERIC_READ, OPEN_ALWAYS, 0},
                [PLG_OS_CREATE] = {GENERIC_WRITE, CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT},
                [PLG_OS_READ] = {GENERIC_READ, OPEN_EXISTING, 0},
                [PLG_OS_CHANGE] = {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0},
                [PLG_OS_MAP] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0},
                [PLG_OS_DIRECTORY] = {0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS}};
    wchar_t wide[PLG_PATH_ROOM];
    *file = PLG_OS_NO_FILE;
    if (!plg_widen_path(wide, path)) {
        return plg_last_error();
    }
    /* A device, such as NUL or a named pipe, has no end to append to. */
    HANDLE handle =
        purpose == PLG_OS_APPEND && wcsncmp(wide, L"\\\\.\\", 4) == 0
            ? CreateFileW(wide, GENERIC_WRITE, PLG_SHARE_ALL, NULL, OPEN_EXISTING,
                          SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, NULL)
            : CreateFileW(wide, ways[purpose].access | FILE_READ_ATTRIBUTES, PLG_SHARE_ALL, NULL,
                          ways[purpose].creation, ways[purpose].flags, NULL);
    *file = (int)(intptr_t)handle;
    return handle == INVALID_HANDLE_VALUE ? plg_last_error() : 0;
}

/* A new file inherits the permissions of its folder. */
int plg_os_open_like(const char *path, enum plg_os_purpose purpose, int model, int *file)
{
    (void)model;
    return plg_os_open(path, purpose, file);
}

int plg_os_read_stream(int stream, int *file)
{
    HANDLE handle = ReOpenFile(plg_handle_of(stream), GENERIC_READ, PLG_SHARE_ALL, 0);
    *file = (int)(intptr_t)handle;
    return handle == INVALID_HANDLE_VALUE ? plg_last_error() : 0;
}

int plg_os_close(int file)
{
    if (file == atomic_load_explicit(&marked_directory, memory_order_relaxed)) {
        atomic_store_explicit(&marked_directory, PLG_OS_NO_FILE, memory_order_relaxed);
        CloseHandle(mark_on_directory);
    }
    return CloseHandle(plg_handle_of(file)) ? 0 : plg_last_error();
}

/* A directory takes no lock, so a mark is an event that is named after it. */
bool plg_os_mark_directory(int directory, uint32_t mark)
{
    const struct plg_os_identity found = plg_os_identify(directory);
    char name[80];
    snprintf(name, sizeof name, "Global\\paramlog-%llx-%llx-%x", found.device, found.number, mark);
    mark_on_directory = CreateEventA(NULL, FALSE, FALSE, name);
    const DWORD error = GetLastError();
    if (mark_on_directory) {
        atomic_store_explicit(&marked_directory, directory, memory_order_relaxed);
    }
    return error == ERROR_ALREADY_EXISTS || error == ERROR_ACCESS_DENIED;
}

/* A pipe or a console has no number of its own, so it goes by its handle. */
static struct plg_os_identity identify_handle(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION facts;
    const DWORD type = handle == INVALID_HANDLE_VALUE ? FILE_TYPE_UNKNOWN : GetFileType(handle);
    if (type == FILE_TYPE_UNKNOWN) {
        return (struct plg_os_identity){0};
    }
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &facts)) {
        return (struct plg_os_identity){.exists = true, .number = (uintptr_t)handle};
    }
    return (struct plg_os_identity){true,
                                    !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY),
                                    false,
                                    facts.dwVolumeSerialNumber,
                                    plg_join_halves(facts.nFileIndexHigh, facts.nFileIndexLow),
                                    plg_join_halves(facts.nFileSizeHigh, facts.nFileSizeLow)};
}

struct plg_os_identity plg_os_identify(int file)
{
    return identify_handle(plg_handle_of(file));
}

struct plg_os_identity plg_os_identify_path(const char *path)
{
    HANDLE handle = plg_open_to_ask(path, 0);
    const struct plg_os_identity found = identify_handle(handle);
    if (handle != INVALID_HANDLE_VALUE) {
        CloseHandle(handle);
    }
    return found;
}

struct plg_os_identity plg_os_identify_stream(int stream)
{
    return plg_os_identify(stream);
}

uint64_t plg_os_time_written(int file)
{
    FILETIME written;
    return GetFileTime(plg_handle_of(file), NULL, NULL, &written) ? plg_ns_since_1970(written) : 0;
}

/* Whether a console understands colours is for the host to set. */
bool plg_os_is_terminal(int file)
{
    DWORD mode;
    return GetConsoleMode(plg_handle_of(file), &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* No file counts as a device here, since a long line reaches a console in pieces. */
bool plg_os_writes_whole(int device)
{
    (void)device;
    return false;
}

void plg_os_make_writes_whole(int device)
{
    (void)device;
}

/* A console would read bytes in its own code page. This writes some whole characters. */
static bool write_to_console(HANDLE console, const char *text, size_t size, DWORD *written)
{
    wchar_t wide[PLG_OS_WHOLE_WRITE];
    size_t taken = size < ARRAYSIZE(wide) ? size : ARRAYSIZE(wide);
    for (int i = 0; i < 3 && taken < size && (text[taken] & 0xc0) == 0x80; i++) {
        taken--;
    }
    const int length = MultiByteToWideChar(CP_UTF8, 0, text, (int)taken, wide, ARRAYSIZE(wide));
    const bool done = WriteConsoleW(console, wide, (DWORD)length, written, NULL);
    *written = done ? (DWORD)taken : 0;
    return done;
}

static DWORD transfer_size(size_t size)
{
    return (DWORD)(size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER);
}

int plg_os_write(int file, const void *bytes, size_t size, size_t *written,
                 const struct plg_os_blocked *blocked)
{
    (void)blocked;
    HANDLE handle = plg_handle_of(file);
    DWORD count = 0, mode;
    const bool done = GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode)
                          ? write_to_console(handle, bytes, size, &count)
                          : WriteFile(handle, bytes, transfer_size(size), &count, NULL);
    *written = count;
    return !done ? plg_last_error() : count ? 0 : EIO;
}

/* Windows cannot tell how much a pipe will take, so a write to a full one waits. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked)
{
    (void)file;
    (void)milliseconds;
    (void)blocked;
    return true;
}

void plg_os_tag(int file)
{
    (void)file;
}

bool plg_os_is_tagged(int file)
{
    (void)file;
    return false;
}

void plg_os_await_writes(int file)
{
    (void)file;
}

int plg_os_read_at(int file, uint64_t offset, void *bytes, size_t size, size_t *got)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count = 0;
    const bool done = ReadFile(plg_handle_of(file), bytes, transfer_size(size), &count, &place);
    *got = count;
    return done || GetLastError() == ERROR_HANDLE_EOF ? 0 : plg_last_error();
}

/* The names of files: moving and removing them, links and directories. */

int64_t plg_os_disk_usage(const char *path)
{
    FILE_STANDARD_INFO facts;
    HANDLE handle = plg_open_to_ask(path, FILE_FLAG_OPEN_REPARSE_POINT);
    if (handle == INVALID_HANDLE_VALUE) {
        return 0;
    }
    const bool known = GetFileInformationByHandleEx(handle, FileStandardInfo, &facts, sizeof facts);
    CloseHandle(handle);
    return known ? facts.AllocationSize.QuadPart : 0;
}

int plg_os_rename(const char *from, const char *to)
{
    wchar_t wide_from[PLG_PATH_ROOM], wide_to[PLG_PATH_ROOM];
    return plg_widen_path(wide_from, from) && plg_widen_path(wide_to, to) &&
                   MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)
               ? 0
               : plg_last_error();
}

int plg_os_move_aside(const char *from, const char *to, int model)
{
    int fresh;
    const int error = plg_os_rename(from, to);
    if (!error && plg_os_open_like(from, PLG_OS_APPEND, model, &fresh) == 0) {
        plg_os_close(fresh);
    }
    return error;
}

int plg_os_remove(const char *path)
{
    wchar_t wide[PLG_PATH_ROOM];
    return plg_widen_path(wide, path) && DeleteFileW(wide) ? 0 : plg_last_error();
}

int plg_os_make_directory(const char *path)
{
    wchar_t wide[PLG_PATH_ROOM];
    if (plg_widen_path(wide, path) && CreateDirectoryW(wide, NULL)) {
        return 0;
    }
    const int error = plg_last_error();
    /* For a drive or a share, it says that access is denied. */
    return error == EACCES && plg_os_identify_path(path).exists ? EEXIST : error;
}

void plg_os_list_directory(const char *path, void (*visit)(void *user, const char *name),
                           void *user)
{
    plg_list_names(path, visit, user);
}

struct clearing {
    const char *directory;
    bool (*chosen)(const char *name);
};

static void remove_if_chosen(void *user, const char *name)
{
    const struct clearing *clearing = user;
    char path[PLG_PATH_ROOM];
    if (clearing->chosen(name) &&
        (size_t)snprintf(path, sizeof path, "%s/%s", clearing->directory, name) < sizeof path) {
        plg_os_remove(path);
    }
}

void plg_os_clear_directory(const char *path, bool (*chosen)(const char *name))
{
    wchar_t wide[PLG_PATH_ROOM];
    if (plg_widen_path(wide, path) &&
        (GetFileAttributesW(wide) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) ==
            FILE_ATTRIBUTE_DIRECTORY) {
        plg_list_names(path, remove_if_chosen, &(struct clearing){path, chosen});
        RemoveDirectoryW(wide);
    }
}

/* A link that leads nowhere stays as it is: the system names a target only once that is open. */
void plg_os_follow_links(char *path)
{
    wchar_t wide[PLG_PATH_ROOM];
    char target[PLG_PATH_MAX];
    if (!plg_widen_path(wide, path) || !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return;
    }
    HANDLE handle = plg_open_to_ask(path, 0);
    if (handle == INVALID_HANDLE_VALUE) {
        return;
    }
    const DWORD length = GetFinalPathNameByHandleW(handle, wide, PLG_PATH_MAX, 0);
    CloseHandle(handle);
    if (length > 0 && length < PLG_PATH_MAX && plg_to_utf8(target, sizeof target, wide)) {
        plg_use_slashes(memcpy(path, target, strlen(target) + 1));
    }
}

/* Files that are memory too. */

/* On a file system that has no locks, no one else has one. */
bool plg_os_lock_file(int file)
{
    OVERLAPPED place = plg_place_of_lock();
    return LockFileEx(plg_handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                      1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

static bool write_start_and_resize(HANDLE file, const void *start, size_t start_size, uint64_t size)
{
    OVERLAPPED at_start = {0};
    DWORD written;
    return WriteFile(file, start, (DWORD)start_size, &written, &at_start) &&
           SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL, FILE_BEGIN) &&
           SetEndOfFile(file);
}

/* A lock ends with the last handle, mapped or not, so a second handle is left open for good. The
 * library unmaps a file only as it is unloaded, which it never is here. */
int plg_os_map_file(int file, const void *start, size_t start_size, size_t size, void **memory)
{
    HANDLE handle = plg_handle_of(file), self = GetCurrentProcess(), holder_of_lock;
    HANDLE mapping = write_start_and_resize(handle, start, start_size, size)
                         ? CreateFileMappingW(handle, NULL, PAGE_READWRITE, 0, 0, NULL)
                         : NULL;
    if (!mapping) {
        return plg_last_error();
    }
    *memory = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size);
    const bool held = *memory && DuplicateHandle(self, handle, self, &holder_of_lock, 0, FALSE,
                                                 DUPLICATE_SAME_ACCESS);
    const int error = held ? 0 : plg_last_error();
    if (*memory && !held) {
        UnmapViewOfFile(*memory);
    }
    CloseHandle(mapping);
    return error;
}

void plg_os_unmap_file(void *memory, size_t size)
{
    (void)size;
    UnmapViewOfFile(memory);
}

void plg_os_shorten_file(int file, const void *start, size_t start_size, uint64_t size)
{
    HANDLE handle = plg_handle_of(file);
    FILETIME written;
    if (GetFileTime(handle, NULL, NULL, &written) &&
        write_start_and_resize(handle, start, start_size, size)) {
        SetFileTime(handle, NULL, NULL, &written);
    }
}
#endif
