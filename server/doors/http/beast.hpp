#pragma once

#include "server/doors/net/asio.hpp"

// After the project's own Asio header, which prepares for it.
#define BOOST_BEAST_USE_STD_STRING_VIEW
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace camrail {

namespace beast = boost::beast;
namespace http = beast::http;

/// A string that grows as its bytes come. Beast's own reserves whatever length the client declares.
struct GrowingBody : http::string_body {
  struct reader : http::string_body::reader {  // NOLINT(readability-identifier-naming): Beast's name.
    using http::string_body::reader::reader;
    static void init(const boost::optional<std::uint64_t>& /*length*/, ErrorCode& error) { error = {}; }
  };
};

using HttpRequest = http::request<GrowingBody>;

}  // namespace camrail
