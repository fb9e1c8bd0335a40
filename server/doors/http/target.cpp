#include "server/doors/http/target.hpp"

#include <uriparser/Uri.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <memory>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

/// It points into the text that it parsed.
class Uri {
 public:
  explicit Uri(std::string_view text)
      : valid_(!text.empty() && uriParseSingleUriExA(&parts_, text.data(), text.data() + text.size(),
                                                     nullptr) == URI_SUCCESS) {}
  ~Uri() {
    if (valid_) uriFreeUriMembersA(&parts_);
  }

  Uri(const Uri&) = delete;
  Uri& operator=(const Uri&) = delete;

  bool valid() const noexcept { return valid_; }
  const UriUriA* operator->() const noexcept { return &parts_; }

 private:
  UriUriA parts_{};
  bool valid_;
};

std::string text_of(const UriTextRangeA& range) { return {range.first, range.afterLast}; }

std::string unescaped(std::string text) {
  text.resize(uriUnescapeInPlaceA(text.data()) - text.data());
  return text;
}

Query parse_query(std::string_view text) {
  UriQueryListA* first = nullptr;
  if (text.empty() ||
      uriDissectQueryMallocA(&first, nullptr, text.data(), text.data() + text.size()) != URI_SUCCESS)
    return {};
  const std::unique_ptr<UriQueryListA, void (*)(UriQueryListA*)> list(first, uriFreeQueryListA);
  Query query;
  for (const UriQueryListA* item = first; item != nullptr; item = item->next) {
    query.emplace_back(item->key, item->value != nullptr ? item->value : "true");
  }
  return query;
}

}  // namespace

Target Target::parse(std::string_view text) {
  // The query is read on its own, because people leave brackets in it unescaped.
  const std::string_view path = text.substr(0, text.find('?'));
  const Uri uri(path);
  if (!uri.valid()) {
    throw InvalidInput(
        "", "the path " + in_quotes(path) + " is not valid; write spaces and non-ASCII text as %XX");
  }
  Target target{{}, parse_query(text.substr(std::min(path.size() + 1, text.size())))};
  for (const UriPathSegmentA* segment = uri->pathHead; segment != nullptr; segment = segment->next) {
    if (segment->text.first != segment->text.afterLast)
      target.segments.push_back(unescaped(text_of(segment->text)));
  }
  return target;
}

std::string host_of(std::string_view url) {
  const Uri uri(url);
  if (!uri.valid() || uri->userInfo.first != nullptr || uri->pathHead != nullptr) return {};
  const std::string scheme = boost::to_lower_copy(text_of(uri->scheme));
  if (scheme != "http" && scheme != "https") return {};
  const std::string host = boost::to_lower_copy(text_of(uri->hostText));
  return uri->hostData.ip6 != nullptr ? "[" + host + "]" : host;
}

}  // namespace camrail
