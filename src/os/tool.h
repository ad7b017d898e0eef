/* What the paramlog tool needs from the system beyond ISO C. Each back end has a tool.c, which is
 * linked into the tool and never into the library. A function that fails sets errno. */
#ifndef PLG_OS_TOOL_H
#define PLG_OS_TOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

/* Converts the arguments to UTF-8, and makes the standard streams binary. Returns false if memory
 * ran out. */
bool plg_tool_start(int *count, char ***words);

/* Opens a binary file as fopen does, with a path in UTF-8. */
FILE *plg_tool_open_file(const char *path, bool to_write);

/* Works as timegm does: it returns seconds since 1970, and normalises the fields of `utc`. */
int64_t plg_tool_seconds_of(struct tm *utc);

struct plg_file_status {
    bool regular, directory;
    uint64_t size;
    uint64_t identity[2]; /* equal for two names of one file */
};

/* Works as stat does, so it follows links. A NULL path means standard input. */
bool plg_tool_stat(const char *path, struct plg_file_status *facts);
bool plg_tool_is_link(const char *path);

/* Calls `take` with the name of each entry, in any order. */
bool plg_tool_list_directory(const char *path, void (*take)(void *user, const char *name),
                             void *user);

static inline bool plg_is_same_file(const struct plg_file_status *a,
                                    const struct plg_file_status *b)
{
    return a->identity[0] == b->identity[0] && a->identity[1] == b->identity[1];
}

/* An input is a file or a pipe, read as bytes with no buffer. It is a descriptor of the C runtime,
 * or -1 if it could not be opened. A NULL path means standard input. */
int plg_tool_open_input(const char *path);
void plg_tool_close_input(int input);
bool plg_tool_stat_input(int input, struct plg_file_status *facts);
/* Returns whether a read would return at once. */
bool plg_tool_input_is_ready(int input);
/* Waits for at least one byte. Returns their number, 0 at the end, or -1. */
ptrdiff_t plg_tool_read(int input, void *bytes, size_t room);
/* Returns false unless it read all the bytes. */
bool plg_tool_read_at(int input, void *bytes, size_t size, uint64_t offset);
void plg_tool_rewind(int input);
/* Returns whether a running process has this file as its flight recorder. */
bool plg_tool_is_being_recorded(int input);
/* Lets the process hold as many inputs open as the system allows. */
void plg_tool_allow_many_inputs(void);

/* Opens a file in the user's temporary directory that is deleted when it is closed. Returns NULL on
 * failure. */
FILE *plg_tool_open_temporary(void);
/* Reads what has been written to such a file and flushed. */
bool plg_tool_read_back(FILE *temporary, void *bytes, size_t size, uint64_t offset);

/* Returns the path of the file `name` in this program's folder, for the caller to free, or NULL.
 * Only a build with libclang has this function and the next. */
char *plg_tool_beside_program(const char *name);
/* Executes the program at the path `words[0]`. The words end with NULL. Returns only on failure. */
void plg_tool_exec(char *const *words);

/* Matches as fnmatch does, with no escapes. Only a build with libdw or libclang has this. */
bool plg_tool_matches_glob(const char *glob, const char *text, bool ignore_case);

bool plg_tool_output_is_terminal(void);
/* Returns whether standard error is a terminal that no other program is drawing on. */
bool plg_tool_owns_terminal(void);

/* Reads a monotonic clock. */
int64_t plg_tool_milliseconds(void);
void plg_tool_sleep(int milliseconds);

/* An option whose id is a letter has that letter as its short form. Other ids count up from
 * PLG_LONG_ONLY. A list of options ends with an empty one. */
struct plg_option {
    const char *name;
    bool takes_value;
    int id;
};
enum { PLG_LONG_ONLY = 256, PLG_OPTIONS_MAX = 64, PLG_OPTIONS_END = -1, PLG_BAD_OPTION = '?' };

/* A command's arguments, of which the first is its name. After PLG_OPTIONS_END only its operands
 * are left. */
struct plg_arguments {
    char **words;
    int count;
    char *value;             /* of the last option */
    bool options_come_first; /* the first operand ends them, as it does in a command to run */
};

/* Returns the next option's id, by GNU's conventions. A bad one is reported as from `program`. */
int plg_tool_next_option(struct plg_arguments *arguments, const struct plg_option *options,
                         char *program);

#endif
