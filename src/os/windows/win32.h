/* The system's header, and its names and errors in the library's terms. */
#ifndef PLG_WINDOWS_WIN32_H
#define PLG_WINDOWS_WIN32_H

#include "os/os.h"

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

/* An open file does not keep others from reading, writing, renaming or removing it. */
#define PLG_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* At the end of a process, Windows kills every thread but one before it tells the modules. True if
 * that has happened, and so nothing is worth waiting for. The library is told, once. */
bool plg_notice_killed_threads(void);

/* GetLastError as an errno value. */
int plg_last_error(void);

/* Writes UTF-8 into `size` bytes. False if they are too few. */
bool plg_to_utf8(char *text, size_t size, const wchar_t *wide);

/* Gives the absolute form of a path in UTF-8, which may be longer than MAX_PATH. `wide` has room
 * for PLG_PATH_ROOM characters. If it fails, GetLastError says why. */
bool plg_widen_path(wchar_t *wide, const char *path);

/* Opens a file or a directory only to ask about it. `flags` are CreateFile's. */
HANDLE plg_open_to_ask(const char *path, DWORD flags);

/* Calls `visit` with each name in a directory. Returns 0 or an errno value. */
int plg_list_names(const char *path, void (*visit)(void *user, const char *name), void *user);

/* A handle has 32 significant bits and is a multiple of 4, so it serves as a file's number and is
 * never taken for PLG_OS_STDOUT or PLG_OS_STDERR. */
static inline HANDLE plg_handle_of(int file)
{
    return file == PLG_OS_STDOUT   ? GetStdHandle(STD_OUTPUT_HANDLE)
           : file == PLG_OS_STDERR ? GetStdHandle(STD_ERROR_HANDLE)
                                   : (HANDLE)(intptr_t)file;
}

static inline uint64_t plg_join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

/* The system counts in steps of 100 ns from 1601. */
static inline uint64_t plg_ns_since_1970(FILETIME time)
{
    return (plg_join_halves(time.dwHighDateTime, time.dwLowDateTime) - 116444736000000000) * 100;
}

/* Locks keep others from reading, so a file's lock is on one byte far past its end. */
static inline OVERLAPPED plg_place_of_lock(void)
{
    return (OVERLAPPED){.OffsetHigh = 1U << 30};
}

#endif
