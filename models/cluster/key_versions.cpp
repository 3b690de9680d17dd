#include "models/cluster/key_versions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "sim/random.hpp"

namespace stampede {
namespace {

constexpr std::string_view kSuffix = ":rekeyed-";

std::uint64_t stride_for(const Model& model) {
  const std::uint64_t stride =
      Key::kMostIds / (std::ranges::count(model.events, Action::rekey, &EventOptions::action) + 1);
  const auto fits = [&](const WorkloadOptions& own) { return !own.trace && own.keys < stride; };
  return std::ranges::all_of(model.workloads, fits) ? stride : 0;
}

}  // namespace

KeyVersions::KeyVersions(const Model& model, KeyNames& names)
    : model_(model), names_(names), stride_(stride_for(model)) {}

void KeyVersions::add(Time now, double share, std::optional<WorkloadId> workload) {
  Change& change = changes_.emplace_back(Change{now, share});
  for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
    const WorkloadOptions& own = model_.workloads[id];
    const WorkloadOptions& named = model_.workloads[workload.value_or(id)];
    const bool has_same_keys = !own.trace && !named.trace && own.key_pattern == named.key_pattern &&
                               own.literal_keys == named.literal_keys;
    change.workloads.push_back(&own == &named || has_same_keys);
  }
}

bool KeyVersions::covers(std::size_t change, Key key, WorkloadId workload) const {
  return changes_[change].workloads[workload] &&
         unit_interval(mix(mix(model_.seed, change), key.bits())) < changes_[change].share;
}

/// A numbered key moves to a number that no workload has, which needs no memory. Any other gets a suffix.
Key KeyVersions::renamed(Key key, WorkloadId workload) const {
  std::size_t version = changes_.size();
  while (version > 0 && !covers(version - 1, key, workload)) --version;
  if (version == 0 || changes_[version - 1].at < Time{}) return key;
  return !key.is_hashed() && key.id() < stride_
             ? names_.key(key.pattern(), key.id() + version * stride_)
             : names_.key(fmt::format("{}{}{}", names_.name(key), kSuffix, version));
}

Key KeyVersions::unrenamed(Key key) const {
  if (key != key.base()) return unrenamed(key.base()).copy(key.spread(), key.copy_index());
  if (!key.is_hashed() && stride_ > 0) return names_.key(key.pattern(), key.id() % stride_);
  const std::string name(names_.name(key));
  const std::size_t suffix = name.rfind(kSuffix);
  return suffix != std::string::npos ? names_.key(name.substr(0, suffix)) : key;
}

Time KeyVersions::renamed_before_start(Key key, WorkloadId workload) const {
  for (std::size_t change = changes_.size(); change-- > 0;) {
    if (changes_[change].at < Time{} && covers(change, key, workload)) return changes_[change].at;
  }
  return -kNever;
}

}  // namespace stampede
