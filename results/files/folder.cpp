#include "results/files/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"

namespace stampede {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockFile = ".stampede-staging.lock";

/// The file whose presence shows that a folder holds a command's results.
struct MainFile {
  std::string_view name;
  std::string_view command;
};

constexpr auto kMainFiles = std::to_array<MainFile>({
    {"summary.csv", "run"},
    {"comparison.csv", "compare"},
    {"plan.csv", "plan"},
    {"estimate.csv", "estimate"},
    {"fit.csv", "fit"},
});

[[noreturn]] void fail_to_write(const fs::path& path,
                                std::error_code error = {errno, std::generic_category()}) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

/// Blocks SIGINT, SIGTERM and SIGHUP while it lives.
class SignalBlocker {
 public:
  SignalBlocker() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~SignalBlocker() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalBlocker(const SignalBlocker&) = delete;
  SignalBlocker& operator=(const SignalBlocker&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

ResultFolder::ResultFolder(fs::path folder, std::vector<fs::path> inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)), staging_(folder_ / ".stampede-staging") {
  while (!try_to_lock()) close(lock_);
  std::error_code ignored;  // If this fails, so does the first write.
  fs::remove_all(staging_, ignored);
  fs::create_directory(staging_, ignored);
}

/// Waits for any other writer. Returns false if that one has removed the lock file or the folder as it left.
bool ResultFolder::try_to_lock() {
  std::error_code error;
  is_new_ = fs::create_directories(folder_, error);
  lock_ = open((folder_ / kLockFile).c_str(), O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (lock_ < 0 && errno == ENOENT && !error) return false;
  struct stat held {};
  if (lock_ < 0 || flock(lock_, LOCK_EX) != 0 || fstat(lock_, &held) != 0) fail_to_write(folder_);
  struct stat named {};
  return stat((folder_ / kLockFile).c_str(), &named) == 0 && named.st_ino == held.st_ino;
}

ResultFolder::~ResultFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  fs::remove(folder_ / kLockFile, ignored);
  if (is_new_) rmdir(folder_.c_str());  // This fails unless the folder is empty.
  close(lock_);
}

/// Commands share the names of some files, so one's results would be left half replaced by another's.
void ResultFolder::check_no_other_results(const std::string& name, const Manifest& ours) const {
  if (std::ranges::count(kMainFiles, name, &MainFile::name) == 0) return;
  for (const MainFile& other : kMainFiles) {
    if (other.name == name || !ours.contains(std::string(other.name)) || !fs::exists(folder_ / other.name))
      continue;
    throw InputError(
        {folder_.string()},
        fmt::format("this folder holds the results of `stampede {}`; choose another --out, or remove them",
                    other.command));
  }
}

void ResultFolder::check_replaceable(const std::string& name, const Manifest& ours) const {
  check_no_other_results(name, ours);
  const fs::path file = folder_ / name;
  if (!fs::exists(fs::symlink_status(file))) return;
  const auto refuse = [&](std::string_view reason) {
    throw InputError(
        {file.string()},
        fmt::format("the results would replace this file, which {}; move it, or choose another --out",
                    reason));
  };
  std::error_code ignored;
  for (const fs::path& input : inputs_) {
    if (fs::equivalent(input, file, ignored)) refuse("is an input of this command");
  }
  const auto listed = ours.find(name);
  if (listed == ours.end() || listed->second.digests.empty()) {
    if (!adopted_.contains(name))
      refuse(listed == ours.end() ? "stampede did not write" : "may have been changed");
  } else if (!is_regular_file(file) ||
             std::ranges::count(listed->second.digests, digest_of_file(file)) == 0) {
    refuse("has been changed since stampede wrote it");
  }
}

void ResultFolder::claim(const std::string& name) const { check_replaceable(name, read_manifest(folder_)); }

void ResultFolder::stage(const std::string& name, const std::function<void(std::ostream&)>& writer) const {
  std::ofstream file(staging_ / name, std::ios::binary);
  writer(file);
  file.close();
  if (!file) fail_to_write(folder_ / name);
}

void ResultFolder::write(const std::string& name, const std::function<void(std::ostream&)>& writer) {
  claim(name);
  stage(name, writer);
  written_.insert(name);
}

void ResultFolder::publish_manifest(const Manifest& manifest) {
  stage(kManifestFile, [&](std::ostream& out) { write_manifest(manifest, out); });
  fs::rename(staging_ / kManifestFile, folder_ / kManifestFile);
}

/// The manifest first lists the old and the new version of each file, so that a kill at any point leaves no
/// file of ours that it does not know.
void ResultFolder::publish() {
  Manifest before = read_manifest(folder_);
  std::erase_if(superseded_,
                [&](const std::string& name) { return written_.contains(name) || !before.contains(name); });
  for (const auto& names : {written_, superseded_}) {
    for (const std::string& name : names) check_replaceable(name, before);
  }
  Manifest after = before;
  for (const std::string& name : written_) {
    after[name] = {fs::file_size(staging_ / name), {digest_of_file(staging_ / name)}};
    before[name].digests = after[name].digests;
    if (fs::exists(folder_ / name)) before[name].digests.push_back(digest_of_file(folder_ / name));
  }
  for (const std::string& name : superseded_) after.erase(name);

  const SignalBlocker uninterrupted;
  publish_manifest(before);
  for (const std::string& name : written_) fs::rename(staging_ / name, folder_ / name);
  for (const std::string& name : superseded_) fs::remove(folder_ / name);
  publish_manifest(after);
  written_.clear();
}

}  // namespace stampede
