#include "studies/compare/fingerprint.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "base/digest.hpp"

namespace stampede {

std::string Fingerprints::of(const Scenario& scenario) {
  static const std::string build = digest_of_file("/proc/self/exe");
  std::string identity = build + scenario.resolved;
  for (const std::filesystem::path& file : std::span(scenario.files).subspan(1)) identity += of_trace(file);
  return digest_of(identity);
}

/// The identity is the resolved scenario without its events and expectations. It also includes the nodes'
/// names, because generated names avoid those that events use.
std::string Fingerprints::of_control(const Experiment& experiment) {
  std::string identity;
  for (std::string_view rest = experiment.scenario().resolved; !rest.empty();) {
    const std::string_view table = rest.substr(0, rest.find("\n\n[", 1));
    rest.remove_prefix(table.size());
    if (!table.starts_with("\n\n[[event]]") && !table.starts_with("\n\n[expect]"))
      identity += table.substr(0, table.find_last_not_of('\n') + 1);
  }
  for (const NodeState& node : experiment.cluster_state().nodes) identity += '\n' + node.name;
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
