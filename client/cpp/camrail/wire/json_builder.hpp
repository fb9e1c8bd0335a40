#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camrail/wire/json_scalar.hpp"

namespace camrail {

/// Fills a message from the events of well-formed JSON, with no tree in between. Each event throws
/// `InvalidInput` if it does not fit the schema.
class JsonBuilder {
 public:
  /// `flag` follows that limit in a refusal.
  JsonBuilder(google::protobuf::Message& root, std::size_t max_list_entries, std::string flag = {})
      : root_(root), max_list_entries_(max_list_entries), flag_(std::move(flag)) {}

  void start_object();
  void key(const std::string& key);
  void start_array();
  void scalar(const JsonScalar& value);
  /// It leaves a key unset.
  void null();
  /// Ends an object or an array.
  void end();

  /// Throws `InvalidInput` for the value that is being read, or comes next.
  [[noreturn]] void refuse(const std::string& rule) const;

  /// The path of that value, such as "points[3].position.y".
  std::string path() const;

 private:
  /// An object or array that is open.
  struct Scope {
    enum class Kind { kObject, kList, kTuple };

    Kind kind;
    google::protobuf::Message* message;
    /// Where the next value goes. Null before an object's key, and in a full tuple.
    const google::protobuf::FieldDescriptor* field = nullptr;
    /// Of the values that are complete.
    int count = 0;
    /// Where this object's keys start in `keys_`.
    std::size_t first_key = 0;
    /// `message` is the position of a point that was written as nothing else.
    bool bare_position = false;
  };

  void start_value();
  void finish_value();
  bool wants_list() const;
  const google::protobuf::Descriptor* wanted_message() const;
  google::protobuf::Message* add_message();
  void open(Scope scope);
  static void become_position(Scope& point);
  [[noreturn]] void refuse_type(std::string_view found) const;
  [[noreturn]] void refuse_tuple(std::string_view count);

  google::protobuf::Message& root_;
  std::size_t max_list_entries_;
  std::string flag_;
  std::size_t entries_ = 0;
  std::vector<Scope> scopes_;
  /// The fields already named in each open object.
  std::vector<const google::protobuf::FieldDescriptor*> keys_;
};

}  // namespace camrail
