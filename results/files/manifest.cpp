#include "results/files/manifest.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/digest.hpp"

namespace stampede {

Manifest read_manifest(const std::filesystem::path& folder) {
  Manifest manifest;
  std::ifstream file(folder / kManifestFile);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string name;
    if (!(words >> name)) continue;
    ManifestEntry& entry = manifest[name];
    words >> entry.size;
    for (std::string digest; words >> digest;) entry.digests.push_back(digest);
  }
  return manifest;
}

void write_manifest(const Manifest& manifest, std::ostream& out) {
  for (const auto& [name, entry] : manifest) {
    out << name << ' ' << entry.size;
    for (const std::string& digest : entry.digests) out << ' ' << digest;
    out << '\n';
  }
}

/// With no digest, an edit shows in the file's size, or in its being newer than the manifest, which is
/// written last. Copying a folder may put their times a little out of order.
bool is_unedited(const std::filesystem::path& file, const ManifestEntry& entry) {
  constexpr std::chrono::seconds kWhileCopying(2);
  if (!is_regular_file(file)) return false;
  if (!entry.digests.empty()) return std::ranges::count(entry.digests, digest_of_file(file)) > 0;
  return (entry.size == 0 || file_size(file) == entry.size) &&
         last_write_time(file) <= last_write_time(file.parent_path() / kManifestFile) + kWhileCopying;
}

}  // namespace stampede
