#pragma once

#include "server/doors/net/asio.hpp"
#include "server/memory/message_buffer.hpp"

// After the project's own Asio header, which prepares for it.
#define BOOST_BEAST_USE_STD_STRING_VIEW
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/error.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace camrail {

namespace beast = boost::beast;
namespace http = beast::http;

/// A body that is charged for as its bytes come. Beast's own reserves whatever length the client declares.
struct GrowingBody {
  struct value_type {  // NOLINT(readability-identifier-naming): Beast's name.
    /// Set before the body is read.
    std::shared_ptr<MessageBuffer> buffer;
    /// Why it could not be.
    std::exception_ptr failure;
  };

  class reader {  // NOLINT(readability-identifier-naming): Beast's name.
   public:
    template <typename Header>
    reader(Header& /*header*/, value_type& body) : body_(body) {}

    static void init(const boost::optional<std::uint64_t>& /*length*/, ErrorCode& error) { error = {}; }
    static void finish(ErrorCode& error) { error = {}; }

    template <typename Buffers>
    std::size_t put(const Buffers& buffers, ErrorCode& error) try {
      const std::span<char> room = body_.buffer->room(asio::buffer_size(buffers));
      body_.buffer->filled(asio::buffer_copy(asio::buffer(room.data(), room.size()), buffers));
      error = {};
      return room.size();
    } catch (const std::exception&) {
      body_.failure = std::current_exception();
      error = http::error::bad_alloc;
      return 0;
    }

   private:
    value_type& body_;
  };
};

using HttpRequest = http::request<GrowingBody>;

}  // namespace camrail
