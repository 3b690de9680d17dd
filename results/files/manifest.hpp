#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace stampede {

inline constexpr const char* kManifestFile = ".stampede-files";

/// A file as the program wrote it.
struct ManifestEntry {
  /// The size is in bytes, and is 0 if it is unknown.
  std::uintmax_t size = 0;
  /// These are digests of the file's content. While a file is being replaced, both versions are listed.
  std::vector<std::string> digests;
};

/// The files that the program has written in a folder, by name.
using Manifest = std::map<std::string, ManifestEntry>;

/// Returns an empty manifest if the folder has none.
Manifest read_manifest(const std::filesystem::path& folder);
void write_manifest(const Manifest& manifest, std::ostream& out);

}  // namespace stampede
