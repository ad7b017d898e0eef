/* What `paramlog run` needs from the system, to start a program with a shim loaded into it. What
 * fails sets errno, and text that is returned is for the caller to free. */
#ifndef PLG_OS_PRELOAD_H
#define PLG_OS_PRELOAD_H

#include <stdbool.h>
#include <stdint.h>

/* The file that a shell would run for this name, or NULL. */
char *plg_find_command(const char *name);

/* Why the loader would put no shim into a program. A script goes by its interpreter. */
enum plg_obstacle { PLG_NO_OBSTACLE, PLG_IS_STATIC, PLG_IS_PRIVILEGED, PLG_IS_FOREIGN };
enum plg_obstacle plg_obstacle_to_preloading(const char *program);

bool plg_c_library_defines(const char *symbol);
bool plg_make_link(const char *target, const char *path);
char *plg_working_folder(void);
/* A number that changes when the file does; 0 if there is no such file. */
uint64_t plg_stamp_of_file(const char *path);

/* The path of this user's cache, or NULL if the environment gives none. */
char *plg_cache_path(void);
/* Makes the folder if need be, and returns its path without links. Fails with EPERM if someone
 * else could put code into it, or another folder in its place. */
char *plg_make_private_folder(const char *path);
/* Empties a file. If it has to be made, only the user can read it. */
bool plg_make_private_file(const char *path);
/* Calls `visit` with the name of each entry of a folder, in order. */
bool plg_visit_folder(const char *path, void (*visit)(const char *name, void *data), void *data);
/* Whether the loader can be told of a shim at this path. */
bool plg_can_preload_from(const char *path);

struct plg_launch {
    const char *program;
    char *const *words; /* they end with NULL */
    const char *shim;
    const char *log;     /* the setting `output`, or NULL */
    const char *folder;  /* a private one, for a short-lived file */
    const char *silence; /* goes to standard error at the end, if no call has reached the shim */
};

/* This process becomes the program. Returns only if it can't. */
void plg_become_preloaded(const struct plg_launch *launch);

#endif
