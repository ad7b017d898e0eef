/* spdlog's synchronous, thread-safe, buffered file logger. Its asynchronous one also formats the
 * arguments on the caller's thread. With the setting `flush always`, it flushes each line. */
#include "contender.h"

#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

/* After spdlog.h, which knows whether spdlog has its own copy of {fmt}. */
#include <spdlog/fmt/compile.h>

#define PEER_FMT fmt
#define PEER_COMPILE FMT_COMPILE
#include "fmt_formats.h"

static std::shared_ptr<spdlog::logger> logger;

static bool start(const char *path, char *const *settings)
{
    spdlog::file_event_handlers handlers;
    handlers.after_open = [](const spdlog::filename_t &, FILE *file) {
        static char buffer[64 * 1024];
        setvbuf(file, buffer, _IOFBF, sizeof buffer);
    };
    logger = spdlog::basic_logger_mt("bench", path, false, handlers);
    /* Without %P, which would cost a system call for each line. */
    logger->set_pattern("ts=%Y-%m-%dT%H:%M:%S.%FZ level=%l tid=%t func=%! caller=%s:%# %v",
                        spdlog::pattern_time_type::utc);
    const bool flushes = *settings && std::string_view(settings[0]) == "flush";
    logger->flush_on(flushes ? spdlog::level::info : spdlog::level::off);
    return flushes || !*settings;
}

static void flush()
{
    logger->flush();
}

static void log_scalars(int first, int end)
{
    for (const scalars_call *c = scalars_calls + first; c < scalars_calls + end; c++) {
        SPDLOG_LOGGER_INFO(logger, SCALARS_FORMAT, SCALARS_VALUES(c));
    }
}

static void log_conv(int first, int end)
{
    for (const conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        SPDLOG_LOGGER_INFO(logger, CONV_FORMAT, CONV_VALUES(c));
    }
}

static void log_lstm(int first, int end)
{
    for (const lstm_call *c = lstm_calls + first; c < lstm_calls + end; c++) {
        SPDLOG_LOGGER_INFO(logger, LSTM_FORMAT, LSTM_VALUES(c));
    }
}

const struct contender contender = {start, flush, log_scalars, log_conv, log_lstm, nullptr};
