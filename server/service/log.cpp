#include "camrail/service/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>

namespace camrail {
namespace {

constexpr const char* kName = "camrail";

}  // namespace

LogSink::LogSink() {
  constexpr std::size_t kQueuedLines = 1024;
  spdlog::init_thread_pool(kQueuedLines, 1);
  spdlog::create_async_nb<spdlog::sinks::stderr_color_sink_mt>(kName)->set_pattern(
      "%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
}

LogSink::~LogSink() { spdlog::shutdown(); }

void write_log(LogLevel level, std::string_view line) {
  static constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                      spdlog::level::err};
  if (const auto logger = spdlog::get(kName)) {
    logger->log(kLevels[static_cast<std::size_t>(level)], spdlog::string_view_t(line.data(), line.size()));
  }
}

}  // namespace camrail
