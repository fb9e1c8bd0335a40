#pragma once

#include <filesystem>
#include <string>

namespace camrail {

/// The certificate chain and the key that every door uses, as PEM.
struct TlsIdentity {
  std::string certificates;
  std::string key;

  /// Throws, naming the file, unless both can be read and belong together.
  static TlsIdentity read(const std::filesystem::path& certificate_file,
                          const std::filesystem::path& key_file);
};

}  // namespace camrail
