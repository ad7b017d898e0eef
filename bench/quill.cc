/* Quill with its default queue and clock, and without the two scans of each line that can be
 * turned off. With the setting `from objects`, it starts from what paramlog gets. */
#include "contender.h"
#include "quill_objects.h"

#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/sinks/FileSink.h>

static quill::Logger *logger;
static bool from_objects;

static bool start(const char *path, char *const *settings)
{
    quill::BackendOptions options;
    options.check_printable_char = {};
    quill::Backend::start(options);
    const quill::PatternFormatterOptions pattern{
        "ts=%(time) level=%(log_level) pid=%(process_id) tid=%(thread_id) "
        "func=%(caller_function) caller=%(short_source_location) %(message)",
        "%Y-%m-%dT%H:%M:%S.%QnsZ", quill::Timezone::GmtTime, false};
    logger = quill::Frontend::create_or_get_logger(
        "bench", quill::Frontend::create_or_get_sink<quill::FileSink>(path), pattern);
    from_objects = *settings && std::string_view(settings[1]) == "objects";
    return from_objects || !*settings;
}

static void flush()
{
    logger->flush_log();
}

static void log_scalars(int first, int end)
{
    for (const scalars_call *c = scalars_calls + first; c < scalars_calls + end; c++) {
        LOG_INFO(logger, SCALARS_FORMAT, SCALARS_VALUES(c));
    }
}

static void log_structs(int first, int end)
{
    for (const structs_call *c = structs_calls + first; c < structs_calls + end; c++) {
        LOG_INFO(logger, STRUCTS_FORMAT, STRUCTS_VALUES(c));
    }
}

static void log_conv_objects(int first, int end)
{
    for (const conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        const paramlog_tensor_info *const *t = c->tensors;
        LOG_INFO(logger, CONV_FORMAT, *t[0], *t[1], *t[2], *t[3], c->conv_info, c->dilation,
                 c->act_info, c->enable_fast_math, c->num_groups);
    }
}

static void log_lstm_objects(int first, int end)
{
    for (const lstm_call *c = lstm_calls + first; c < lstm_calls + end; c++) {
        const paramlog_tensor *const *t = c->tensors;
        LOG_INFO(logger, LSTM_FORMAT, t[0]->info, t[1]->info, t[2]->info, t[3]->info, t[4]->info,
                 t[5]->info, t[6]->info, t[7]->info, t[8]->info, t[9]->info, t[10]->info,
                 t[11]->info, t[12]->info, t[13]->info, t[14]->info, t[15]->info, c->params,
                 c->activation_info, c->cell_threshold, c->projection_threshold);
    }
}

static void log_conv(int first, int end)
{
    if (from_objects) {
        log_conv_objects(first, end);
        return;
    }
    for (const conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        LOG_INFO(logger, CONV_FORMAT, CONV_VALUES(c));
    }
}

static void log_lstm(int first, int end)
{
    if (from_objects) {
        log_lstm_objects(first, end);
        return;
    }
    for (const lstm_call *c = lstm_calls + first; c < lstm_calls + end; c++) {
        LOG_INFO(logger, LSTM_FORMAT, LSTM_VALUES(c));
    }
}

const struct contender contender = {start, flush, log_scalars, log_conv, log_lstm, log_structs};
