# Writes OUTPUT, the implementation of assets.hpp, from the bundle in FOLDER; with no FOLDER there are no assets.
set(assets "")
set(count 0)

macro(embed path type file)
  file(READ ${FOLDER}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(SIZE ${FOLDER}/${file} size)
  string(APPEND assets "      {\"${path}\", \"${type}\", {\"${bytes}\", ${size}}},\n")
  math(EXPR count "${count} + 1")
endmacro()

if(FOLDER)
  embed(/ "text/html; charset=utf-8" index.html)
  embed(/app.js "text/javascript; charset=utf-8" app.js)
  embed(/app.css "text/css; charset=utf-8" app.css)
  embed(/draco_wasm_wrapper.js "text/javascript; charset=utf-8" draco_wasm_wrapper.js)
  embed(/draco_decoder.wasm application/wasm draco_decoder.wasm)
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
