#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace camrail {

struct ClusterOptions {
  /// Reads `etcd://HOST:PORT[,HOST:PORT...]/SHOW`, or `etcds://` for TLS. Throws `InvalidInput`.
  static ClusterOptions parse(std::string_view url);

  /// Each as HOST:PORT.
  std::vector<std::string> etcd;
  bool etcd_tls = false;
  std::string show;
  std::string node{};
  /// The host by which others reach it; empty for the address that it listens on.
  std::string advertise{};
  bool viewers_only = false;
  /// PEM files, each empty if there is none.
  std::filesystem::path etcd_ca{};
  std::filesystem::path etcd_certificate{};
  std::filesystem::path etcd_key{};
  std::filesystem::path node_ca{};
};

}  // namespace camrail
