#pragma once

#include <span>
#include <string_view>

namespace camrail {

/// One file of the preview page, built into the program.
struct WebAsset {
  /// Such as "/" or "/app.js".
  std::string_view path;
  std::string_view content_type;
  std::string_view bytes;
};

/// Empty in a build without the page.
std::span<const WebAsset> web_assets() noexcept;

}  // namespace camrail
