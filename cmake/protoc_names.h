// Lets protoc's sources be compiled together. Each has two tables under the same names; CMake defines
// CAMRAIL_FILE anew for each source.
#pragma once

// First, as it has members of these names.
#include <google/protobuf/generated_message_reflection.h>

#define CAMRAIL_JOIN_NOW(a, b) a##b
#define CAMRAIL_JOIN(a, b) CAMRAIL_JOIN_NOW(a, b)
#define schemas CAMRAIL_JOIN(schemas_, CAMRAIL_FILE)
#define file_default_instances CAMRAIL_JOIN(file_default_instances_, CAMRAIL_FILE)
