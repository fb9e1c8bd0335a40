#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

const google::protobuf::OneofDescriptor& requests() {
  return *v1::ClientMessage::descriptor()->FindOneofByName("request");
}

v1::ClientMessage empty_request(int index) {
  v1::ClientMessage message;
  message.set_id(1);
  v1::ClientMessage::GetReflection()->MutableMessage(&message, requests().field(index));
  return message;
}

TEST(CallTable, HasOneRowForEachRequestOfTheSchema) {
  EXPECT_EQ(all_calls().size(), requests().field_count());
  for (int i = 0; i < requests().field_count(); ++i) {
    EXPECT_NE(find_call(empty_request(i)), nullptr) << requests().field(i)->name();
  }
}

}  // namespace
}  // namespace camrail::test
