#pragma once

#include "camrail/net/asio.hpp"

// After the project's own Asio header, which prepares for it.
#define BOOST_BEAST_USE_STD_STRING_VIEW
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace camrail {

namespace beast = boost::beast;
namespace http = beast::http;
using HttpRequest = http::request<http::string_body>;

}  // namespace camrail
