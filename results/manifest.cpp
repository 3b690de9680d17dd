#include "results/manifest.hpp"

#include <fstream>
#include <sstream>

namespace stampede {

Manifest read_manifest(const std::filesystem::path& folder) {
  Manifest manifest;
  std::ifstream file(folder / kManifestFile);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    if (std::string name; words >> name) words >> manifest[name];
  }
  return manifest;
}

void write_manifest(const Manifest& manifest, std::ostream& out) {
  for (const auto& [name, size] : manifest) out << name << ' ' << size << '\n';
}

}  // namespace stampede
