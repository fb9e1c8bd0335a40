#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camrail/document/json_scalar.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {

/// The most that a message of that type takes as one of protobuf's objects, without its parts' objects or
/// long text.
inline std::size_t object_bytes(const schema::Type& type) { return 56 + 12 * type.fields.size(); }

class UnknownKey : public InvalidInput {
 public:
  UnknownKey(const InvalidInput& refusal, std::string key) : InvalidInput(refusal), key_(std::move(key)) {}

  const std::string& key() const noexcept { return key_; }

 private:
  std::string key_;
};

/// Encodes a message from the events of well-formed JSON, with no tree in between. Each event throws
/// `InvalidInput` if it does not fit the schema. Its checkpoints allow for parsing the result too.
class JsonBuilder {
 public:
  /// `flag` follows that limit in a refusal.
  JsonBuilder(const schema::Type& root, std::size_t max_list_entries, std::string flag = {})
      : root_(root), max_list_entries_(max_list_entries), flag_(std::move(flag)) {}

  void start_object();
  void key(const std::string& key);
  void start_array();
  void scalar(const JsonScalar& value);
  /// It leaves a key unset.
  void null();
  /// Ends an object or an array.
  void end();

  /// The top level's fields that are finished.
  std::string take() noexcept {
    return scopes_.empty() ? std::move(finished_) : scopes_.front().message.take();
  }

  /// Throws `InvalidInput` for the value that is being read, or comes next.
  [[noreturn]] void refuse(const std::string& rule) const;

  /// The path of that value, such as "points[3].position.y".
  std::string path() const;

 private:
  /// An object or array that is open. No message of the schema holds itself, so they cannot nest deeply.
  struct Scope {
    enum class Kind { kObject, kList, kTuple };

    Kind kind;
    const schema::Type* type;
    /// Where the next value goes. Null before an object's key, and in a full tuple.
    const schema::Field* field = nullptr;
    /// Of its finished values.
    std::size_t count = 0;
    /// `message` is the position of a point that was written as nothing else.
    bool bare_position = false;
    /// Empty for a list, whose entries go to the scope before it.
    Encoder message{};
    /// By number: the keys that it has named, and those of them that were not null.
    std::bitset<schema::kMaxFieldNumber + 1> named{};
    std::bitset<schema::kMaxFieldNumber + 1> given{};
  };

  void start_value();
  void finish_value();
  bool wants_list() const;
  const schema::Type* wanted_message() const;
  Encoder& holder();
  void open(Scope::Kind kind, const schema::Type& type);
  static void become_position(Scope& point);
  InvalidInput refusal(const std::string& rule) const;
  [[noreturn]] void refuse_type(std::string_view found) const;
  [[noreturn]] void refuse_tuple(std::string_view count);

  const schema::Type& root_;
  std::size_t max_list_entries_;
  std::string flag_;
  std::size_t entries_ = 0;
  std::vector<Scope> scopes_;
  std::string finished_;
};

}  // namespace camrail
