#include "import/traffic_draft.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "describe/stand_in_scenario.hpp"
#include "import/popularity_solver.hpp"
#include "import/server_draft.hpp"

namespace stampede {
namespace {

constexpr double kHighestImportedRate = 1e9;
/// A kind of request with less than this share of them all is left out.
constexpr double kNegligible = 0.001;

std::string keys_text(const std::vector<const TopologyServer*>& servers) {
  std::string text = "[";
  for (const TopologyServer* server : servers)
    text += fmt::format("\n  {},  # on {}", toml_string(server->own_key), toml_string(server->names.front()));
  return text + "\n]";
}

class TrafficWriter {
 public:
  TrafficWriter(const ClusterLoad& load, double query_seconds, ScenarioDraft& draft)
      : load_(load), draft_(draft), cache_(add_servers(load, query_seconds, draft)) {}

  /// Returns false, and writes nothing, if the captured families cannot give the dumps' hit ratio.
  bool write_captured(std::span<const ImportedCapture> captures) {
    CapturedTraffic traffic(captures, load_.servers(), load_.servers().size() > 1);
    if (traffic.kept_read_share() == 0) return false;
    // The keys decide the servers' shares, and those decide how much of the traffic is even.
    TraceDescription trace;
    ServerActivity matched;
    ClusterLoad load = load_;
    for (int round = 0; round < 2; ++round) {
      matched = cache_.rates = load.even_part(traffic.kept_read_share());
      matched.deletes = std::min(matched.deletes, 0.95 * matched.misses);
      traffic.match(matched, load_.contents().counts_writes);
      trace = traffic.description();
      if (!solve_for_cold_keys(trace.stand_ins, traffic.rate(), traffic.requests(), cache_)) return false;
      load.weigh_by(trace.stand_ins);
    }
    load_ = std::move(load);
    add_stand_ins(trace, captures.front().file, traffic.rate(), load_.source(period()), draft_);
    draft_.workloads.front().note(
        "The rates and the counts of writes come from the dumps. The number of keys that are too cold for a");
    draft_.workloads.front().note("capture to count is solved for the dumps' misses.");
    write_other_deletes(cache_.rates.deletes - matched.deletes);
    return true;
  }

  void write_zipf_law() {
    cache_.rates = load_.even_part();
    const SolvedKeys solved = solve_for_keys(cache_);
    DraftTable& workload = add_workload("traffic");
    write_rates(solved, workload);
    write_keys(solved, workload);
    const ServerContents& contents = load_.contents();
    if (contents.bytes > 0)
      workload.set("size",
                   fmt::format("\"{:.0f}B\"", std::clamp(contents.bytes / contents.items, 1.0, 0x1p31)),
                   load_.source("the memory in use, divided by the items"));
    write_ttl(solved, workload);
    write_new_keys(solved.reads_of_new_keys.value_or(0));
    write_other_deletes(cache_.rates.deletes - solved.deletes);
  }

  void write_hot_spots() {
    constexpr std::size_t kMostHotSpots = 1000;
    std::vector<ClusterLoad::HotSpot> spots = load_.hot_spots(cache_.rates);
    if (spots.empty()) return;
    spots.resize(std::min(spots.size(), kMostHotSpots));
    ServerActivity all;
    for (const ClusterLoad::HotSpot& spot : spots)
      all.add({.reads = spot.reads, .cache_only = spot.cache_only}, 1);
    std::vector<const TopologyServer*> servers;
    std::vector<KeyClass> shares;
    for (const ClusterLoad::HotSpot& spot : spots) {
      servers.push_back(spot.server);
      shares.push_back({1, spot.requests() / all.requests()});
    }
    DraftTable& workload = add_workload("hot-keys");
    workload.note(
        "One key on each node stands for its hottest ones, and brings the node up to its own load.");
    if (load_.has_guessed_places())
      workload.note(
          "EDIT: some dumps went to a node by guess. Put each node's name or address in its file's name.");
    write_rate_and_mix(all, workload);
    workload.set("keys", keys_text(servers), "");
    workload.set("popularity", popularity_text(shares), load_.source("each node's own load"));
  }

  /// The median of a node's hottest key is in the dumps already.
  void write_unseen_hot_keys() {
    const std::vector<const TopologyServer*> unseen = load_.unseen();
    if (unseen.empty()) return;
    DraftTable& workload = add_workload("unseen-hot-keys");
    workload.note(
        "A node with no dumps may have a hot key. Each draw gives all such nodes one, as any may be the one "
        "that fails.");
    workload.set("rate", "0", guess("see its range below"));
    workload.set("keys", keys_text(unseen), "");
    workload.set("zipf", "0", "");
    const double usual = load_.whole().requests() * static_cast<double>(unseen.size()) /
                         static_cast<double>(load_.servers().size());
    const double room = ratio(0.95, busiest_utilization(load_)).value_or(kEternity) - 1;
    const auto above = [&](double share) {
      return toml_number(
          std::min(usual * std::min((1 / share - 2) / kHottestKeyOdds, room), kHighestImportedRate));
    };
    draft_.add_range(
        "workload.unseen-hot-keys.rate",
        fmt::format(R"(kind = "quantiles", p50 = 0, p75 = {}, p90 = {}, p95 = {}, p99 = {}, max = {})",
                    above(0.25), above(0.1), above(0.05), above(0.01), above(0.01)),
        "two dumps of every node", "by Zipf's law, one node in 13 has a key that doubles its load");
  }

  void write_load_range() {
    if (load_.is_since_start()) {
      draft_.add_range("load", evenly("1.0", "2.0"), "two dumps of each node, a minute apart at the peak",
                       "one dump gives an average, and a day's peak is up to twice that");
    } else if (!load_.unseen().empty()) {
      draft_.add_range("load", around("1.0", "1.2"), "two dumps of every node",
                       "the other nodes' shares of the real keys are not known");
    } else {
      draft_.add_range("load", around("1.0", "1.1"), "dumps of the same hour on several days",
                       "traffic varies from one minute to the next");
    }
  }

 private:
  std::string_view period() const {
    return load_.is_since_start() ? "since the start, or at the moment of the dump" : "between the dumps";
  }

  DraftTable& add_workload(std::string_view name) {
    DraftTable& workload = draft_.add_workload();
    workload.set("name", toml_string(name), "");
    return workload;
  }

  void write_rate_and_mix(const ServerActivity& rates, DraftTable& workload) const {
    std::array<double, kOperationNames.size()> mix{rates.reads, rates.updates,   rates.deletes, 0,
                                                   0,           rates.cache_only};
    for (double& share : mix) share /= rates.requests();
    workload.set("rate", toml_number(std::min(rates.requests(), kHighestImportedRate)),
                 load_.source(period()));
    workload.set(
        "mix", mix_text(mix),
        load_.contents().counts_writes
            ? load_.source(
                  "stores beyond the misses are writes; counters, queues and checks stay in the cache")
            : guess("only INFO ALL counts the writes"));
  }

  void write_rates(const SolvedKeys& solved, DraftTable& workload) {
    ServerActivity rates = cache_.rates;
    rates.reads -= solved.reads_of_new_keys.value_or(0);
    rates.deletes = solved.deletes;
    write_rate_and_mix(rates, workload);
    if (rates.updates > 0)
      draft_.clients.set("write_policy", R"("update")", load_.source("writes are stored in the cache"));
  }

  void write_keys(const SolvedKeys& solved, DraftTable& workload) {
    if (solved.reads_of_new_keys) {
      workload.set("keys", toml_count(cache_.items),
                   load_.source("the items, as neither eviction nor expiry explains the misses"));
    } else {
      const int digits = 3 + static_cast<int>(-std::log10(1 - cache_.hit_ratio()));
      workload.set("keys", fmt::format("{{ hit_ratio = {:.{}f} }}", cache_.hit_ratio(), digits),
                   load_.source(load_.servers().size() > 1 ? "without the hot keys" : period()));
    }
    workload.set("zipf", toml_number(std::midpoint(solved.least_zipf, solved.most_zipf)),
                 guess("a steeper law with more keys hits as often, and recovers sooner"));
    if (solved.least_zipf < solved.most_zipf)
      draft_.add_range("workload.traffic.zipf",
                       evenly(toml_number(solved.least_zipf), toml_number(solved.most_zipf)),
                       "a capture of one node",
                       "the published exponents of caches, as far as they can give this hit ratio");
    if (cache_.zipf_offset > 0)
      workload.set("zipf_offset", toml_count(cache_.zipf_offset), "the hottest keys are apart from this law");
    workload.set("key_pattern", toml_string(kGuessedKeyPattern),
                 guess("what your keys look like, since their text decides where they land"));
  }

  void write_ttl(const SolvedKeys& solved, DraftTable& workload) {
    if (solved.ttl_seconds < kEternity) {
      draft_.cache.set("ttl", toml_time(solved.ttl_seconds),
                       load_.source(cache_.cause == MissCause::expiry
                                        ? "solved for the number of items, since expiry causes the misses"
                                        : "avg_ttl plus the items' mean age"));
      if (cache_.renews()) draft_.cache.set("renew", "true", load_.source("most reads are gat or GETEX"));
    } else if (cache_.cause == MissCause::expiry) {
      workload.note(
          fmt::format("Items expire after about {}, but too few reads miss for them to be of these keys.",
                      toml_time(cache_.items / cache_.rates.expirations)));
    }
  }

  void write_new_keys(double rate) {
    if (rate < 1e-6) return;
    DraftTable& workload = add_workload("new-keys");
    workload.set("rate", toml_number(std::min(rate, kHighestImportedRate)),
                 load_.source("the misses that no delete explains"));
    workload.set("keys", "1_000_000_000", "");
    workload.set("zipf", "0", "");
    workload.set("cache", "{ fill = false }", "they are never asked for again");
  }

  void write_other_deletes(double rate) {
    if (rate < kNegligible * cache_.rates.requests()) return;
    DraftTable& workload = add_workload("other-deletes");
    workload.set("rate", toml_number(std::min(rate, kHighestImportedRate)),
                 load_.source("deletes that cause no miss"));
    workload.set("mix", "{ delete = 1.0 }", load_.source());
    workload.set("keys", "1_000_000", guess("keys that are not read"));
    workload.set("zipf", "0", "");
  }

  ClusterLoad load_;
  ScenarioDraft& draft_;
  ObservedCache cache_;
};

}  // namespace

void add_measured_traffic(const ClusterLoad& load, std::span<const ImportedCapture> captures,
                          double query_seconds, ScenarioDraft& draft) {
  if (load.whole().misses >= load.whole().reads)
    throw InputError(
        "the dumps show no hits, so no scenario explains them; take them from a cache that is in use");
  TrafficWriter writer(load, query_seconds, draft);
  if (captures.empty() || !writer.write_captured(captures)) {
    if (!captures.empty())
      draft.top.note(
          "The captures were left out, as no number of keys like theirs gives the dumps' hit ratio.");
    writer.write_zipf_law();
  }
  writer.write_hot_spots();
  writer.write_unseen_hot_keys();
  writer.write_load_range();
}

}  // namespace stampede
