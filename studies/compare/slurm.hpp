#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/files/folder.hpp"

namespace stampede {

/// Slurm's default `MaxArraySize` allows no higher index.
inline constexpr std::size_t kDefaultMostTasks = 1000;

struct SlurmStudy {
  /// This command line runs the whole study locally, in the current directory.
  std::vector<std::string> command;
  std::size_t tasks = 1;
  std::size_t cpus_per_task = 1;
};

struct SlurmJobs {
  std::string array;
  std::string gather;
};

/// Writes two batch scripts into the folder and submits them: a job array with a `--part` for each task, and
/// a job that writes the tables once all of those have succeeded. Their logs go to the folder too.
SlurmJobs submit_to_slurm(const SlurmStudy& study, ResultFolder& folder);

}  // namespace stampede
