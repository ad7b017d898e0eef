#include "tool/base/options.h"

#include "os/tool.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <stdio.h>
#include <stdlib.h>

int plg_next_option(struct plg_arguments *arguments, const struct plg_option *options,
                    const char *help)
{
    struct plg_option all[PLG_OPTIONS_MAX + 1] = {{"help", false, 'h'}};
    for (size_t i = 0; i + 1 < PLG_OPTIONS_MAX && options[i].name; i++) {
        all[i + 1] = options[i];
    }
    const int id = plg_tool_next_option(arguments, all, plg_cli_program());
    if (id == PLG_BAD_OPTION) {
        plg_cli_exit_misused();
    }
    if (id == 'h') {
        fputs(help, stdout);
        plg_cli_exit(EXIT_SUCCESS);
    }
    return id;
}

static bool is_word_in_any_case(const char *text, struct plg_slice word)
{
    size_t at = 0;
    while (at < word.length && plg_lower(text[at]) == word.text[at]) {
        at++;
    }
    return at == word.length && !text[at];
}

int plg_parse_choice(const char *what, const char *text, const char *choices)
{
    struct plg_slice rest = plg_slice_of(choices);
    for (int place = 0; rest.length; place++) {
        if (is_word_in_any_case(text, plg_take_until(&rest, ' '))) {
            return place;
        }
    }
    plg_cli_misuse("unknown %s '%s': choose one of: %s", what, text, choices);
}

enum plg_output_format plg_parse_output_format(const char *text)
{
    return (enum plg_output_format)plg_parse_choice("format", text, "logfmt json pretty");
}

size_t plg_parse_max_count(const char *text)
{
    if (is_word_in_any_case(text, plg_slice_of("all"))) {
        return SIZE_MAX;
    }
    char *end;
    const unsigned long long count = strtoull(text, &end, 10);
    if (!plg_is_digit(*text) || *end) {
        plg_cli_misuse("--max-count takes a whole number or 'all', not '%s'", text);
    }
    return count < SIZE_MAX ? (size_t)count : SIZE_MAX;
}

void plg_parse_key_patterns(struct plg_key_patterns *patterns, const char *option, const char *list)
{
    struct plg_slice rest = plg_slice_of(list);
    do {
        const struct plg_slice key = plg_trim(plg_take_until(&rest, ','));
        if (!key.length) {
            plg_cli_misuse("--%s '%s' has an empty key", option, list);
        }
        *PLG_APPEND(patterns) = key;
    } while (rest.length || rest.text[-1] == ',');
}

bool plg_covers_key(const struct plg_key_patterns *patterns, struct plg_slice key)
{
    for (size_t i = 0; i < patterns->count; i++) {
        if (plg_is_at_or_under(patterns->items[i], key)) {
            return true;
        }
    }
    return false;
}
