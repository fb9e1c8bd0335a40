#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/import/reading.hpp"
#include "server/formats/import/track.hpp"

namespace camrail::importing {

/// Names and the text of their values, which is empty if there is none.
using UsdFields = std::map<std::string_view, std::string_view>;

struct UsdPrim {
  std::string_view name{};
  std::string_view type{};
  int parent = -1;
  /// It is a class, or is inactive, or lies within one that is.
  bool is_hidden = false;
  /// The first word, such as "references", by which it draws on something that is not written in it.
  std::string_view arc{};
  /// Its transform and lens, under names such as "focalLength" and "focalLength.timeSamples".
  UsdFields attributes{};
};

/// The prims of one layer of USD text, which must outlive it. Meshes and all else are passed over unread.
class UsdaLayer {
 public:
  /// Refuses bad text by its line.
  explicit UsdaLayer(std::string_view text);

  const UsdFields& metadata() const noexcept { return metadata_; }
  /// Each comes after its parent.
  const std::vector<UsdPrim>& prims() const noexcept { return prims_; }

  /// The strings in a value's text.
  std::vector<std::string_view> strings(std::string_view value) const;

  /// The `width` numbers in a value's text; nothing if it is empty or `None`.
  std::optional<Numbers> numbers(std::string_view value, std::size_t width) const;

  /// The linear keys in the text of time samples, in order, with time codes for times.
  Track samples(std::string_view value, std::size_t width, const Reading& reading) const;

  [[noreturn]] void refuse_at(std::string_view place, std::string_view fault) const;

 private:
  /// These take something off the front of `rest`. A token is a word, a mark, a string or all of a bracket.
  std::string_view take_token(std::string_view& rest) const;
  UsdFields take_metadata(std::string_view& rest) const;
  void take_prim(std::string_view specifier, std::string_view& rest, int parent);
  void take_property(std::string_view first, std::string_view& rest, int prim);
  std::optional<Numbers> take_numbers(std::string_view& rest, std::size_t width) const;
  std::size_t after_quoted(std::string_view text, std::size_t at) const;

  std::string_view text_;
  UsdFields metadata_;
  std::vector<UsdPrim> prims_;
};

}  // namespace camrail::importing
