#include "describe/stand_in_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/ascii.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {
namespace {

/// Makes a name such as "user-cart" from the words of a pattern, so that `--set` can address it.
std::string workload_name(std::string pattern, std::set<std::string>& taken) {
  pattern.replace(pattern.find(kIdPlaceholder), kIdPlaceholder.size(), ":");
  std::string name;
  for (const char c : pattern) {
    if (is_ascii_letter(c)) name += c;
    if (!is_ascii_letter(c) && !name.empty() && !name.ends_with('-')) name += '-';
  }
  if (name.ends_with('-')) name.pop_back();
  if (name.empty()) name = "keys";
  return taken.insert(name).second ? name : *taken.insert(fmt::format("{}-{}", name, taken.size() + 1)).first;
}

std::string size_text(const StandIn& family) {
  const double mean = std::min(family.mean_bytes, 0x1p31);
  if (family.stddev_bytes < std::max(1.0, mean / 100)) return fmt::format("\"{:.0f}B\"", mean);
  return fmt::format(R"({{ kind = "lognormal", mean = "{:.0f}B", stddev = "{:.0f}B" }})", mean,
                     family.stddev_bytes);
}

void set_ttl(const StandIn& family, const std::string& file, DraftTable& workload) {
  if (!family.ttl) return;
  const std::string ttl = toml_time(to_seconds(*family.ttl));
  workload.set("cache", fmt::format("{{ ttl = {}{} }}", ttl, family.renews_ttl ? ", renew = true" : ""),
               from_file(file, "the median TTL"));
}

}  // namespace

std::string popularity_text(std::span<const KeyClass> classes) {
  constexpr std::size_t kClassesPerLine = 4;
  std::string text = "[";
  for (std::size_t i = 0; i < classes.size(); ++i) {
    text += fmt::format("{}[{}, {}],", i % kClassesPerLine == 0 ? "\n  " : " ",
                        toml_count(static_cast<double>(classes[i].keys)), toml_number(classes[i].share));
  }
  return text + "\n]";
}

std::string mix_text(std::span<const double, kOperationNames.size()> mix) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < mix.size(); ++i) {
    if (mix[i] > 0) parts.push_back(fmt::format("{} = {}", kOperationNames[i], toml_number(mix[i])));
  }
  return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

void add_stand_ins(const TraceDescription& trace, const std::string& file, double rate,
                   const std::string& rate_source, ScenarioDraft& draft) {
  if (trace.stores_writes)
    draft.clients.set("write_policy", R"("update")", from_file(file, "writes are stored in the cache"));
  std::set<std::string> names;
  for (const StandIn& family : trace.stand_ins) {
    DraftTable& workload = draft.add_workload();
    workload.set("name", toml_string(workload_name(family.key_pattern, names)), from_file(file));
    workload.set("key_pattern", toml_string(family.key_pattern), from_file(file));
    workload.set("rate", toml_number(std::min(rate * family.share, 1e9)), rate_source);
    workload.set("mix", mix_text(family.mix), from_file(file));
    if (family.mean_bytes > 0) workload.set("size", size_text(family), from_file(file, "the values' sizes"));
    set_ttl(family, file, workload);
    workload.set("popularity", popularity_text(family.popularity),
                 from_file(file, "fitted to how soon keys are requested again"));
  }
}

std::string stand_in_scenario(const TraceDescription& trace, const std::string& file) {
  constexpr double kGuessedRate = 1000;
  const double rate = trace.rate.value_or(kGuessedRate);
  ScenarioDraft draft;
  draft.top.note("These workloads stand in for a trace, with one for each family of its keys.");
  draft.top.note(
      fmt::format("From a cold start, their miss ratio under LRU is within {:.1f} points of the trace's.",
                  100 * trace.stand_in_error));
  draft.top.note("The trace cannot show keys that recur after more than its own length. A warm cache that");
  draft.top.note(
      "holds more keys than the trace has is a rough guess; `import` can match it to a real hit ratio.");
  draft.top.set("duration", toml_time(std::clamp(std::round(trace.requests / rate), 10.0, 600.0)),
                guess("how long to simulate"));
  add_stand_ins(trace, file, rate, trace.rate ? from_file(file) : guess("the trace has no times"), draft);
  draft.cache.set("nodes", "1", guess("how many there are"));
  draft.cache.set("capacity", toml_count(std::min(trace.keys_seen, 1e9)),
                  guess("items on each node; these are the keys in the trace"));
  draft.guess_database();
  return draft.text();
}

}  // namespace stampede
