#include "plan/draft.h"

#include "text/escape.h"

/* Leaves room for "arg." and a suffix. */
#define NAME_LENGTH (PLG_NAME_MAX - 16)

struct plg_text plg_draft_text(struct plg_draft *d, struct plg_slice text)
{
    const struct plg_text added = {d->layout.text_size, (uint32_t)text.length};
    if (text.length > PLG_DRAFT_TEXT - added.at) {
        d->overflowed = true;
        return (struct plg_text){0, 0};
    }
    plg_put_slice(d->text + added.at, text);
    d->layout.text_size += added.length;
    return added;
}

struct plg_text plg_draft_name(struct plg_draft *d, struct plg_slice text)
{
    char name[PLG_NAME_MAX];
    char *out = name;
    while (text.length && out < name + NAME_LENGTH) {
        const char c = text.text[0];
        size_t length = plg_plain_character(text);
        if (plg_starts_with(text, plg_slice_of("->"))) {
            *out++ = '.';
            length = 2;
        } else if (c == ' ') {
            *out = '_';
            out +=
                out > name && plg_is_word(out[-1]) && text.length > 1 && plg_is_word(text.text[1]);
        } else if (!length || c == '=') {
            *out++ = (char)(c == '=' ? '~' : c == '"' ? '\'' : c == '\\' ? '/' : '_');
        } else {
            out = plg_put_slice(out, (struct plg_slice){text.text, length});
        }
        text = plg_slice_from(text, length ? length : 1);
    }
    out = out > name ? out : plg_put(out, "arg");
    return plg_draft_text(d, (struct plg_slice){name, (size_t)(out - name)});
}
