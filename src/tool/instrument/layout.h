/* Puts text into a file in the file's own style, and takes it out again without a trace. */
#ifndef PLG_TOOL_INSTRUMENT_LAYOUT_H
#define PLG_TOOL_INSTRUMENT_LAYOUT_H

#include "text/slice.h"
#include "tool/instrument/edits.h"
#include "tool/instrument/marks.h"
#include "tool/instrument/source.h"

#include <stddef.h>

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
/* A token from `from` on, below whose line a directive is at file scope and always precedes `to`;
 * or PLG_NOWHERE. */
size_t plg_place_between(const struct plg_source *source, size_t from, struct plg_token_range to);
/* Where `#include <paramlog.h>` goes, for plg_insert_lines. */
size_t plg_place_for_include(const struct plg_source *source, struct plg_token_range calls);

#endif
