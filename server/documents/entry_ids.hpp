#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "camrail/v1/rail.pb.h"
#include "camrail/v1/sequence.pb.h"

namespace camrail {

struct Document;

/// Of a rail's points or a sequence's shots, in order. On the way to being stored, 0 stands for a new one.
using EntryIds = std::vector<std::uint64_t>;

/// What lets several clients edit a name at once. Only its latest revision has this.
struct Editing {
  EntryIds ids{};
  /// Of its last edits, oldest first.
  std::vector<std::uint64_t> keys{};
};

/// The entries that a put leaves as they are in `latest`, which may be null, keep their ids.
EntryIds ids_after_put(const std::shared_ptr<const Document>& latest,
                       const google::protobuf::RepeatedPtrField<v1::Point>& points);
EntryIds ids_after_put(const std::shared_ptr<const Document>& latest,
                       const google::protobuf::RepeatedPtrField<v1::Shot>& shots);

/// Gives each new entry an id that no other of that name has had, and puts the keys of `before` in front.
Editing settled(Editing next, std::uint64_t revision, const Editing& before);

}  // namespace camrail
