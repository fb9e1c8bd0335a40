#include "server/telemetry/log.hpp"

#include <pthread.h>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>
#include <memory>

#include "camrail/wire/json.hpp"

namespace camrail {
namespace {

constexpr const char* kName = "camrail";

spdlog::level::level_enum to_spdlog(LogLevel level) {
  static constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                      spdlog::level::err};
  return kLevels[static_cast<std::size_t>(level)];
}

/// The message as a JSON string.
class JsonMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string quoted = json_string({entry.payload.data(), entry.payload.size()});
    out.append(quoted.data(), quoted.data() + quoted.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<JsonMessage>(); }
};

std::unique_ptr<spdlog::pattern_formatter> formatter(bool json) {
  if (!json) return std::make_unique<spdlog::pattern_formatter>("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
  auto lines = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  lines->add_flag<JsonMessage>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})");
  return lines;
}

}  // namespace

LogSink::LogSink(LogOptions options) {
  constexpr std::size_t kQueuedLines = 1024;
  spdlog::init_thread_pool(kQueuedLines, 1, [] { ::pthread_setname_np(::pthread_self(), "camrail-log"); });
  const auto logger = spdlog::create_async_nb<spdlog::sinks::stderr_color_sink_mt>(kName);
  logger->set_formatter(formatter(options.json));
  logger->set_level(to_spdlog(options.least));
}

LogSink::~LogSink() { spdlog::shutdown(); }

void write_log(LogLevel level, std::string_view line) {
  if (const auto logger = spdlog::get(kName)) {
    logger->log(to_spdlog(level), spdlog::string_view_t(line.data(), line.size()));
  }
}

}  // namespace camrail
