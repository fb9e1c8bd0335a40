#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "camrail/playback/source.hpp"
#include "server/documents/history.hpp"

namespace camrail {

/// A version of a source that a playback plays, will play, or would go back to.
struct Hold {
  SourcePtr source;
  bool pin = false;
};

/// The source's own revision, and then those of its rails.
std::vector<RevisionId> revisions_of(const Source& source);

/// Keeps from pruning what playbacks and the latest sequences refer to. It keeps no bake alive. For the
/// sequencer.
class Holds {
 public:
  explicit Holds(History& history) : history_(history) {}

  /// Replaces all that a playback holds.
  void set(const std::string& playback, std::span<const Hold> holds);

  /// The same for the latest of a sequence; null once it is deleted.
  void set_sequence(const std::string& name, const SourcePtr& source);

 private:
  using Key = std::weak_ptr<const Source>;

  /// Many playbacks may share a sequence of many rails, whose revisions are then counted once.
  struct Version {
    std::vector<RevisionId> revisions;
    int holds = 0;
    int pins = 0;
  };

  void count(const Key& source, bool pin, int change);

  History& history_;
  std::map<Key, Version, std::owner_less<>> versions_;
  std::map<std::string, std::vector<std::pair<Key, bool>>> playbacks_;
};

}  // namespace camrail
