#include "studies/compare/slurm.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>

#include "base/error.hpp"

namespace stampede {
namespace {

constexpr const char* kPartScript = "slurm-part.sh";
constexpr const char* kGatherScript = "slurm-gather.sh";

/// Each word is in single quotes, inside which `sh` gives no other character a meaning.
std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "'" : " '";
    for (const char c : word) line += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    line += '\'';
  }
  return line;
}

/// sbatch reads directives only as far as the first command, so none can come from the user's text.
std::string batch_script(const SlurmStudy& study, std::string_view more_flags) {
  return fmt::format("#!/bin/sh\nset -e\ncd {}\nexec {} --jobs={}{}\n",
                     shell_line({std::filesystem::current_path().string()}), shell_line(study.command),
                     study.cpus_per_task, more_flags);
}

/// Returns the start of an `--output` flag for a log in the folder. Slurm expands `%` in the whole path,
/// including the working directory, and a backslash anywhere in it stops the job's id from being filled in.
std::string output_in(const std::filesystem::path& folder) {
  std::string flag = "--output=";
  for (const char c : absolute(folder).string()) flag.append(c == '%' ? 2 : 1, c);
  if (flag.find('\\') == std::string::npos) return flag;
  throw InputError({folder.string()},
                   "Slurm cannot write its logs to a path with a backslash; choose another --out");
}

/// Runs sbatch in the folder, and returns the job's id. Its error messages go to standard error.
std::string sbatch(const std::filesystem::path& folder, const std::vector<std::string>& words,
                   std::string_view if_refused) {
  const std::string line = fmt::format("cd {} && sbatch --parsable {}",
                                       shell_line({absolute(folder).string()}), shell_line(words));
  std::FILE* const pipe = popen(line.c_str(), "r");
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start sbatch");
  std::string reply;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) reply += static_cast<char>(c);
  const int status = pclose(pipe);
  constexpr int kNotFound = 127;
  if (WEXITSTATUS(status) == kNotFound)
    throw std::runtime_error("--on slurm needs `sbatch`, which is not on the PATH");
  // The reply is the id, then a semicolon and the cluster's name if it has one.
  std::string id = reply.substr(0, reply.find_first_not_of("0123456789"));
  if (status != 0 || id.empty()) throw std::runtime_error(std::string(if_refused));
  return id;
}

}  // namespace

SlurmJobs submit_to_slurm(const SlurmStudy& study, ResultFolder& folder) {
  const std::string output = output_in(folder.path());
  const std::string part = fmt::format(R"( --part="$SLURM_ARRAY_TASK_ID/{}")", study.tasks);
  folder.write(kPartScript, [&](std::ostream& out) { out << batch_script(study, part); });
  folder.write(kGatherScript, [&](std::ostream& out) { out << batch_script(study, ""); });
  folder.publish();

  SlurmJobs jobs;
  jobs.array = sbatch(
      folder.path(),
      {"--job-name=stampede-part", fmt::format("--array=1-{}", study.tasks),
       fmt::format("--cpus-per-task={}", study.cpus_per_task), output + "/slurm-%A_%a.out", kPartScript},
      "sbatch refused the job array, so nothing was submitted");
  jobs.gather =
      sbatch(folder.path(),
             {"--job-name=stampede-gather", "--dependency=afterok:" + jobs.array, "--kill-on-invalid-dep=yes",
              output + "/slurm-%j.out", kGatherScript},
             fmt::format("sbatch took the job array {} but not the job that writes the tables; when the "
                         "array is done, run the same command without --on",
                         jobs.array));
  return jobs;
}

}  // namespace stampede
