/* What the back ends linux and posix offer; os/os.h says what each name means. */
#ifndef PLG_UNIX_BACKEND_H
#define PLG_UNIX_BACKEND_H

#include <signal.h>
#include <stdbool.h>

#define PLG_OS_HAS_WRITER 1
#define PLG_OS_HAS_FILES 1
#define PLG_OS_HAS_MAPPED_FILES 1
#define PLG_OS_HAS_READ_CHECK 1
#define PLG_OS_APPENDS_WHOLE 1
#ifdef __linux__
#define PLG_OS_WHOLE_WRITE 4096
#else
#define PLG_OS_WHOLE_WRITE 512
#endif

struct plg_os_blocked {
    bool spares_faults;
    sigset_t before;
    sigset_t pending; /* the host's own, which must stay pending */
};

#endif
