#include "server/cli/open_rail.hpp"

#include <filesystem>
#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/wire/check.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/rail_file.hpp"
#include "camrail/wire/sampling.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/packing.hpp"
#include "server/formats/import/import.hpp"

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
      case v1::ClientMessage::kCheckRail:
        *out.mutable_check_rail() = check_rail(baked_);
        break;
      default:
        throw ApiError(reason::kUnknownRequest, "this request needs a daemon");
    }
    return out;
  }

  BakedRail baked_;
};

/// Samples and checks what a bundle holds.
class SequenceReader final : public RailReader {
 public:
  explicit SequenceReader(SourcePtr source) : source_(std::move(source)) {}

  v1::ServerMessage call(v1::ClientMessage request) override {
    v1::ServerMessage out;
    if (request.has_check_rail()) {
      *out.mutable_check_rail() = check_rail(*source_);
    } else if (request.has_sample_batch()) {
      camrail::sample_batch(*source_, request.sample_batch(), {}, *out.mutable_sample_batch());
    } else {
      throw ApiError(reason::kUnknownRequest, "this request needs a rail");
    }
    return out;
  }

 private:
  std::size_t playheads_per_request() override { return Limits{}.playheads_per_request; }

  SourcePtr source_;
};

OpenRail open_baked(const std::string& path, v1::Rail rail) {
  BakedRail baked = blaming_file(path, [&] { return bake(std::move(rail)); });
  v1::RailInfo info = baked.info;
  return {std::make_unique<FileReader>(std::move(baked)), std::move(info)};
}

}  // namespace

OpenSource open_bundle(const std::string& path, const v1::Bundle& bundle) {
  const SourcePtr source = load_packed(path, bundle);
  OpenSource open{.reader = std::make_unique<SequenceReader>(source), .info = {}, .packed = source};
  if (bundle.has_sequence()) {
    open.info = describe(bundle.sequence(), *source);
  } else {
    open.info = bake(bundle.rails(0).rail()).info;
  }
  return open;
}

bool names_a_file(const std::string& rail, bool server_named) {
  std::error_code unreadable;
  const auto status = std::filesystem::status(rail, unreadable);
  if (std::filesystem::exists(status) && !std::filesystem::is_directory(status)) return true;
  // A stored rail's name may end in ".json" too, but a mistyped file is likelier.
  return name_from_stem(rail) != rail || (has_known_ending(rail) && !server_named);
}

std::uint64_t revision_of(const Arguments& arguments, bool of_file) {
  if (of_file && arguments.has(kRevision)) throw UsageError("--revision is for a stored name, not a file");
  return arguments.integer(kRevision).value_or(0);
}

OpenRail open_rail(const Arguments& arguments) {
  if (const std::string path = *arguments.text(kRail); names_a_file(path, arguments.has(kServer))) {
    revision_of(arguments, /*of_file=*/true);
    return open_baked(path, read_rail(path, arguments));
  }
  refuse_file_options(arguments);
  const std::string name = rail_name(arguments, kRail);
  auto client = std::make_unique<Client>(connect(arguments));
  v1::RailInfo info = client->info(name, revision_of(arguments));
  return {std::move(client), std::move(info)};
}

OpenSource open_source(const Arguments& arguments) {
  if (const std::string path = *arguments.text(kSource); names_a_file(path, arguments.has(kServer))) {
    revision_of(arguments, /*of_file=*/true);
    SourceFile file = read_file(path, arguments);
    if (const auto* sequence = std::get_if<v1::Sequence>(&file))
      file = pack_sequence_file(path, *sequence, arguments, /*ask_daemon=*/true);
    if (const auto* bundle = std::get_if<v1::Bundle>(&file)) return open_bundle(path, *bundle);
    OpenRail rail = open_baked(path, std::get<v1::Rail>(std::move(file)));
    return {std::move(rail.reader), std::move(rail.info)};
  }
  refuse_file_options(arguments);
  const std::string name = rail_name(arguments, kSource);
  auto client = std::make_unique<Client>(connect(arguments));
  OpenSource source;
  if (is_sequence(*client, name)) {
    const v1::GetSequenceResponse stored = client->get_sequence(name, revision_of(arguments));
    source.info = stored.info();
    source.version = stored.version();
  } else {
    source.info = client->info(name, revision_of(arguments));
  }
  source.reader = std::move(client);
  return source;
}

}  // namespace camrail::cli
