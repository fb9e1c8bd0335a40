#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "server/documents/history.hpp"
#include "server/live/outputs.hpp"
#include "server/live/stored_takes.hpp"

namespace camrail {

// Every durable change, as a value. What is slow in it, such as a bake, is done before it is made.

/// The revision that must be the latest, if any; 0 for none.
using Expected = std::optional<std::uint64_t>;

struct PutRail {
  /// It is given its revision, so nothing else may have it yet.
  std::shared_ptr<BakedRail> rail;
  /// Its source, encoded.
  std::string body;
  Expected expected{};
  /// For a refusal, if it is one of several: such as "rails[2]".
  std::string entry{};
  /// An id for each point, and the edit's key, if any.
  Editing editing{};
};

struct PutSequence {
  v1::Sequence sequence;
  Expected expected{};
  std::string entry{};
  Editing editing{};
  /// The revisions that its shots hold, so that they are baked already.
  std::vector<NamedRail> held{};
};

/// All at one instant. Their names differ.
struct Put {
  std::vector<PutRail> rails{};
  std::vector<PutSequence> sequences{};
};

/// Its playbacks go with it.
struct DeleteDocument {
  DocumentKind kind = DocumentKind::kRail;
  std::string name;
  Expected expected{};
};

struct LabelRevision {
  /// Revision 0 is the newest.
  RevisionId id;
  std::string label;
};

struct PutSet {
  std::string glb;
};

struct AddNote {
  std::string name;
  v1::Note note;
};

struct RemoveNote {
  std::string name;
  std::uint64_t id = 0;
};

struct CreatePlayback {
  std::string name;
  std::string source;
};

struct DeletePlayback {
  v1::ClientId actor;
  std::string name;
};

/// Commands that pin a revision by number. It must still be kept, and still be of the playback's source.
struct Pin {
  Order order;
};

/// A new one, or a change to one.
struct StartOutput {
  OpenedOutput output;
};

struct RemoveOutput {
  std::string name;
};

struct CircleTake {
  TakeId id;
  bool circled = true;
};

struct RemoveTake {
  TakeId id;
};

using Mutation = std::variant<Put, DeleteDocument, LabelRevision, PutSet, AddNote, RemoveNote, CreatePlayback,
                              DeletePlayback, Pin, StartOutput, RemoveOutput, CircleTake, RemoveTake>;

/// What a put made: its rails, and then its sequences.
struct Stored {
  std::vector<DocumentPtr> documents;
  /// Of shots that are now shorter, by the name of their rail.
  std::multimap<std::string, v1::Warning> warnings;
};

/// What a mutation made.
using Outcome = std::variant<std::monostate, Stored, History::Entry, v1::SetInfo, v1::Note, v1::PlaybackState,
                             v1::CommandResponse, v1::OutputStatus, v1::Take>;

}  // namespace camrail
