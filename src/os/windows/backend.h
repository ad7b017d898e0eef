/* What the back end for Windows offers; os/os.h says what each name means. */
#ifndef PLG_WINDOWS_BACKEND_H
#define PLG_WINDOWS_BACKEND_H

#define PLG_OS_HAS_WRITER 1
#define PLG_OS_HAS_FILES 1
#define PLG_OS_HAS_MAPPED_FILES 1
#define PLG_OS_HAS_READ_CHECK 1
#define PLG_OS_APPENDS_WHOLE 0 /* under Wine, one such write can land on another */
#define PLG_OS_WHOLE_WRITE 4096

struct plg_os_blocked {
    char nothing;
};

#endif
