#include "settings/words.h"

/* A word that is not valid itself stands for the one in its group that is. */
static const char *const synonyms[] = {"off, none, quiet, silent, 0, no, false",
                                       "on, 1, yes, true",
                                       "trace, all",
                                       "debug, verbose",
                                       "info, information",
                                       "warn, warning",
                                       "error, err, fatal, critical",
                                       "json, jsonl, ndjson",
                                       "logfmt, text",
                                       "wait, block",
                                       "drop, discard",
                                       "sync, synchronous",
                                       "async, asynchronous"};

bool plg_same_word(struct plg_slice text, struct plg_slice word)
{
    text = plg_trim(text);
    size_t at = 0;
    while (at < text.length && at < word.length && plg_lower(text.text[at]) == word.text[at]) {
        at++;
    }
    return at == text.length && at == word.length;
}

int plg_find_word(struct plg_slice text, const char *words)
{
    struct plg_slice rest = plg_slice_of(words);
    for (int place = 1; rest.length; place++) {
        if (plg_same_word(text, plg_trim(plg_take_until(&rest, ',')))) {
            return place;
        }
    }
    return 0;
}

int plg_find_spelling(struct plg_slice text, const char *words)
{
    int place = plg_find_word(text, words);
    for (size_t i = 0; !place && i < sizeof synonyms / sizeof *synonyms; i++) {
        struct plg_slice group = plg_slice_of(plg_find_word(text, synonyms[i]) ? synonyms[i] : "");
        while (!place && group.length) {
            place = plg_find_word(plg_take_until(&group, ','), words);
        }
    }
    return place;
}

int plg_parse_level(struct plg_slice text)
{
    return plg_find_spelling(text, PLG_LEVEL_WORDS);
}
