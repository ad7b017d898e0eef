/* Which file a descriptor is open on. */
#ifndef PLG_IDENTITY_H
#define PLG_IDENTITY_H

#include <stdbool.h>
#include <sys/types.h>

/* All zero for a descriptor that is not open. */
struct plg_identity {
    bool open;
    mode_t mode;
    dev_t device;
    ino_t inode;
};

struct plg_identity plg_identify(int fd);
struct plg_identity plg_identify_path(const char *path);

static inline bool plg_same_file(struct plg_identity a, struct plg_identity b)
{
    return a.open == b.open && a.device == b.device && a.inode == b.inode;
}

#endif
