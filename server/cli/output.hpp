#pragma once

#include <string>
#include <string_view>

namespace camrail::cli {

// Results go to standard output. These throw `std::system_error` if they cannot be written.
void print(std::string_view text);
void print_line(std::string_view line);
void flush_output();

/// Everything else goes to standard error, as one line after the program's name.
void report(std::string_view message);

/// Text from a file or a daemon, on one line and with nothing in it that a terminal would obey.
std::string printable(std::string_view text);

}  // namespace camrail::cli
