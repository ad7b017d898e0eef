#include "os/tool.h"

#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static HANDLE handle_of_input(int input)
{
    return (HANDLE)_get_osfhandle(input);
}

/* Sets errno unless the system's last call worked. */
static bool worked(bool result)
{
    errno = result ? errno : plg_last_error();
    return result;
}

/* A console outlives the program, so its settings are restored at exit. */
static UINT code_page_before;
static DWORD mode_before;
static bool output_is_console;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(code_page_before);
    if (output_is_console) {
        SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), mode_before);
    }
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    SetConsoleOutputCP(code_page_before);
    return FALSE;
}

static void prepare_console(void)
{
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD unused;
    output_is_console = GetConsoleMode(output, &mode_before);
    if (output_is_console || GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &unused)) {
        code_page_before = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        SetConsoleMode(output, mode_before | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        SetConsoleCtrlHandler(on_interrupt, TRUE);
        atexit(restore_console);
    }
}

bool plg_tool_start(int *count, char ***words)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    prepare_console();
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *words = wide ? calloc((size_t)*count + 1, sizeof **words) : NULL;
    bool whole = *words != NULL;
    for (int i = 0; whole && i < *count; i++) {
        const size_t size = 3 * wcslen(wide[i]) + 1;
        (*words)[i] = malloc(size);
        whole = (*words)[i] && plg_to_utf8((*words)[i], size, wide[i]);
    }
    LocalFree(wide);
    return whole;
}

FILE *plg_tool_open_file(const char *path, bool to_write)
{
    wchar_t wide[PLG_PATH_ROOM];
    return worked(plg_widen_path(wide, path)) ? _wfopen(wide, to_write ? L"wb" : L"rb") : NULL;
}

int64_t plg_tool_seconds_of(struct tm *utc)
{
    return _mkgmtime64(utc);
}

static bool stat_handle(HANDLE handle, struct plg_file_status *facts)
{
    const struct plg_os_identity found = plg_os_identify((int)(intptr_t)handle);
    const bool on_disk = found.exists && GetFileType(handle) == FILE_TYPE_DISK;
    *facts = (struct plg_file_status){
        found.regular, on_disk && !found.regular, found.size, {found.device, found.number}};
    return worked(found.exists);
}

bool plg_tool_stat(const char *path, struct plg_file_status *facts)
{
    if (!path) {
        return stat_handle(GetStdHandle(STD_INPUT_HANDLE), facts);
    }
    HANDLE handle = plg_open_to_ask(path, 0);
    if (!worked(handle != INVALID_HANDLE_VALUE)) {
        return false;
    }
    const bool found = stat_handle(handle, facts);
    CloseHandle(handle);
    return found;
}

bool plg_tool_is_link(const char *path)
{
    wchar_t wide[PLG_PATH_ROOM];
    const DWORD kind = plg_widen_path(wide, path) ? GetFileAttributesW(wide) : 0;
    return kind != INVALID_FILE_ATTRIBUTES && (kind & FILE_ATTRIBUTE_REPARSE_POINT);
}

bool plg_tool_list_directory(const char *path, void (*take)(void *user, const char *name),
                             void *user)
{
    errno = plg_list_names(path, take, user);
    return errno == 0;
}

/* The C library's own open would keep a running program from rotating its log. */
int plg_tool_open_input(const char *path)
{
    int file;
    if (!path) {
        return _dup(_fileno(stdin));
    }
    const int error = plg_os_open(path, PLG_OS_READ, &file);
    if (error) {
        struct plg_file_status facts;
        errno = plg_tool_stat(path, &facts) && facts.directory ? EISDIR : error;
        return -1;
    }
    const int input = _open_osfhandle(file, _O_RDONLY | _O_BINARY);
    if (input < 0) {
        plg_os_close(file);
    }
    return input;
}

void plg_tool_close_input(int input)
{
    _close(input);
}

bool plg_tool_stat_input(int input, struct plg_file_status *facts)
{
    return stat_handle(handle_of_input(input), facts);
}

bool plg_tool_input_is_ready(int input)
{
    HANDLE handle = handle_of_input(input);
    DWORD waiting = 0;
    return GetFileType(handle) == FILE_TYPE_PIPE
               ? !PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL) || waiting > 0
               : GetFileType(handle) == FILE_TYPE_DISK;
}

ptrdiff_t plg_tool_read(int input, void *bytes, size_t room)
{
    return _read(input, bytes, (unsigned)(room < INT_MAX ? room : INT_MAX));
}

/* A read at an offset moves the file's position here, so that is put back. */
bool plg_tool_read_at(int input, void *bytes, size_t size, uint64_t offset)
{
    const int file = (int)(intptr_t)handle_of_input(input);
    const int64_t position = _telli64(input);
    size_t done = 0, got = 1;
    int error = 0;
    for (; done < size && got && !error; done += got) {
        error = plg_os_read_at(file, offset + done, (char *)bytes + done, size - done, &got);
    }
    _lseeki64(input, position, SEEK_SET);
    errno = error ? error : errno;
    return done == size;
}

void plg_tool_rewind(int input)
{
    _lseeki64(input, 0, SEEK_SET);
}

/* The library holds a lock on the file for as long as it has it mapped. */
bool plg_tool_is_being_recorded(int input)
{
    OVERLAPPED place = plg_place_of_lock();
    if (!LockFileEx(handle_of_input(input), LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)) {
        return GetLastError() == ERROR_LOCK_VIOLATION;
    }
    UnlockFileEx(handle_of_input(input), 0, 1, 0, &place);
    return false;
}

/* The C library's limit on descriptors is fixed. */
void plg_tool_allow_many_inputs(void) {}

/* tmpfile would use the root of the drive. D deletes the file as it is closed. */
FILE *plg_tool_open_temporary(void)
{
    wchar_t directory[MAX_PATH + 1], path[MAX_PATH];
    return worked(GetTempPathW(ARRAYSIZE(directory), directory) &&
                  GetTempFileNameW(directory, L"plg", 0, path))
               ? _wfopen(path, L"w+bD")
               : NULL;
}

bool plg_tool_read_back(FILE *temporary, void *bytes, size_t size, uint64_t offset)
{
    return plg_tool_read_at(_fileno(temporary), bytes, size, offset);
}

bool plg_tool_output_is_terminal(void)
{
    return plg_os_is_terminal(PLG_OS_STDOUT);
}

/* A pipe may lead to a pager, which owns the console. */
bool plg_tool_owns_terminal(void)
{
    return plg_os_is_terminal(PLG_OS_STDERR) &&
           GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) != FILE_TYPE_PIPE;
}

int64_t plg_tool_milliseconds(void)
{
    return (int64_t)GetTickCount64();
}

void plg_tool_sleep(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}
