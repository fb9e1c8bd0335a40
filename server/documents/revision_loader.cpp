#include "server/documents/revision_loader.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

constexpr std::size_t kRecentRails = 4;

template <typename Message>
Message parse(const StoredRevision& document) {
  Message message;
  if (!message.ParseFromString(document.body)) throw StoreError("a stored revision does not parse");
  return message;
}

DocumentPtr to_document(const StoredRevision& document, const RailFinder& find) {
  if (document.kind == DocumentKind::kSequence)
    return make_document(parse<v1::Sequence>(document), document.revision, find);
  const Limits unlimited{.points_per_rail = std::numeric_limits<std::size_t>::max()};
  return make_document(bake(parse<v1::Rail>(document), unlimited), document.revision);
}

}  // namespace

RevisionLoader::RevisionLoader(const Store& store, Catalog& catalog) : store_(store), catalog_(catalog) {
  for (const DocumentKind kind : {DocumentKind::kRail, DocumentKind::kSequence}) {
    store.for_each(kind, [&](const StoredRevision& document) {
      try {
        catalog.publish(document.name, to_document(document, catalog.rail_finder()));
      } catch (const std::exception& failure) {
        throw StoreError(
            fmt::format("cannot load {} from the database: {}", in_quotes(document.name), failure.what()));
      }
    });
  }
}

DocumentPtr RevisionLoader::require(const std::string& name, std::uint64_t revision) const {
  DocumentPtr latest = catalog_.find(name);
  if (latest && (revision == 0 || revision == latest->revision())) return latest;
  if (DocumentPtr earlier = revision == 0 ? nullptr : load(name, revision)) return earlier;
  if (!latest) require_kind(nullptr, name, DocumentKind::kRail);
  throw ApiError(reason::kRevisionNotFound,
                 fmt::format("revision {} of {} is not kept; the latest is {}", revision, in_quotes(name),
                             latest->revision()),
                 "revision");
}

DocumentPtr RevisionLoader::require(const std::string& name, std::uint64_t revision,
                                    DocumentKind kind) const {
  DocumentPtr item = revision == 0 ? catalog_.find(name) : require(name, revision);
  require_kind(item, name, kind);
  return item;
}

SourcePtr RevisionLoader::require(const std::string& name, const v1::SourceVersion& version) const {
  const DocumentPtr item = require(name, version.revision());
  if (item->rail) return item->source;
  std::map<std::string, NamedRail> rails;
  for (const v1::RailRevision& rail : version.rails()) {
    rails.emplace(rail.name(), named(*require(rail.name(), rail.revision(), DocumentKind::kRail)->rail));
  }
  return to_source(*item->sequence, version.revision(),
                   [&](const std::string& rail) { return rails.at(rail); });
}

DocumentPtr RevisionLoader::load(const std::string& name, std::uint64_t revision) const {
  {
    const std::lock_guard lock(mutex_);
    for (const DocumentPtr& item : recent_) {
      if (item->name() == name && item->revision() == revision) return item;
    }
  }
  const auto document = store_.read(name, revision);
  if (!document) return nullptr;
  // An earlier sequence may use a rail that has since been deleted.
  DocumentPtr item = to_document(*document, [this](const std::string& rail) {
    DocumentPtr found = catalog_.find(rail);
    if (const auto last = found ? std::nullopt : store_.read(rail, 0);
        last && last->kind == DocumentKind::kRail) {
      found = load(rail, last->revision);
    }
    require_kind(found, rail, DocumentKind::kRail);
    return named(*found->rail);
  });
  if (item->rail) {
    const std::lock_guard lock(mutex_);
    recent_.push_back(item);
    if (recent_.size() > kRecentRails) recent_.pop_front();
  }
  return item;
}

}  // namespace camrail
