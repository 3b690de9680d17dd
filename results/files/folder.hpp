#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "results/files/manifest.hpp"

namespace stampede {

/// Writes a set of result files into a folder, all at once or not at all.
///
/// Files are written to a hidden folder inside it and moved into place at the end. A manifest lists the files
/// that the program has written there. No other file is ever replaced or removed, and nor is one that has
/// been edited since. The object holds a lock, so writers that share a folder take turns.
class ResultFolder {
 public:
  /// Makes the folder, and so finds out before any long work whether it can be written. The command's
  /// `inputs` are never replaced.
  explicit ResultFolder(std::filesystem::path folder, std::vector<std::filesystem::path> inputs = {});
  /// Removes whatever was not published, and the folder too if this object created it and it is empty.
  ~ResultFolder();
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;

  /// Throws an `InputError` if the folder has a file of this name that must not be replaced, or if this is
  /// the main file of one command and the folder holds the results of another.
  void claim(const std::string& name) const;
  /// Treats a file as written by the program, even though the manifest does not list it.
  void adopt(const std::string& name) { adopted_.insert(name); }
  void write(const std::string& name, const std::function<void(std::ostream&)>& writer);
  /// Makes `publish` remove an earlier result of this name, unless a new one is written.
  void supersede(const std::string& name) { superseded_.insert(name); }
  void publish();

  const std::filesystem::path& path() const { return folder_; }

 private:
  bool try_to_lock();
  void check_no_other_results(const std::string& name, const Manifest& ours) const;
  void check_replaceable(const std::string& name, const Manifest& ours) const;
  void publish_manifest(const Manifest& manifest);
  void stage(const std::string& name, const std::function<void(std::ostream&)>& writer) const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> inputs_;
  std::filesystem::path staging_;
  bool is_new_ = false;
  int lock_ = -1;
  std::set<std::string> adopted_;
  std::set<std::string> written_;
  std::set<std::string> superseded_;
};

}  // namespace stampede
