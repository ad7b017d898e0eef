#include "tool/instrument/command.h"

#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/clang/parse.h"

#include <stdlib.h>

static const char help[] = "Usage: paramlog instrument FILE [-- COMPILER FLAGS]\n"
                           "So far this only checks that FILE parses.\n"
                           "\n"
                           "Example:\n"
                           "  paramlog instrument conv.c -- -Iinclude\n";

int plg_instrument_main(struct plg_arguments *arguments)
{
    plg_next_option(arguments, (const struct plg_option[]){{0}}, help);
    if (arguments->count == 0) {
        plg_cli_misuse("give a source file");
    }
    CXTranslationUnit unit =
        plg_clang_parse(&(struct plg_parse_request){.path = arguments->words[0],
                                                    .flags = (void *)(arguments->words + 1),
                                                    .flag_count = (size_t)arguments->count - 1});
    clang_disposeTranslationUnit(unit);
    return unit ? EXIT_SUCCESS : PLG_TROUBLE;
}
