/* What the commands of the paramlog tool share. */
#ifndef PLG_CLI_H
#define PLG_CLI_H

#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>

/* As in grep and diff, 0 and 1 are answers, and this status means that there is none. */
enum { PLG_TROUBLE = 2 };

#define PLG_PRINTF_LIKE __attribute__((__format__(__printf__, 1, 2)))

/* A command gets its own name as argv[0], and returns the exit status. main() then flushes standard
 * output, and reports a failure to write it. */
int plg_describe_main(int argc, char **argv);
int plg_diff_main(int argc, char **argv);
int plg_grep_main(int argc, char **argv);
int plg_recover_main(int argc, char **argv);
int plg_show_main(int argc, char **argv);
int plg_stats_main(int argc, char **argv);
int plg_trace_main(int argc, char **argv);

/* Names the command that later messages come from. */
void plg_cli_set_command(const char *name);

/* Each writes a line "paramlog COMMAND: text" to standard error, with control bytes escaped. The
 * second then exits with PLG_TROUBLE, and the third does so after pointing to --help. */
void plg_cli_warn(const char *format, ...) PLG_PRINTF_LIKE;
_Noreturn void plg_cli_die(const char *format, ...) PLG_PRINTF_LIKE;
_Noreturn void plg_cli_misuse(const char *format, ...) PLG_PRINTF_LIKE;

/* Exits with `status`, or with PLG_TROUBLE if standard output could not be written. */
_Noreturn void plg_cli_exit(int status);

/* Whether standard output gets colour. */
bool plg_cli_colour(void);

/* getopt_long, which also answers -h and --help with `help`, and exits on a bad option. `options`
 * ends with an empty entry. An option whose `val` is a letter has that short form; for none, count
 * up from PLG_LONG_ONLY. Returns the option's `val`, or -1 when the operands start at argv[optind].
 */
enum { PLG_LONG_ONLY = 256 };
int plg_cli_option(int argc, char **argv, const struct option *options, const char *help);

/* These exit when memory runs out. The first is reallocarray; the second is asprintf. */
void *plg_cli_resize(void *items, size_t count, size_t size) __attribute__((__returns_nonnull__));
char *plg_cli_format(const char *format, ...) PLG_PRINTF_LIKE __attribute__((__returns_nonnull__));

/* Makes room for item number `count` in an array that only this function has grown. */
void *plg_grow(void *items, size_t count, size_t size) __attribute__((__returns_nonnull__));
#define PLG_APPEND(items, count)                                                                   \
    ((items) = plg_grow(items, count, sizeof *(items)), &(items)[(count)++])

/* For qsort's comparisons. */
#define PLG_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
