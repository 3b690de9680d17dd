#include "results/files/manifest.hpp"

#include <fstream>
#include <sstream>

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

}  // namespace stampede
