// The requests about house time and takes.
#include <algorithm>
#include <charconv>

#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "server/api/handlers.hpp"

namespace camrail::handlers {

void get_house_time(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_get_house_time() = service.show().house.now();
}

void report_timecode(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_report_timecode() =
      service.show().house.report(exchange.actor(), exchange.request.report_timecode());
}

/// A page's token is the number that its takes come after.
void list_takes(Service& service, Exchange& exchange) {
  constexpr std::uint64_t kNumbersPerPage = 500;
  constexpr std::size_t kBytesPerPage = 256 << 10;
  const v1::ListTakesRequest& request = exchange.request.list_takes();
  const std::string& token = request.page_token();
  std::uint64_t after = 0;
  if (!token.empty() && std::from_chars(token.data(), token.data() + token.size(), after).ec != std::errc{})
    throw InvalidInput("page_token", "is not one that the daemon gave");
  const std::uint64_t last = service.show().playbacks.last_take(request.playback());
  v1::ListTakesResponse& page = *exchange.answer.mutable_list_takes();
  std::size_t bytes = 0;
  for (std::uint64_t number = after; number < last; ++number) {
    if (number - after == kNumbersPerPage || bytes >= kBytesPerPage)
      return page.set_next_page_token(std::to_string(number));
    if (const auto head = read_take_head(service.show().store, {request.playback(), number + 1}))
      bytes += (*page.add_takes() = head->take).ByteSizeLong();
  }
}

void circle_take(Service& service, Exchange& exchange) {
  const v1::CircleTakeRequest& request = exchange.request.circle_take();
  check_name(request.playback(), "playback");
  service.submit(
      exchange, CircleTake{{request.playback(), request.number()}, !request.uncircle()},
      [](Outcome& made, v1::ServerMessage& out) { *out.mutable_circle_take() = std::get<v1::Take>(made); });
}

void remove_take(Service& service, Exchange& exchange) {
  const v1::RemoveTakeRequest& request = exchange.request.remove_take();
  check_name(request.playback(), "playback");
  service.submit(exchange, RemoveTake{{request.playback(), request.number()}},
                 [](Outcome&, v1::ServerMessage& out) { out.mutable_remove_take(); });
}

void read_take(Service& service, Exchange& exchange) {
  *exchange.answer.mutable_read_take() =
      camrail::read_take(service.show().store, service.show().revisions, exchange.request.read_take());
}

}  // namespace camrail::handlers
