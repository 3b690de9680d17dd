#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "studies/run/experiment.hpp"

namespace stampede {

/// Identifies a scenario by a digest of all that decides its results: the build of the program, the resolved
/// text, and the content of the files that it names. Each file is read once. Threads may share this object.
class Fingerprints {
 public:
  /// Returns 32 hexadecimal digits.
  std::string of(const Scenario& scenario);

  /// Experiments that differ only in their events and expectations have the same control, and get the
  /// same name here.
  static std::string of_control(const Experiment& experiment);

  /// Throws if a trace has been written to since it was read, as a run may then not match its name.
  void check_traces_unchanged() const;

 private:
  struct TraceState {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;
    std::string digest;
  };

  std::string of_trace(const std::filesystem::path& file);

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, TraceState> traces_;
};

}  // namespace stampede
