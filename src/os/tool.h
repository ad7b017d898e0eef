/* What the paramlog tool needs from the system beyond ISO C. Each back end has a tool.c, which is
 * linked into the tool and never into the library. What fails sets errno. */
#ifndef PLG_OS_TOOL_H
#define PLG_OS_TOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

/* Makes the program's words UTF-8, and its standard streams plain bytes. False if memory ran out.
 */
bool plg_tool_start(int *count, char ***words);

/* As fopen for plain bytes, with a path in UTF-8. */
FILE *plg_tool_open_file(const char *path, bool to_write);

/* As timegm: seconds since 1970, with the fields of `utc` brought into their ranges. */
int64_t plg_tool_seconds_of(struct tm *utc);

struct plg_file_facts {
    bool regular, directory;
    uint64_t size;
    uint64_t identity[2]; /* equal for two names of one file */
};

/* Follows links. A NULL path means standard input. */
bool plg_tool_look_up(const char *path, struct plg_file_facts *facts);
bool plg_tool_is_link(const char *path);

/* Calls `take` with the name of each entry, in any order. */
bool plg_tool_list_directory(const char *path, void (*take)(void *user, const char *name),
                             void *user);

static inline bool plg_is_same_file(const struct plg_file_facts *a, const struct plg_file_facts *b)
{
    return a->identity[0] == b->identity[0] && a->identity[1] == b->identity[1];
}

/* An input is a file or a pipe, read as bytes with no buffer. It is a descriptor of the C runtime,
 * or -1 if it could not be opened. A NULL path means standard input. */
int plg_tool_open_input(const char *path);
void plg_tool_close_input(int input);
bool plg_tool_look_at_input(int input, struct plg_file_facts *facts);
/* Whether a read would return at once. */
bool plg_tool_input_is_ready(int input);
/* Waits for at least one byte. Returns their number, 0 at the end, or -1. */
ptrdiff_t plg_tool_read(int input, void *bytes, size_t room);
/* False unless it got them all. */
bool plg_tool_read_at(int input, void *bytes, size_t size, uint64_t offset);
void plg_tool_rewind(int input);
/* Whether a running process has this file as its flight recorder. */
bool plg_tool_is_being_recorded(int input);
/* Lets the process hold as many inputs open as the system allows. */
void plg_tool_allow_many_inputs(void);

/* A file to write to that goes away when it is closed, where the user keeps such files; or NULL. */
FILE *plg_tool_open_temporary(void);
/* Reads from it what has been written and flushed. */
bool plg_tool_read_back(FILE *temporary, void *bytes, size_t size, uint64_t offset);

/* Only a build with libclang has these two.
 * The path of the file `name` in the folder of this program, for the caller to free; or NULL. */
char *plg_tool_beside_program(const char *name);
/* Becomes the program `words[0]`, which is a path. The words end with NULL. Returns if it can't. */
void plg_tool_hand_over(char *const *words);

/* Matches as fnmatch does, with no escapes. Only a build with libdw has this. */
bool plg_tool_matches_glob(const char *glob, const char *text, bool ignore_case);

bool plg_tool_output_is_terminal(void);
/* Whether standard error is a terminal that no other program is drawing on. */
bool plg_tool_owns_terminal(void);

/* From any start; it never goes back. */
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

/* A command's words, the first being its name. After PLG_OPTIONS_END they are just its operands. */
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
