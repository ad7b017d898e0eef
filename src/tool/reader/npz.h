/* NumPy's .npz files, which are zip archives of .npy files, through libzip.
 * What returns text returns NULL, or what is wrong. That lasts until the next call. */
#ifndef PLG_TOOL_READER_NPZ_H
#define PLG_TOOL_READER_NPZ_H

#include <stddef.h>
#include <stdint.h>

struct zip;
struct zip_file;

const char *plg_open_npz(struct zip **archive, const char *path);
/* NULL after the last member. */
const char *plg_member_name(struct zip *archive, uint64_t index);
void plg_close_npz(struct zip *archive);

const char *plg_open_member(struct zip_file **member, struct zip *archive, uint64_t index);
const char *plg_read_member(struct zip_file *member, void *bytes, size_t size);
/* Checks that it ends here, and that what was read has the archive's checksum. */
const char *plg_end_member(struct zip_file *member);
void plg_close_member(struct zip_file *member);

#endif
