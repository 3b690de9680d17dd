#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace stampede {

/// This is called now and then with the share of some work that is done. It may throw, to stop the work.
using Progress = std::function<void(double)>;

inline constexpr std::int64_t kMostJobs = 4096;

/// Returns the number of processors that this process may use.
std::size_t default_jobs();

/// Calls `task` with each index below `count`, up to `jobs` at once. A task reports its own progress to the
/// function that it is given. `progress` receives the overall progress, from one thread at a time.
///
/// When a task throws, the later ones are stopped. The error of the earliest task is rethrown, so it does not
/// depend on `jobs`.
void parallel_for(std::size_t count, std::size_t jobs, const Progress& progress,
                  const std::function<void(std::size_t, const Progress&)>& task);

}  // namespace stampede
