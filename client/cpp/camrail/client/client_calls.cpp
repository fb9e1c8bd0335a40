// The typed calls of `Client`, each a request or a run of pages. The connection is in client.cpp.

#include <algorithm>
#include <iterator>
#include <utility>

#include "camrail/client/client.hpp"

namespace camrail {
namespace {

using Request = v1::ClientMessage;
using Answer = v1::ServerMessage;

/// The entries of all pages. The three members lead to the request, its answer, and the list in that.
template <typename List, typename Page, typename Entry>
std::vector<Entry> list_all(Client& client, List* (Request::*list)(), Page* (Answer::*page)(),
                            google::protobuf::RepeatedPtrField<Entry>* (Page::*entries)(),
                            Request request = {}) {
  std::vector<Entry> all;
  List& asked = *(request.*list)();
  do {
    Answer answer = client.call(request);
    Page& got = *(answer.*page)();
    std::move((got.*entries)()->begin(), (got.*entries)()->end(), std::back_inserter(all));
    asked.set_page_token(got.next_page_token());
  } while (!asked.page_token().empty());
  return all;
}

}  // namespace

v1::HelloResponse Client::hello() {
  Request request;
  request.mutable_hello()->set_client_name(options_.name);
  request.mutable_hello()->set_token(options_.credentials.token);
  return Client::call(std::move(request)).hello();
}

v1::RailInfo Client::put(v1::Rail rail, std::optional<std::uint64_t> expected_revision) {
  Request request;
  *request.mutable_put_rail()->mutable_rail() = std::move(rail);
  if (expected_revision) request.mutable_put_rail()->set_expected_revision(*expected_revision);
  return call(std::move(request)).put_rail().info();
}

std::vector<v1::RailInfo> Client::list() {
  return list_all(*this, &Request::mutable_list_rails, &Answer::mutable_list_rails,
                  &v1::ListRailsResponse::mutable_rails);
}

void Client::remove(const std::string& name, std::optional<std::uint64_t> expected_revision) {
  Request request;
  request.mutable_delete_rail()->set_name(name);
  if (expected_revision) request.mutable_delete_rail()->set_expected_revision(*expected_revision);
  call(std::move(request));
}

v1::SequenceInfo Client::put_sequence(v1::Sequence sequence, std::optional<std::uint64_t> expected_revision) {
  Request request;
  *request.mutable_put_sequence()->mutable_sequence() = std::move(sequence);
  if (expected_revision) request.mutable_put_sequence()->set_expected_revision(*expected_revision);
  return call(std::move(request)).put_sequence().info();
}

v1::GetSequenceResponse Client::get_sequence(const std::string& name, std::uint64_t revision) {
  Request request;
  request.mutable_get_sequence()->set_name(name);
  request.mutable_get_sequence()->set_revision(revision);
  return call(std::move(request)).get_sequence();
}

std::vector<v1::SequenceInfo> Client::list_sequences() {
  return list_all(*this, &Request::mutable_list_sequences, &Answer::mutable_list_sequences,
                  &v1::ListSequencesResponse::mutable_sequences);
}

void Client::remove_sequence(const std::string& name, std::optional<std::uint64_t> expected_revision) {
  Request request;
  request.mutable_delete_sequence()->set_name(name);
  if (expected_revision) request.mutable_delete_sequence()->set_expected_revision(*expected_revision);
  call(std::move(request));
}

v1::ProcessRailResponse Client::process(v1::ProcessRailRequest request) {
  v1::ClientMessage message;
  *message.mutable_process_rail() = std::move(request);
  return call(std::move(message)).process_rail();
}

v1::PutAllResponse Client::put_all(v1::PutAllRequest request) {
  Request message;
  *message.mutable_put_all() = std::move(request);
  return call(std::move(message)).put_all();
}

v1::PlaybackState Client::create_playback(const std::string& name, const std::string& source) {
  Request request;
  request.mutable_create_playback()->set_name(name);
  request.mutable_create_playback()->set_source(source);
  return call(std::move(request)).create_playback();
}

v1::PlaybackState Client::get_playback(const std::string& playback) {
  Request request;
  request.mutable_get_playback()->set_playback(playback);
  return call(std::move(request)).get_playback();
}

std::vector<v1::PlaybackState> Client::list_playbacks() {
  return list_all(*this, &Request::mutable_list_playbacks, &Answer::mutable_list_playbacks,
                  &v1::ListPlaybacksResponse::mutable_playbacks);
}

void Client::remove_playback(const std::string& playback) {
  Request request;
  request.mutable_delete_playback()->set_playback(playback);
  call(std::move(request));
}

v1::CommandResponse Client::command(const std::string& playback, const std::vector<v1::Command>& commands,
                                    std::optional<std::int64_t> at_ns) {
  Request request;
  v1::CommandRequest& command = *request.mutable_command();
  command.set_playback(playback);
  command.mutable_commands()->Add(commands.begin(), commands.end());
  if (at_ns) command.set_at_ns(*at_ns);
  return call(std::move(request)).command();
}

v1::PlaybackState Client::cancel(const std::string& playback, std::uint64_t id) {
  Request request;
  request.mutable_cancel()->set_playback(playback);
  request.mutable_cancel()->set_id(id);
  return call(std::move(request)).cancel();
}

void Client::drive(const std::string& playback, const v1::Playhead& playhead, std::optional<double> rate,
                   std::optional<std::int64_t> at_ns) {
  Request request;
  v1::DriveRequest& drive = *request.mutable_drive();
  drive.set_playback(playback);
  *drive.mutable_playhead() = playhead;
  if (rate) drive.set_rate(*rate);
  if (at_ns) drive.set_at_ns(*at_ns);
  call(std::move(request));
}

v1::PlaybackState Client::take_control(const std::string& playback, bool takeover) {
  Request request;
  request.mutable_take_control()->set_playback(playback);
  request.mutable_take_control()->set_takeover(takeover);
  return call(std::move(request)).take_control();
}

v1::PlaybackState Client::release_control(const std::string& playback) {
  Request request;
  request.mutable_release_control()->set_playback(playback);
  return call(std::move(request)).release_control();
}

v1::CommandResponse Client::command_at_timecode(const std::string& playback,
                                                const std::vector<v1::Command>& commands,
                                                const std::string& timecode) {
  Request request;
  request.mutable_command()->set_playback(playback);
  request.mutable_command()->mutable_commands()->Add(commands.begin(), commands.end());
  request.mutable_command()->set_at_timecode(timecode);
  return call(std::move(request)).command();
}

std::int64_t Client::nudge(v1::NudgeRequest request) {
  Request message;
  *message.mutable_nudge() = std::move(request);
  return call(std::move(message)).nudge().effective_ns();
}

v1::HouseTime Client::house_time() {
  Request request;
  request.mutable_get_house_time();
  return call(std::move(request)).get_house_time();
}

v1::HouseTime Client::report_timecode(v1::ReportTimecodeRequest frame) {
  Request request;
  *request.mutable_report_timecode() = std::move(frame);
  return call(std::move(request)).report_timecode();
}

std::vector<v1::Take> Client::list_takes(const std::string& playback) {
  Request request;
  request.mutable_list_takes()->set_playback(playback);
  return list_all(*this, &Request::mutable_list_takes, &Answer::mutable_list_takes,
                  &v1::ListTakesResponse::mutable_takes, std::move(request));
}

v1::Take Client::circle_take(const std::string& playback, std::uint64_t number, bool circled) {
  Request request;
  request.mutable_circle_take()->set_playback(playback);
  request.mutable_circle_take()->set_number(number);
  request.mutable_circle_take()->set_uncircle(!circled);
  return call(std::move(request)).circle_take();
}

void Client::remove_take(const std::string& playback, std::uint64_t number) {
  Request request;
  request.mutable_remove_take()->set_playback(playback);
  request.mutable_remove_take()->set_number(number);
  call(std::move(request));
}

std::uint64_t Client::watch_playback(const std::string& playback) {
  Request request;
  request.mutable_watch_playback()->set_playback(playback);
  return call(std::move(request)).subscription();
}

std::uint64_t Client::watch_frames(v1::WatchFramesRequest request) {
  Request message;
  *message.mutable_watch_frames() = std::move(request);
  return call(std::move(message)).subscription();
}

void Client::acknowledge(std::uint64_t subscription, std::int64_t tick) {
  Request request;
  request.mutable_acknowledge()->set_subscription(subscription);
  request.mutable_acknowledge()->set_tick(tick);
  send(std::move(request));
}

void Client::unsubscribe(std::uint64_t subscription) {
  Request request;
  request.mutable_unsubscribe()->set_subscription(subscription);
  call(std::move(request));
}

v1::OutputStatus Client::add_output(v1::Output output) {
  Request request;
  *request.mutable_add_output()->mutable_output() = std::move(output);
  return call(std::move(request)).add_output();
}

v1::OutputStatus Client::set_output(v1::Output output, const std::vector<std::string>& fields) {
  Request request;
  *request.mutable_set_output()->mutable_output() = std::move(output);
  request.mutable_set_output()->mutable_fields()->Add(fields.begin(), fields.end());
  return call(std::move(request)).set_output();
}

std::vector<v1::OutputStatus> Client::list_outputs() {
  Request request;
  request.mutable_list_outputs();
  const v1::ServerMessage answer = call(std::move(request));
  return {answer.list_outputs().outputs().begin(), answer.list_outputs().outputs().end()};
}

void Client::remove_output(const std::string& name) {
  Request request;
  request.mutable_remove_output()->set_name(name);
  call(std::move(request));
}

v1::GetStatusResponse Client::status() {
  Request request;
  request.mutable_get_status();
  return call(std::move(request)).get_status();
}

std::int64_t Client::server_time_ns() {
  Request request;
  request.mutable_sync_clock();
  return call(std::move(request)).sync_clock().server_send_ns();
}

}  // namespace camrail
