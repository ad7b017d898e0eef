#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

/* Longer paths need a prefix. That of a directory has to leave room for a short file name. */
#define LONGEST_PLAIN_PATH (MAX_PATH - 13)

int plg_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return ENOMEM;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    default:
        return EIO;
    }
}

bool plg_to_utf8(char *text, size_t size, const wchar_t *wide)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) > 0;
}

/* C:\a becomes \\?\C:\a, and \\server\a becomes \\?\UNC\server\a. */
static void add_long_prefix(wchar_t *wide)
{
    const bool shared = wide[0] == L'\\';
    const wchar_t *prefix = shared ? L"\\\\?\\UNC" : L"\\\\?\\", *rest = wide + shared;
    memmove(wide + wcslen(prefix), rest, (wcslen(rest) + 1) * sizeof *wide);
    memcpy(wide, prefix, wcslen(prefix) * sizeof *wide);
}

bool plg_widen_path(wchar_t *wide, const char *path)
{
    const DWORD room = PLG_PATH_ROOM - sizeof "\\\\?\\UNC";
    wchar_t given[PLG_PATH_ROOM];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, PLG_PATH_ROOM)) {
        return false;
    }
    const DWORD length = GetFullPathNameW(given, room, wide, NULL);
    if (length == 0 || length >= room) {
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : ERROR_PATH_NOT_FOUND);
        return false;
    }
    if (length > LONGEST_PLAIN_PATH && wcsncmp(wide, L"\\\\?\\", 4) != 0 &&
        wcsncmp(wide, L"\\\\.\\", 4) != 0) {
        add_long_prefix(wide);
    }
    return true;
}

HANDLE plg_open_to_ask(const char *path, DWORD flags)
{
    wchar_t wide[PLG_PATH_ROOM];
    return plg_widen_path(wide, path)
               ? CreateFileW(wide, FILE_READ_ATTRIBUTES, PLG_SHARE_ALL, NULL, OPEN_EXISTING,
                             flags | FILE_FLAG_BACKUP_SEMANTICS, NULL)
               : INVALID_HANDLE_VALUE;
}

int plg_list_names(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    wchar_t pattern[PLG_PATH_ROOM + 2];
    WIN32_FIND_DATAW entry;
    if (!plg_widen_path(pattern, path)) {
        return plg_last_error();
    }
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return plg_last_error();
    }
    do {
        char name[3 * MAX_PATH];
        if (plg_to_utf8(name, sizeof name, entry.cFileName)) {
            visit(user, name);
        }
    } while (FindNextFileW(search, &entry));
    const int error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : plg_last_error();
    FindClose(search);
    return error;
}
#endif
