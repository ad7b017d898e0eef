/* libFuzzer's target for the recorder's reader: any bytes give safe, single lines. */
#include "render/line.h"
#include "tool/reader/recorder.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_line(struct plg_slice line)
{
    if (line.length >= PLG_LINE_MAX || line.text[--line.length] != '\n' ||
        !plg_is_printable(line)) {
        abort();
    }
}

/* A block is mostly empty, and the fuzzer is slow on large inputs. So a run of zeros is written as
 * the bytes 0xf5 and its length in 256s. */
static size_t expand(unsigned char *out, const uint8_t *data, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < size && length < (1 << 18); i++) {
        const bool run = data[i] == 0xf5 && i + 1 < size && data[i + 1];
        const size_t count = run ? data[++i] * 256U : 1;
        if (out) {
            memset(out + length, run ? 0 : data[i], count);
        }
        length += count;
    }
    return length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t length = expand(NULL, data, size);
    unsigned char *bytes = malloc(length + !length);
    if (bytes) {
        expand(bytes, data, size);
        struct plg_recovery recovery = plg_recover_records(bytes, length);
        plg_render_recovery(&recovery, PLG_STYLE_LOGFMT, check_line);
        plg_render_recovery(&recovery, PLG_STYLE_JSON, check_line);
        plg_free_recovery(&recovery);
        free(bytes);
    }
    return 0;
}
