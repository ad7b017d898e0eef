/* Reads back what a test has logged. */
#include "support.h"

#include <paramlog.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *text;

/* A missing file reads as empty. */
static size_t read_from(const char *path, size_t offset)
{
    FILE *file = fopen(path, "rb");
    const size_t end = file && fseek(file, 0, SEEK_END) == 0 ? (size_t)ftell(file) : 0;
    const size_t size = end > offset ? end - offset : 0;
    free(text);
    text = calloc(size + 1, 1);
    ck_assert_ptr_nonnull(text);
    if (file) {
        ck_assert(fseek(file, (long)offset, SEEK_SET) == 0 && fread(text, 1, size, file) == size);
        ck_assert_int_eq(fclose(file), 0);
    }
    return size;
}

const char *file_text(const char *path)
{
    read_from(path, 0);
    return text;
}

const char *new_lines(void)
{
    static size_t seen;
    paramlog_flush();
    seen += read_from(LOG_FILE, seen);
    return text;
}

const char *new_fields(void)
{
    new_lines();
    char *end = strchr(text, '\n');
    ck_assert_msg(end && !end[1], "expected one line, got: %s", text);
    *end = '\0';
    const char *caller = strstr(text, " caller=");
    ck_assert_msg(caller, "no caller in: %s", text);
    const char *rest = strchr(caller + 1, ' ');
    return rest ? rest + 1 : "";
}
