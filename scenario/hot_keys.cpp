#include <fmt/core.h>

#include <algorithm>

#include "scenario/keys.hpp"
#include "scenario/sections.hpp"
#include "scenario/slips.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostRemedies = 1000;

void read_hot_key_choice(const Section& table, const Model& model, HotKeyOptions& hot) {
  const int ways = static_cast<int>(table.has("keys")) + static_cast<int>(table.has("workload")) +
                   static_cast<int>(table.has("detect"));
  if (ways != 1) table.whole().fail("choose its keys with exactly one of `keys`, `workload` and `detect`");
  kHotKeyKeys.read(table.whole(), hot);
  if (const auto unasked = hot.keys.empty() ? hot.keys : unasked_keys(model, hot.keys); !unasked.empty()) {
    table["keys"].fail(
        fmt::format("no workload asks for {}; spell it as a workload's `keys`, `key_pattern` or trace does",
                    in_quotes(unasked.front())));
  }
  if (const auto name = table.find("workload")) hot.workload = read_workload_id(*name, model.workloads);
}

/// Two remedies with one effect cannot both act on a key, and the second would be ignored.
void check_overlap(const Section& table, const Model& model, const HotKeyOptions& hot) {
  for (const HotKeyOptions& earlier : model.hot_keys) {
    const bool shares_keys = std::ranges::find_first_of(hot.keys, earlier.keys) != hot.keys.end() ||
                             (hot.workload && hot.workload == earlier.workload);
    if (!shares_keys || earlier.remedy.effect != hot.remedy.effect) continue;
    table["remedy"].fail(fmt::format("{} and {} do not work together on one key; choose one",
                                     earlier.remedy_name, hot.remedy_name));
  }
}

}  // namespace

void read_hot_keys(const Field& list, Model& model) {
  const std::vector<Field> entries = list.items();
  if (entries.size() > kMostRemedies)
    list.fail(fmt::format("more than the limit of {} entries; one can list many keys", kMostRemedies));
  std::set<std::string> names;
  for (const Field& entry : entries) {
    const Section table = entry.table("hot_key");
    read_entry_name(table, "hot_key", names);
    HotKeyOptions hot;
    read_hot_key_choice(table, model, hot);
    read_moment(table["from"], model.duration);
    const Policy<RemedyKind> remedy =
        read_policy(table["remedy"], "remedy", remedy_kinds(model.first_tier()));
    hot.remedy_name = remedy.kind->name;
    hot.remedy = remedy.kind->build(remedy.options);
    if (hot.remedy.flush_every.value_or(kNever) < std::chrono::milliseconds(1))
      table["remedy"].fail(R"(`every` is below the limit of "1ms")");
    if (hot.remedy.needs_cache && !model.cache)
      table["remedy"].fail(
          fmt::format("this {} works in the cache, and the scenario has no [cache]", hot.remedy_name));
    check_overlap(table, model, hot);
    model.hot_keys.push_back(std::move(hot));
  }
}

}  // namespace stampede
