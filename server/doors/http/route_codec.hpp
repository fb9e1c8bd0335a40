#pragma once

#include "server/doors/http/routes.hpp"
#include "server/sessions/codec.hpp"

namespace camrail {

/// The codec for one HTTP request: it decodes the body, and encodes the answer's.
CodecPtr route_codec(RouteMatch match);

/// Of what that codec encodes, unless it is an error.
std::string_view content_type_of(const Route& route);

}  // namespace camrail
