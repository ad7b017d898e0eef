/* What the back end for bare metal offers; os/os.h says what each name means. Of the functions
 * there it has only plg_os_time_ns, plg_os_thread_id and plg_os_write, which is all that the
 * runtime in src/bare needs. */
#ifndef PLG_NONE_BACKEND_H
#define PLG_NONE_BACKEND_H

#include <stdbool.h>

#define PLG_OS_HAS_WRITER 0
#define PLG_OS_HAS_FILES 0
#define PLG_OS_HAS_MAPPED_FILES 0
#define PLG_OS_HAS_READ_CHECK 0

struct plg_os_blocked;

/* Only this back end has it. False if the caller cannot wait, as an interrupt cannot. */
bool plg_os_let_others_run(void);

#endif
