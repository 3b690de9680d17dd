#include "experiments/compare/fingerprint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <stdexcept>

namespace stampede {
namespace {

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  std::string digest;
  while (in.read(block.data(), std::ssize(block)).gcount() > 0)
    digest = digest_of(digest.append(digest_of(std::string_view(block).substr(0, in.gcount()))));
  if (!in.eof()) throw InputError({file.string()}, "the trace cannot be read");
  return digest;
}

}  // namespace

std::string Fingerprints::of(const Scenario& scenario) {
  std::string identity = scenario.resolved;
  for (const WorkloadOptions& workload : scenario.model.workloads) {
    if (workload.trace) identity += of_trace(workload.trace->file);
  }
  return digest_of(identity);
}

std::string Fingerprints::of_trace(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  if (!traces_.contains(file)) {
    if (!is_regular_file(file))
      throw InputError({file.string()}, "every run reads the trace anew, so it must be an ordinary file");
    traces_[file] = {file_size(file), last_write_time(file), digest_of_file(file)};
  }
  return traces_[file].digest;
}

void Fingerprints::check_traces_unchanged() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [file, state] : traces_) {
    if (file_size(file) == state.size && last_write_time(file) == state.written) continue;
    throw std::runtime_error(fmt::format("{} changed while it was being replayed", file.string()));
  }
}

}  // namespace stampede
