/* What the tool writes to standard error, and how it exits. */
#ifndef PLG_TOOL_BASE_MESSAGES_H
#define PLG_TOOL_BASE_MESSAGES_H

#include <paramlog/detail/printf_like.h>
#include <stdbool.h>
#include <stdint.h>

/* As in grep and diff, 0 and 1 are answers, and this status means that there is none. */
enum { PLG_TROUBLE = 2 };

#define PLG_PRINTF_LIKE PARAMLOG_PRINTF_LIKE_(1, 2)

/* Names the command that later messages come from. */
void plg_cli_set_command(const char *name);
/* Returns "paramlog COMMAND". */
char *plg_cli_program(void);
/* Points to --help, and exits with PLG_TROUBLE. */
_Noreturn void plg_cli_exit_misused(void);

/* Each writes a line "paramlog COMMAND: text" to standard error, with control bytes escaped. The
 * second then exits with PLG_TROUBLE, and the third does so after pointing to --help. */
void plg_cli_warn(const char *format, ...) PLG_PRINTF_LIKE;
_Noreturn void plg_cli_die(const char *format, ...) PLG_PRINTF_LIKE;
_Noreturn void plg_cli_misuse(const char *format, ...) PLG_PRINTF_LIKE;

/* Exits with `status`, or with PLG_TROUBLE if standard output could not be written. */
_Noreturn void plg_cli_exit(int status);

/* Returns whether standard output gets colour. */
bool plg_cli_colour(void);

/* A terminal shows how much input has been read, once the work has taken a while. These add to the
 * bytes that are expected, and to those that have been read. */
void plg_expect_bytes(uint64_t count);
void plg_count_bytes(uint64_t count);
/* Takes the display off the terminal. Call it before you print. */
void plg_hide_progress(void);

#endif
