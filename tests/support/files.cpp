#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace stampede {

std::filesystem::path project_file(std::string_view path) {
  return std::filesystem::path(STAMPEDE_SOURCE_DIR) / path;
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "stampede-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content) const {
  auto file = path_ / name;
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace stampede
