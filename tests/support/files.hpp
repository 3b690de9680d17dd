#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stampede {

/// A file of the project, by its path from the root.
std::filesystem::path project_file(std::string_view path);

/// A new folder that is removed with all it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace stampede
