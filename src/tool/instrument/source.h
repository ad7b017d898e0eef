/* A file that may be changed: its bytes, its tokens, and what the compiler found in it. All of it
 * outlasts the parse, as a header is seen through many sources and rewritten once. It is edited
 * by its tokens, which are there in every branch of an #if. */
#ifndef PLG_TOOL_INSTRUMENT_SOURCE_H
#define PLG_TOOL_INSTRUMENT_SOURCE_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLG_NOWHERE SIZE_MAX

/* Tokens are as written: before macro expansion, and in every branch of #if. */
enum plg_token_kind { PLG_CODE, PLG_COMMENT, PLG_HASH, PLG_IN_DIRECTIVE };
struct plg_token {
    size_t start, end;
    enum plg_token_kind kind;
    bool starts_line;
};

/* The numbers of a first and a last token. */
struct plg_token_range {
    size_t first, last;
};

/* What a function's call should hold. */
struct plg_call_arguments {
    struct plg_words texts;   /* one for each argument */
    struct plg_words names;   /* of their parameters */
    struct plg_words notes;   /* on named parameters that are not */
    struct plg_words support; /* pieces of code that must come before the function */
    uint64_t opaque; /* a bit for each argument that points to a struct which is only declared */
    bool has_outputs;
};

struct plg_function {
    char *name; /* qualified */
    unsigned line;
    size_t first, brace;       /* its first token, and the one that opens its body */
    size_t first_of_outermost; /* that of the declaration at file scope that holds it */
    const char *obstacle;      /* why it cannot have a call, or NULL */
    const char *obstacle_to_scope;
    bool declarations_first; /* its flags forbid a statement before a declaration */
    struct plg_call_arguments arguments;
};

/* Descriptions that go below the line of a token, or for PLG_NOWHERE below the include. */
struct plg_description_block {
    size_t after;
    struct plg_buffer text;
};

struct plg_source {
    char *path; /* absolute, without links */
    struct plg_buffer text;
    struct plg_token *tokens;
    size_t token_count;
    struct PLG_LIST(struct plg_token_range) declarations; /* at file scope */
    struct PLG_LIST(struct plg_function) functions;       /* those that match */
    struct PLG_LIST(struct plg_description_block) blocks;
    struct plg_words headers; /* the lines that include those of --include */
    bool described;           /* `blocks` is to replace those in the text */
};

void plg_read_source(struct plg_source *source, CXTranslationUnit unit, CXFile file);
void plg_free_source(struct plg_source *source);

void plg_free_call_arguments(struct plg_call_arguments *arguments);

/* Here and below, what a macro makes counts as being where the macro is called. */
struct plg_position {
    CXFile file;
    unsigned line, offset;
};
struct plg_position plg_position_of(CXSourceLocation location);
struct plg_position plg_start_of(CXCursor cursor);
struct plg_token_range plg_tokens_of(const struct plg_source *source, CXCursor cursor);

/* The first token that ends after `offset`. */
size_t plg_token_at(const struct plg_source *source, size_t offset);

/* The rest take any number for a token, PLG_NOWHERE too, so that calls can be nested. */

/* Empty if there is no such token. */
struct plg_slice plg_token_text(const struct plg_source *source, size_t token);
/* Whether it is one of `words`, which spaces separate. */
bool plg_token_is(const struct plg_source *source, size_t token, const char *words);
/* These pass over comments and directives, and give PLG_NOWHERE at the file's ends. */
size_t plg_next_code(const struct plg_source *source, size_t token);
size_t plg_previous_code(const struct plg_source *source, size_t token);
/* The bracket that closes this one, or PLG_NOWHERE. */
size_t plg_closing_bracket(const struct plg_source *source, size_t open);
/* Whether the token is the # of one of these directives. */
bool plg_is_directive(const struct plg_source *source, size_t token, const char *names);
/* The last token of its line, which backslashes and comments may have continued. */
size_t plg_last_on_line(const struct plg_source *source, size_t token);
/* The offset of the first line end from `offset` on that has no backslash, or the text's length. */
size_t plg_line_end(const struct plg_source *source, size_t offset);

#endif
