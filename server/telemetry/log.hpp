#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace camrail {

// The daemon's log. Users' text goes through `in_quotes` first, and no frame gets a line.

enum class LogLevel { kDebug, kInfo, kWarning, kError };

struct LogOptions {
  LogLevel least = LogLevel::kInfo;
  /// One JSON object a line, in place of text.
  bool json = false;
};

/// While it lives, lines go to standard error from a thread of their own, and the oldest are dropped rather
/// than wait for a slow reader. Without one, nothing is logged.
class LogSink {
 public:
  explicit LogSink(LogOptions options = {});
  ~LogSink();

  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;
};

void write_log(LogLevel level, std::string_view line);

template <typename... Values>
void log_debug(fmt::format_string<Values...> format, Values&&... values) {
  write_log(LogLevel::kDebug, fmt::format(format, std::forward<Values>(values)...));
}

template <typename... Values>
void log_info(fmt::format_string<Values...> format, Values&&... values) {
  write_log(LogLevel::kInfo, fmt::format(format, std::forward<Values>(values)...));
}

template <typename... Values>
void log_warning(fmt::format_string<Values...> format, Values&&... values) {
  write_log(LogLevel::kWarning, fmt::format(format, std::forward<Values>(values)...));
}

template <typename... Values>
void log_error(fmt::format_string<Values...> format, Values&&... values) {
  write_log(LogLevel::kError, fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace camrail
