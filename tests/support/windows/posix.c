#include "support/windows/posix.h"

#include <stdlib.h>

static FILE *memory_stream;
static char **memory_text;
static size_t *memory_size;

FILE *open_memstream(char **text, size_t *size)
{
    memory_text = text;
    memory_size = size;
    return memory_stream = fopen("memory-stream", "w+bD");
}

int close_any_stream(FILE *stream)
{
    if (stream == memory_stream) {
        const size_t size = (size_t)ftell(stream);
        memory_stream = NULL;
        *memory_text = calloc(size + 1, 1);
        if (!*memory_text || fseek(stream, 0, SEEK_SET) != 0) {
            abort();
        }
        *memory_size = fread(*memory_text, 1, size, stream);
    }
    return (fclose)(stream);
}
