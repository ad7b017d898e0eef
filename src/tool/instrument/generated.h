/* Generated text in a file: finding it by its marks, putting it in in the file's own style, and
 * taking it out without a trace. Hand-written calls and exemptions are found here too. */
#ifndef PLG_TOOL_INSTRUMENT_GENERATED_H
#define PLG_TOOL_INSTRUMENT_GENERATED_H

#include "text/slice.h"
#include "tool/instrument/edits.h"
#include "tool/instrument/source.h"

#include <stdbool.h>
#include <stddef.h>

/* Users' files hold these, so they never change. */
#define PLG_MARK "/* paramlog: generated */"
#define PLG_BLOCK_START "/* paramlog: generated descriptions */"
#define PLG_BLOCK_END "/* paramlog: end of generated descriptions */"
#define PLG_SUPPORT_START "/* paramlog: generated support */"
#define PLG_SUPPORT_END "/* paramlog: end of generated support */"
#define PLG_EXEMPTION "paramlog: skip"

enum plg_generated_kind { PLG_NOT_GENERATED, PLG_CALL, PLG_INCLUDE, PLG_BLOCK, PLG_SUPPORT };
struct plg_generated {
    enum plg_generated_kind kind;
    struct plg_token_range tokens;
};

/* The generated text that starts at this token. */
struct plg_generated plg_generated_at(const struct plg_source *source, size_t token);
/* The same question for a file that has no tokens yet. It may err towards yes. */
bool plg_seems_generated(struct plg_slice text, size_t offset);

/* Whether a macro that logs arguments is called here. */
bool plg_is_logging_call(const struct plg_source *source, size_t token);

/* The logging calls that a function always reaches, as they are not in an inner block. */
struct plg_present_calls {
    struct plg_generated generated;
    bool by_hand;
    const char *missing; /* a parameter that none of them has */
};
struct plg_present_calls plg_find_calls(const struct plg_source *source,
                                        const struct plg_function *function);

bool plg_is_exempt(const struct plg_source *source, const struct plg_function *function);

/* Lines, which \n separates, go below the line of a token; for PLG_NOWHERE, above all lines. */
void plg_insert_lines(struct plg_edits *edits, const struct plg_source *source, size_t after,
                      struct plg_slice lines);
/* Makes `statement` the first in the body that this brace opens. */
void plg_insert_statement(struct plg_edits *edits, const struct plg_source *source, size_t brace,
                          const char *statement);
/* Undoes either. */
void plg_delete_generated(struct plg_edits *edits, const struct plg_source *source,
                          struct plg_generated generated);

/* Whether, under any #if, compiling the tokens `to` means that `from` was compiled before them. */
bool plg_always_precedes(const struct plg_source *source, size_t from, struct plg_token_range to);
/* Where `#include <paramlog.h>` goes, for plg_insert_lines. */
size_t plg_place_for_include(const struct plg_source *source, struct plg_token_range calls);

/* Returns the last such place that follows a declaration, an include or a #define, and precedes the
 * token, or PLG_NOWHERE. */
size_t plg_place_above(const struct plg_source *source, size_t token);

#endif
