#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <ostream>
#include <string>

namespace stampede {

inline constexpr const char* kManifestFile = ".stampede-files";

/// The files that the program has written in a folder, each with its size in bytes, or 0 if that is unknown.
using Manifest = std::map<std::string, std::uintmax_t>;

/// Empty if the folder has none.
Manifest read_manifest(const std::filesystem::path& folder);
void write_manifest(const Manifest& manifest, std::ostream& out);

}  // namespace stampede
