#include "tool/reader/from_logfmt.h"

#include "record/keys.h"
#include "text/logfmt.h"
#include "text/slice.h"
#include "tool/reader/record.h"
#include "tool/reader/timestamp.h"
#include "tool/reader/value.h"

#include <string.h>

bool plg_starts_logfmt(struct plg_slice text)
{
    if (!plg_starts_with(text, plg_slice_of("ts="))) {
        return false;
    }
    text.length = text.length < 80 ? text.length : 80;
    const struct plg_slice time = plg_slice_from(plg_take_until(&text, ' '), strlen("ts="));
    return plg_has_digits_like(time, "9999-") &&
           plg_starts_with(plg_take_until(&text, ' '), plg_slice_of("level=")) &&
           plg_starts_with(text, plg_slice_of("pid="));
}

bool plg_read_logfmt(struct plg_record_builder *builder, struct plg_slice line)
{
    builder->fields.count = 0;
    for (struct plg_slice rest = line; rest.length;) {
        struct plg_pair pair;
        /* Keys are unique, so a second `level` belongs to a second record. */
        if (!plg_take_sound_pair(&rest, &pair) ||
            (plg_equal(pair.key, plg_key_name(PLG_KEY_LEVEL)) &&
             builder->fields.count != PLG_KEY_LEVEL) ||
            !plg_add_field(builder, (struct plg_field){pair.key, pair.value, PLG_VALUE_UNREAD})) {
            return false;
        }
    }
    return plg_finish_record(builder, line, plg_slice_of(""));
}
