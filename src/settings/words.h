/* The words that values are chosen from. Letter case and surrounding spaces never count. */
#ifndef PLG_WORDS_H
#define PLG_WORDS_H

#include "text/slice.h"

#define PLG_LEVEL_WORDS "trace, debug, info, warn, error, off"
enum { PLG_LEVEL_OFF = 6 };

/* `word` is in lower case. */
bool plg_same_word(struct plg_slice text, struct plg_slice word);
/* The place, from 1, of `text` among words that commas separate; or 0. */
int plg_find_word(struct plg_slice text, const char *words);
/* The same, but a usual synonym counts too, such as "warning" for "warn". */
int plg_find_spelling(struct plg_slice text, const char *words);
/* PARAMLOG_TRACE to PLG_LEVEL_OFF, or 0. */
int plg_parse_level(struct plg_slice text);

#endif
