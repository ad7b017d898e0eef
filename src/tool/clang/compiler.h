/* Runs the user's compiler, and keeps its files in a temporary folder. parse.h gives the same
 * command to libclang. */
#ifndef PLG_TOOL_CLANG_COMPILER_H
#define PLG_TOOL_CLANG_COMPILER_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>

/* A compiler with the flags that decide what source code means. It owns its text. */
struct plg_command {
    char *compiler;
    struct plg_words flags;
    bool is_trial; /* it may fail, so the compiler's messages are not shown */
};

/* Makes a command from the words of a build's command, less its source file. It drops launchers
 * such as ccache, and the flags that name outputs or precompiled headers. */
struct plg_command plg_command_of(const char *const *words, size_t count);
/* The command in the variable CC, or `cc`. */
struct plg_command plg_default_command(void);
void plg_add_flag(struct plg_command *command, const char *flag);
void plg_free_command(struct plg_command *command);

/* What a compiler says of itself. If it cannot be run, it says nothing. */
struct plg_toolchain {
    bool is_clang;
    char *target;             /* such as arm-none-eabi; or NULL */
    struct plg_words folders; /* of the system's headers, in the order of the search */
};
/* The answer is kept for later calls, and lasts until the exit. */
const struct plg_toolchain *plg_toolchain_of(const struct plg_command *command, bool cxx);

/* Runs the command with more words, which end with NULL. Returns as plg_run_program does. */
int plg_compile(const struct plg_command *command, const char *const *more);
/* Compiles a source to an ELF object file whose debug information has all its types. It needs the
 * temporary folder, and returns as plg_run_program does. */
int plg_compile_types(const struct plg_command *command, bool cxx, const char *source,
                      const char *object);

/* Makes the temporary folder in `parent`, or in the user's temporary directory for NULL. Until it
 * is closed, a signal that would end the command waits, so that no file is left behind. Exiting
 * closes it. These exit with a message if they fail. */
void plg_open_temporary_folder(const char *parent);
void plg_close_temporary_folder(void);
/* These return the path of a file in that folder, which lasts until plg_free_deferred. */
char *plg_temporary_path(const char *name);
char *plg_write_temporary_file(const char *name, struct plg_slice text);

#endif
