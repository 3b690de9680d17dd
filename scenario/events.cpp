#include <fmt/core.h>

#include <algorithm>

#include "models/cluster/warm_up.hpp"
#include "models/rebalance/strategies.hpp"
#include "scenario/document.hpp"
#include "scenario/keys.hpp"
#include "scenario/sections.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostEvents = 10'000;
/// The scenario is read again for each `set` event, to check its values.
constexpr std::size_t kMostSets = 200;
constexpr std::size_t kMostClientsEver = 10'000'000;

class EventReader {
 public:
  EventReader(const Section& table, Partitioners partitioners, const ModelReader& read_with,
              const Model& model, EventOptions& event)
      : table_(table), partitioners_(partitioners), read_with_(read_with), model_(model), event_(event) {}

  void read() {
    event_.action = static_cast<Action>(table_["action"].choice("action", kActionNames));
    if (const auto when = table_.find("when")) event_.when = read_gates(*when);
    if (const auto stop = table_.find("stop_when")) event_.stop_when = read_gates(*stop);
    if (table_.has("tier") && table_["tier"].is_word("clients")) return read_change_of_clients();
    if (acts_on_tier(event_.action)) read_tier();
    using R = EventReader;
    constexpr std::array<ActionRow, kActionNames.size()> kActions{{{&R::read_joiners, kBoth},
                                                                   {&R::read_leave, kBoth},
                                                                   {&R::read_outage, kBoth},
                                                                   {&R::read_flush, kBoth},
                                                                   {&R::read_restart, kBoth},
                                                                   {&R::read_replace, kBoth},
                                                                   {&R::read_reweight, kBoth},
                                                                   {&R::read_repartition, kBoth},
                                                                   {&R::read_slow, kBoth},
                                                                   {&R::read_throttle, kBoth},
                                                                   {&R::read_set, kBoth},
                                                                   {&R::read_fail, kBoth},
                                                                   {&R::read_rekey, kEstimate}}};
    const ActionRow& action = kActions[static_cast<std::size_t>(event_.action)];
    (this->*action.read)();
    table_["action"].limit_support(action.support, name_of(event_.action));
    if (changes_membership(event_.action)) read_rebalance();
    table_.finish(fmt::format("this {}", name_of(event_.action)));
  }

 private:
  /// There is one for each `Action`, in its order.
  struct ActionRow {
    void (EventReader::*read)();
    Support support = kNeither;
  };

  void take(std::string_view key) { kEventKeys.read(table_, key, event_); }
  void read_leave() { read_targets(); }

  void read_tier() {
    const Field tier = table_.get("tier", to_toml(name_of(model_.first_tier())));
    event_.tier = static_cast<Tier>(
        tier.choice("tier", std::array<std::string_view, 3>{kTierNames[0], kTierNames[1], "clients"}));
    if (!model_.has(event_.tier)) tier.fail("the scenario has no [cache]");
  }

  void read_rolling() {
    if (!table_.has("batch") && !table_.has("every")) return;
    event_.batch = table_.get("batch", "1").count(1, kMostMembers);
    event_.every = table_.get("every", event_.when.empty() ? "" : R"("5s")").time();
  }

  void read_change_of_clients() {
    const auto* const action = std::ranges::find(kActionsOfClients, event_.action);
    if (action == kActionsOfClients.end())
      table_["action"].fail(
          fmt::format("a {} cannot apply to clients; use restart, join or leave, or take `tier` out",
                      name_of(event_.action)));
    event_.action = static_cast<Action>(std::ssize(kActionNames) + (action - kActionsOfClients.begin()));
    const Field nodes = table_["nodes"];
    event_.origin = nodes.origin();
    const bool may_be_all = event_.action == Action::restart_clients;
    if (!nodes.is_number() && !(may_be_all && nodes.is_word("all")))
      nodes.want(may_be_all ? R"(a count or "all", as clients have no names)"
                            : "a count, as clients have no names");
    if (nodes.is_number()) event_.nodes.count = nodes.count(1, 1'000'000);
    read_rolling();
    if (may_be_all) event_.duration = table_["downtime"].time();
    if (model_.most_clients() > kMostClientsEver)
      nodes.fail(fmt::format("the run would have more than the limit of {} clients, counting each restart",
                             kMostClientsEver));
    table_.finish(fmt::format("this {} of clients", name_of(event_.action)));
  }

  void read_rekey() {
    if (!model_.cache && !model_.clients.local_cache)
      table_["action"].fail("only a cache minds the names of keys, and the scenario has none");
    event_.share.fill(table_.get("share", "1.0").number(0, 1));
    if (const auto workload = table_.find("workload"))
      event_.workload = read_workload_id(*workload, model_.workloads);
  }

  void read_joiners() {
    const Field nodes = table_["nodes"];
    if (nodes.is_text() && nodes.text() == "all") nodes.want("a count, or the names of the new nodes");
    event_.nodes.named = read_tier_members(nodes);
    const TierOptions& tier = model_.tier(event_.tier);
    const auto has_replicas = [&](const Member& member) { return tier.replicas_of(member) > 0; };
    if (std::ranges::any_of(event_.nodes.named, has_replicas) && !tier.failover && !tier.has_replicas())
      nodes.fail("the tier has no replicas, so these would never be used; give it some, or take them out");
    if (const auto zone = table_.find("zone")) {
      for (Member& member : event_.nodes.named)
        member.zone = member.zone.empty() ? zone->text() : member.zone;
    }
    read_rolling();
  }

  void read_each() {
    constexpr std::array<std::string_view, 2> kKinds{"node", "zone"};
    const Field each = table_["each"];
    for (const std::string_view other : {"nodes", "zone"}) {
      if (table_.has(other))
        each.fail(
            fmt::format("it tries every node or zone in turn, in place of `{0}`; take `{0}` out", other));
    }
    event_.origin = each.origin();
    event_.nodes.each = each.choice("value of `each`", kKinds) == 0 ? ForEach::node : ForEach::zone;
    for (const EventOptions& other : model_.events) {
      if (other.nodes.each == ForEach::none) continue;
      if (other.nodes.each != event_.nodes.each ||
          (other.nodes.each == ForEach::node && other.tier != event_.tier)) {
        each.fail(
            fmt::format("events with `each` act on the same node or zone in a run, but {} ranges over "
                        "others; put it in a scenario of its own",
                        in_quotes(other.name)));
      }
    }
    read_rolling();
  }

  void read_targets(bool has_weights = false) {
    if (table_.has("each") && !has_weights) return read_each();
    const Field nodes =
        table_.get("nodes", table_.has("zone") || event_.action == Action::flush ? R"("all")" : "");
    event_.origin = nodes.origin();
    if (nodes.is_number()) {
      event_.nodes.count = nodes.count(1, kMostMembers);
    } else if (has_weights) {
      event_.nodes.named = read_members(nodes);
    } else if (!nodes.is_text() || nodes.text() != "all") {
      for (std::string& name : read_names(nodes)) event_.nodes.named.push_back({.name = std::move(name)});
    }
    if (const auto zone = table_.find("zone")) {
      if (!event_.nodes.named.empty())
        zone->fail("the nodes are named already; give names or a zone, not both");
      event_.nodes.zone = zone->text();
    }
    read_rolling();
  }

  /// A node that crashes is ejected at once if nothing else in the scenario deals with it. It is as good as
  /// ejected if it refuses, and every call then goes on to the next node.
  std::string usual_ejection() const {
    if (event_.tier != Tier::cache) return "never";
    const bool is_passed_over = !event_.hangs && model_.clients.cache_tries == kNoLimit;
    const bool is_left_alone = event_.action == Action::restart || model_.cache->failover ||
                               (model_.clients.ejection && !is_passed_over);
    const Duration delay = model_.cache->eject_after.value_or(is_left_alone ? kNever : Duration{});
    return delay == kNever ? "never" : format_duration(delay);
  }

  void read_outage() {
    read_targets();
    const bool in_cache = event_.tier == Tier::cache;
    take("mode");
    if (event_.hangs &&
        std::min(model_.clients.timeout, in_cache ? model_.clients.cache_timeout : kNever) == kNever) {
      table_["mode"].fail(fmt::format("clients would wait for ever; set `clients.{}`",
                                      in_cache ? "cache_timeout" : "timeout"));
    }
    const Field eject = table_.get("eject_after", to_toml(usual_ejection()));
    event_.eject_after = eject.time_or_never(true);
    if (!in_cache && event_.eject_after != kNever)
      eject.fail("no other shard has a database node's rows; use a `replace` or a `restart`");
  }

  void read_restart() {
    read_outage();
    event_.duration = table_["downtime"].time();
    const Field keep = event_.tier == Tier::cache ? table_["keep_data"] : table_.get("keep_data", "true");
    event_.keep_data = keep.flag();
    if (event_.tier == Tier::database && !event_.keep_data)
      keep.fail("a database node always keeps its rows");
  }

  void read_flush() {
    if (event_.tier == Tier::database) table_["action"].fail("only a cache can be flushed");
    read_targets();
    if (const auto share = table_.find("share")) event_.share.fill(share->number(0, 1));
  }

  void read_replace() {
    read_targets();
    take("with");
    take("keep_position");
  }

  void read_reweight() {
    take("weight");
    if (event_.weight) return read_targets();
    const Field nodes = table_["nodes"];
    for (const Field& node : nodes.items()) {
      if (node.keys() != std::vector<std::string>{"name", "weight"})
        nodes.want("each node as { name = ..., weight = ... }, or else a `weight` for them all");
    }
    read_targets(true);
  }

  void read_repartition() {
    const Field partitioner = table_["partitioner"];
    event_.origin = partitioner.origin();
    event_.partitioner = read_policy(partitioner, "partitioner", partitioners_);
    if (event_.partitioner.kind->bounds_load)
      partitioner.limit_support(kNeither, event_.partitioner.kind->name);
    if (event_.partitioner.kind->bounds_load && model_.copies(event_.tier) > 1) {
      partitioner.fail(
          fmt::format("{} and `cache.copies` do not work together", event_.partitioner.kind->name));
    }
  }

  void read_slow() {
    read_targets();
    event_.factor = table_["factor"].number(1e-6, 1e9);
    take("duration");
  }

  void read_fail() {
    read_targets();
    event_.share.fill(table_.get("share", "1.0").number(0, 1));
    take("duration");
  }

  void read_set() {
    event_.settings = read_settings_change(table_["values"], model_, read_with_);
    const auto is_in_bytes = [](const Model& model) {
      return model.cache && model.cache->capacity && model.cache->capacity->is_bytes;
    };
    if (is_in_bytes(event_.settings->changed) != is_in_bytes(model_))
      table_["values"].fail("`cache.capacity` cannot change between items and bytes; write both in one unit");
    take("duration");
  }

  void read_throttle() {
    const Field share = table_["share"];
    const std::vector<Field> ends = share.items();
    if (ends.empty() || ends.size() > 2)
      share.want("the share that is let in, or the two between which it is ramped, as [0.2, 1.0]");
    event_.share = {ends.front().number(0, 1), ends.back().number(0, 1)};
    if (ends.size() == 2 || table_.has("duration")) event_.duration = table_["duration"].positive_time();
    if (const auto workload = table_.find("workload"))
      event_.workload = read_workload_id(*workload, model_.workloads);
  }

  void read_rebalance() {
    const std::string_view usual = event_.tier == Tier::cache ? "cold" : "migrate";
    const Field field = table_.get("rebalance", to_toml(usual));
    event_.rebalance = read_policy(field, "rebalance", rebalance_kinds(), usual);
    if (event_.tier == Tier::database && !event_.rebalance.kind->moves_data)
      field.want(R"("migrate", as a database cannot leave rows behind)");
  }

  const Section& table_;
  Partitioners partitioners_;
  const ModelReader& read_with_;
  const Model& model_;
  EventOptions& event_;
};

void read_start(const Section& table, const Model& model, EventOptions& event) {
  kEventKeys.read(table, "postpone", event);
  const auto after = table.find("after");
  if (!after) {
    if (!table.has("at")) table.whole().fail("say when it happens, with `at` or `after`");
    event.at = read_moment(table["at"], model.duration);
    // An event at 0 s meets an empty cache and no load, so it only sets the scene.
    if (event.at > Time{} && event.at < queues_from(model)) {
      table["at"].fail(
          "nothing queues in the warm-up of a cold cache, so the event's harm would not show; move it later, "
          "or shorten `warmup`");
    }
    return;
  }
  if (const auto at = table.find("at"))
    at->fail("give `at` or `after`, not both; `wait` adds a pause after the other event");
  event.after = blaming(after->origin(), [&] {
    return &row_named(model.events, "event", after->text()) - model.events.data();
  });
  event.at = table["wait"].time();
}

void check_chain(const Model& model, std::size_t index, const Section& table) {
  std::size_t steps = 0;
  for (auto link = model.events[index].after; link; link = model.events[*link].after) {
    if (++steps > model.events.size())
      table["after"].fail("these events wait for each other, so none would begin");
  }
}

}  // namespace

void read_events(const Field& list, Partitioners partitioners, const ModelReader& read_with,
                 Scenario& scenario) {
  Model& model = scenario.model;
  std::size_t sets = 0;
  const std::vector<Field> entries = list.items();
  if (entries.size() > kMostEvents)
    list.fail(
        fmt::format("more than the limit of {} events; roll one with `batch` and `every`", kMostEvents));
  std::vector<Section> tables;
  std::set<std::string> names;
  for (const Field& entry : entries) {
    tables.push_back(entry.table("event"));
    model.events.push_back(
        {.name = read_entry_name(tables.back(), "event", names), .origin = entry.origin()});
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    read_start(tables[i], model, model.events[i]);
    EventReader(tables[i], partitioners, read_with, model, model.events[i]).read();
    if (model.events[i].settings && ++sets > kMostSets)
      tables[i].whole().fail(fmt::format("more than the limit of {} `set` events", kMostSets));
  }
  for (std::size_t i = 0; i < tables.size(); ++i) check_chain(model, i, tables[i]);
}

}  // namespace stampede
