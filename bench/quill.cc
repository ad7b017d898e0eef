/* Quill with its default queue and clock, and without the two scans of each line that can be
 * turned off. */
#include "contender.h"
#include "quill_types.h"

#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/sinks/FileSink.h>

static quill::Logger *logger;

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
    return !*settings;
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

static void log_conv(int first, int end)
{
    for (const conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        LOG_INFO(logger, CONV_FORMAT, CONV_VALUES(c));
    }
}

static void log_lstm(int first, int end)
{
    for (const lstm_call *c = lstm_calls + first; c < lstm_calls + end; c++) {
        LOG_INFO(logger, LSTM_FORMAT, LSTM_VALUES(c));
    }
}

const struct contender contender = {start, flush, log_scalars, log_conv, log_lstm};
