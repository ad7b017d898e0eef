/* What is already in a file: logging calls, the comments that mark generated text, and exemptions.
 */
#ifndef PLG_TOOL_INSTRUMENT_MARKS_H
#define PLG_TOOL_INSTRUMENT_MARKS_H

#include "text/slice.h"
#include "tool/instrument/source.h"

#include <stdbool.h>
#include <stddef.h>

/* Users' files hold these, so they never change. */
#define PLG_MARK "/* paramlog: generated */"
#define PLG_BLOCK_START "/* paramlog: generated descriptions */"
#define PLG_BLOCK_END "/* paramlog: end of generated descriptions */"
#define PLG_EXEMPTION "paramlog: skip"

enum plg_generated_kind { PLG_NOT_GENERATED, PLG_CALL, PLG_INCLUDE, PLG_BLOCK };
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

#endif
