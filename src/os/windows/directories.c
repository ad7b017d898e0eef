/* The names of files: moving and removing them, links and directories. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/paths.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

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
#endif
