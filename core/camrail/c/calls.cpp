// The C API's conversions between JSON and the wire.
#include "camrail/c/guard.hpp"
#include "camrail/document/bundle.hpp"
#include "camrail/document/json.hpp"

using namespace camrail;
using namespace camrail::c;

namespace {

template <typename Convert>
char* converted(const void* bytes, size_t size, size_t* out_size, camrail_error* error,
                Convert convert) noexcept {
  return guarded(error, [&] { return hand_over(convert(bytes_of(bytes, size, "bytes")), out_size); });
}

}  // namespace

char* camrail_request_from_json(const void* json, size_t size, size_t* out_size, camrail_error* error) {
  return converted(json, size, out_size, error,
                   [](auto text) { return json_to_wire(text, schema::ClientMessage::kTable); });
}

char* camrail_answer_to_json(const void* bytes, size_t size, size_t* out_size, camrail_error* error) {
  return converted(bytes, size, out_size, error,
                   [](auto answer) { return wire_to_json(answer, schema::ServerMessage::kTable); });
}

char* camrail_answer_to_plain_json(const void* bytes, size_t size, size_t* out_size, camrail_error* error) {
  return converted(bytes, size, out_size, error, [](auto answer) {
    return wire_to_json(answer, schema::ServerMessage::kTable, JsonStyle::kPlain);
  });
}

char* camrail_file_to_plain_json(const void* bytes, size_t size, size_t* out_size, camrail_error* error) {
  return converted(bytes, size, out_size, error, [](auto text) {
    return wire_to_json(as_bundle(read_file_text(text)), schema::Bundle::kTable, JsonStyle::kPlain);
  });
}
