#include "camrail/cli/open_rail.hpp"

#include <filesystem>
#include <utility>

#include "camrail/cli/options.hpp"
#include "camrail/wire/names.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/rail_file.hpp"
#include "camrail/wire/sampling.hpp"

namespace camrail::cli {
namespace {

/// Answers as a daemon would that held this one rail, with the same code.
class FileReader final : public RailReader {
 public:
  explicit FileReader(BakedRail baked) : baked_(std::move(baked)) {}

  v1::ServerMessage call(v1::ClientMessage request) override {
    try {
      return answer(request);
    } catch (const std::exception& failure) {
      throw ApiError(to_error(failure));
    }
  }

 private:
  std::size_t playheads_per_request() override { return Limits{}.playheads_per_request; }

  v1::ServerMessage answer(const v1::ClientMessage& request) const {
    v1::ServerMessage out;
    switch (request.request_case()) {
      case v1::ClientMessage::kSample:
        camrail::sample(baked_, request.sample().playhead(), request.sample().space(), *out.mutable_sample());
        break;
      case v1::ClientMessage::kSampleBatch:
        camrail::sample_batch(baked_, request.sample_batch(), {}, *out.mutable_sample_batch());
        break;
      case v1::ClientMessage::kGetRail:
        *out.mutable_get_rail() = read_page(baked_, request.get_rail());
        break;
      case v1::ClientMessage::kFlattenRail:
        *out.mutable_flatten_rail() = read_page(baked_, request.flatten_rail());
        break;
      case v1::ClientMessage::kExportBezier:
        *out.mutable_export_bezier() = read_page(baked_, request.export_bezier());
        break;
      default:
        throw ApiError(reason::kUnknownRequest, "this request needs a daemon");
    }
    return out;
  }

  BakedRail baked_;
};

bool names_a_file(const std::string& rail, bool server_named) {
  std::error_code unreadable;
  const auto status = std::filesystem::status(rail, unreadable);
  if (std::filesystem::exists(status) && !std::filesystem::is_directory(status)) return true;
  // A stored rail's name may end in ".json" too, but a mistyped file is likelier.
  return name_from_stem(rail) != rail || (rail.ends_with(".json") && !server_named);
}

}  // namespace

OpenRail open_rail(const Arguments& arguments) {
  if (const std::string path = *arguments.text(kRail); names_a_file(path, arguments.has(kServer))) {
    BakedRail baked = bake_rail_file(path);
    v1::RailInfo info = baked.info;
    return {std::make_unique<FileReader>(std::move(baked)), std::move(info)};
  }
  const std::string name = rail_name(arguments, kRail);
  auto client = std::make_unique<Client>(connect(arguments));
  v1::RailInfo info = client->info(name);
  return {std::move(client), std::move(info)};
}

}  // namespace camrail::cli
