/* Files that are memory too. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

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
