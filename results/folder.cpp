#include "results/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/error.hpp"

namespace stampede {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingStem = ".stampede-staging-";
constexpr const char* kLockFile = ".lock";

/// The file by which a command's results are known.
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

/// Holds back Ctrl-C and its kin while it lives.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

ResultFolder::ResultFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  is_new_ = fs::create_directories(folder_, error);
  if (error) fail_to_write(folder_, error);
  remove_abandoned_staging();
  std::string name = folder_ / (std::string(kStagingStem) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail_to_write(folder_);
  staging_ = name;
  // The lock file gets its name only once it is held, so a free one always means that its writer has died.
  lock_ = open((staging_ / ".new").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (flock(lock_, LOCK_EX) == 0) fs::rename(staging_ / ".new", staging_ / kLockFile, error);
}

ResultFolder::~ResultFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  close(lock_);
  if (is_new_) rmdir(folder_.c_str());  // fails unless it is empty
}

void ResultFolder::remove_abandoned_staging() const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (!entry.path().filename().string().starts_with(kStagingStem)) continue;
    const int lock = open((entry.path() / kLockFile).c_str(), O_RDWR | O_CLOEXEC);
    if (lock < 0) continue;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
    close(lock);
  }
}

/// Commands share the names of some files, so one's results would be left half replaced by another's.
void ResultFolder::check_no_other_results(const std::string& name) const {
  if (std::ranges::count(kMainFiles, name, &MainFile::name) == 0) return;
  const Manifest ours = read_manifest(folder_);
  for (const MainFile& other : kMainFiles) {
    if (other.name == name || !ours.contains(std::string(other.name)) || !fs::exists(folder_ / other.name))
      continue;
    throw InputError(
        {folder_.string()},
        fmt::format("this folder holds the results of `stampede {}`; choose another --out, or remove them",
                    other.command));
  }
}

void ResultFolder::claim(const std::string& name) const {
  check_no_other_results(name);
  if (!fs::exists(fs::symlink_status(folder_ / name)) || adopted_.contains(name) ||
      read_manifest(folder_).contains(name))
    return;
  throw InputError(
      {(folder_ / name).string()},
      "the results would replace this file, which stampede did not write; move it, or choose another --out");
}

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

/// The manifest goes first, so that a kill at any point leaves no file of ours that it does not list.
void ResultFolder::publish() {
  const Uninterrupted uninterrupted;
  Manifest ours = read_manifest(folder_);
  for (const std::string& name : written_) ours[name] = fs::file_size(staging_ / name);
  publish_manifest(ours);
  for (const std::string& name : written_) fs::rename(staging_ / name, folder_ / name);
  std::size_t removed = 0;
  for (const std::string& name : superseded_) {
    if (written_.contains(name) || ours.erase(name) == 0) continue;
    fs::remove(folder_ / name);
    ++removed;
  }
  if (removed > 0) publish_manifest(ours);
  written_.clear();
}

}  // namespace stampede
