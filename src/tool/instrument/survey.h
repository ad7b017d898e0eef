/* Parses each unit, and gathers the files to change with their matching functions. */
#ifndef PLG_TOOL_INSTRUMENT_SURVEY_H
#define PLG_TOOL_INSTRUMENT_SURVEY_H

#include "tool/base/memory.h"
#include "tool/instrument/gaps.h"
#include "tool/instrument/request.h"
#include "tool/instrument/source.h"

#include <stdbool.h>
#include <stddef.h>

struct plg_survey {
    struct PLG_LIST(struct plg_source *) sources;
    struct plg_gaps gaps;
    bool trouble; /* reported already */
};

struct plg_survey plg_survey(const struct plg_instrument_request *request);

#endif
