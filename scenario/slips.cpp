#include "scenario/slips.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "workloads/popularity.hpp"

namespace stampede {
namespace {

constexpr auto kCountWords = std::to_array<std::string_view>(
    {"none", "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
     "twelve", "sixteen", "twenty", "lO", "IO"});

void erase_keys_of_trace(const TraceOptions& trace, std::vector<std::string>& keys) {
  for (const auto reader = open_trace(trace); !keys.empty();) {
    const TraceRecord* record = reader->next();
    if (record == nullptr) return;
    record->number ? std::erase(keys, std::to_string(*record->number)) : std::erase(keys, record->key);
  }
}

}  // namespace

/// An address, such as 10.0.0.1:11211, or a long identifier begins with a digit too.
bool looks_like_count(std::string_view name) {
  constexpr std::size_t kLongest = 16;
  if (std::ranges::any_of(kCountWords, [&](std::string_view word) { return equal_in_any_case(word, name); }))
    return true;
  const std::size_t first_digit = name.find_first_of("0123456789");
  if (first_digit == std::string_view::npos) return false;
  if (name.find_first_not_of("0123456789OoIl_,") == std::string_view::npos) return true;
  if (first_digit != name.find_first_not_of("+-.~ ")) return false;
  const bool is_address = name.find(':') != std::string_view::npos || std::ranges::count(name, '.') > 1;
  return name.find("..") != std::string_view::npos || (!is_address && name.size() <= kLongest);
}

std::vector<std::string> unasked_keys(const Model& model, std::vector<std::string> keys) {
  KeyNames names = key_names_for(model.workloads);
  for (const WorkloadOptions& workload : model.workloads) {
    if (workload.trace || keys.empty()) continue;
    const Popularity popularity(workload, model.seed, names);
    std::erase_if(keys,
                  [&](const std::string& key) { return popularity.rank_of(names.key(key)).has_value(); });
  }
  for (const WorkloadOptions& workload : model.workloads) {
    if (workload.trace) erase_keys_of_trace(*workload.trace, keys);
  }
  return keys;
}

bool has_nothing_to_warm_with(const Model& model) {
  bool is_used = false;
  for (const WorkloadOptions& workload : model.workloads) {
    if (!workload.cache.is_used) continue;
    if (!workload.trace && workload.rate_at(Time{}, model.least_latency()) > 0) return false;
    is_used = true;
  }
  return is_used;
}

bool is_lost_to_warmup(const Model& model, Time time) {
  return model.warmup <= time && time < model.counted_from();
}

}  // namespace stampede
