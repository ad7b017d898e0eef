#include "tool/reader/npz.h"

#include <stdio.h>
#include <zip.h>

static const char *explain(zip_error_t *error)
{
    static char text[256];
    snprintf(text, sizeof text, "the archive cannot be read: %s", zip_error_strerror(error));
    return text;
}

const char *plg_open_npz(struct zip **archive, const char *path)
{
    int code = 0;
    if ((*archive = zip_open(path, ZIP_RDONLY, &code))) {
        return NULL;
    }
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const char *problem = explain(&error);
    zip_error_fini(&error);
    return problem;
}

const char *plg_member_name(struct zip *archive, uint64_t index)
{
    if (index >= (uint64_t)zip_get_num_entries(archive, 0)) {
        return NULL;
    }
    const char *name = zip_get_name(archive, index, 0);
    return name ? name : "";
}

void plg_close_npz(struct zip *archive)
{
    zip_discard(archive);
}

const char *plg_open_member(struct zip_file **member, struct zip *archive, uint64_t index)
{
    *member = zip_fopen_index(archive, index, 0);
    return *member ? NULL : explain(zip_get_error(archive));
}

const char *plg_read_member(struct zip_file *member, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const zip_int64_t count = zip_fread(member, (char *)bytes + done, size - done);
        if (count <= 0) {
            return count ? explain(zip_file_get_error(member)) : "it is cut short";
        }
        done += (size_t)count;
    }
    return NULL;
}

const char *plg_end_member(struct zip_file *member)
{
    char byte;
    const zip_int64_t count = zip_fread(member, &byte, 1);
    return count < 0 ? explain(zip_file_get_error(member))
           : count   ? "it is longer than its header says"
                     : NULL;
}

void plg_close_member(struct zip_file *member)
{
    zip_fclose(member);
}
