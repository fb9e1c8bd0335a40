#pragma once

// Boost 1.74's Asio needs <utility> first.
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <optional>

#include "camrail/document/framing.hpp"
#include "camrail/document/limits.hpp"
#include "camrail/link/transport.hpp"

namespace camrail {

/// The TCP door, and the base of its TLS. Handlers run only within this object's own calls, so none outlives
/// it.
class TcpTransport : public Transport {
 public:
  TcpTransport(Address address, const std::stop_token& stop);

  /// Throws `Refusal`, or Boost's `system_error`.
  void connect(Deadline deadline);

  void start_write(std::string_view message) final;
  bool writing() const noexcept final { return writing_; }
  bool advance(Deadline deadline, std::vector<std::string>& messages) final;

 protected:
  using Outcome = boost::system::error_code;
  using Done = std::function<void(const Outcome&, std::size_t)>;

  virtual void write_all(boost::asio::const_buffer bytes, Done done);
  virtual void read_some(boost::asio::mutable_buffer room, Done done);
  virtual bool is_clean_end(const Outcome& outcome) const;

  /// Runs handlers until one has set `outcome`, and takes that.
  Outcome await(std::optional<Outcome>& outcome, Deadline deadline);

  const Address& address() const noexcept { return address_; }
  boost::asio::ip::tcp::socket& socket() noexcept { return socket_; }

 private:
  bool run_one(Deadline deadline);
  void start_read();

  Address address_;
  FrameReader reader_{Limits{}.message_bytes};
  std::string outgoing_;
  bool writing_ = false;
  bool reading_ = false;
  bool heard_ = false;
  Outcome read_error_;
  boost::asio::io_context io_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> never_idle_{io_.get_executor()};
  boost::asio::ip::tcp::socket socket_{io_};
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace camrail
