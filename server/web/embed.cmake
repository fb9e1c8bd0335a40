# Writes OUTPUT, the implementation of assets.hpp, from the bundle in FOLDER; with no FOLDER there are no assets.
set(assets "")
set(count 0)

macro(embed path type file)
  file(READ ${FOLDER}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(SIZE ${FOLDER}/${file} size)
  string(APPEND assets "      {\"${path}\", \"${type}; charset=utf-8\", {\"${bytes}\", ${size}}},\n")
  math(EXPR count "${count} + 1")
endmacro()

if(FOLDER)
  embed(/ text/html index.html)
  embed(/app.js text/javascript app.js)
  embed(/app.css text/css app.css)
endif()

file(WRITE ${OUTPUT} "// Written by embed.cmake.
#include \"server/web/assets.hpp\"

#include <array>

std::span<const camrail::WebAsset> camrail::web_assets() noexcept {
  static constexpr std::array<WebAsset, ${count}> kAssets{{
${assets}  }};
  return kAssets;
}
")
