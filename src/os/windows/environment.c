/* The environment in UTF-8. The C library's own copy is in a code page, which loses characters. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

#include <string.h>
#include <wchar.h>

/* The environment as it was at some time. Callers hold on to its strings, so it is never freed. */
struct environment_copy {
    size_t length;
    const wchar_t *original; /* NAME=VALUE strings, one after the other, up to an empty one */
    const char *entries[];
};

static struct environment_copy *copy_environment(const wchar_t *block, size_t length, size_t count)
{
    const size_t list_size = (count + 1) * sizeof(char *), text_size = 3 * length;
    struct environment_copy *copy =
        plg_os_map(sizeof *copy + list_size + length * sizeof *block + text_size);
    if (!copy) {
        return NULL;
    }
    wchar_t *original = memcpy(copy->entries + count + 1, block, length * sizeof *block);
    char *text = (char *)(original + length);
    copy->length = length;
    copy->original = original;
    for (size_t i = 0; i < count; i++, block += wcslen(block) + 1) {
        plg_to_utf8(text, 3 * (wcslen(block) + 1), block);
        copy->entries[i] = text;
        text += strlen(text) + 1;
    }
    return copy;
}

/* Release and acquire publish a copy. A new one is made only if the environment has changed. */
const char *const *plg_os_environment(void)
{
    static const char *const none[] = {NULL};
    static _Atomic(struct environment_copy *) latest;
    wchar_t *block = GetEnvironmentStringsW();
    if (!block) {
        return none;
    }
    size_t length = 0, count = 0;
    for (; block[length]; count++) {
        length += wcslen(block + length) + 1;
    }
    struct environment_copy *copy = atomic_load_explicit(&latest, memory_order_acquire);
    if (!copy || copy->length != length || wmemcmp(copy->original, block, length) != 0) {
        copy = copy_environment(block, length, count);
        atomic_store_explicit(&latest, copy, memory_order_release);
    }
    FreeEnvironmentStringsW(block);
    return copy ? copy->entries : none;
}

/* The case of a name does not count. */
const char *plg_os_variable(const char *name)
{
    const size_t length = strlen(name);
    for (const char *const *entry = plg_os_environment(); *entry; entry++) {
        if (_strnicmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}
#endif
