/* Where the headers and libraries are that a shim is built with: those that came with this very
 * program, whether it was installed, moved with them, or is still in its build tree. */
#ifndef PLG_TOOL_RUN_INSTALLATION_H
#define PLG_TOOL_RUN_INSTALLATION_H

/* All are absolute paths. */
struct plg_installation {
    const char *tool;
    const char *headers;
    const char *libraries;    /* the folder of libparamlog.so */
    const char *shim_library; /* libparamlog-shim.a */
};

/* Exits with a message if a part is missing. */
struct plg_installation plg_find_installation(void);

#endif
