#include "studies/run/hard_stretches.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "models/options/stretch.hpp"
#include "studies/run/stretches.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostSuddenStretches = 6;
/// A shorter stretch would end before most timeouts and retries have had their effect.
constexpr Duration kShortestStretch = std::chrono::seconds(3);
/// The steady stretch gets this share of the budget, if there are others.
constexpr double kSteadyShare = 0.25;

/// Something sudden that happens at each of these times.
struct Shock {
  std::vector<Time> times;
  bool expires_hottest = false;
  bool empties_local_caches = false;
  double repeats = 0;
  /// These describe the hardest of the times.
  Time hardest{};
  double strain = -1;
};

class StretchFinder {
 public:
  StretchFinder(const Model& model, const Recording& fluid)
      : model_(model), run_(fluid), fluid_(*fluid.fluid) {}

  std::vector<HardStretch> find(double lookups) const {
    std::vector<Shock> shocks = event_shocks();
    const Duration usual = time_after(Time{}, lookups * kSteadyShare);
    const Time steady = steady_time(shocks, usual);
    add_expiry(steady, shocks);
    for (Shock& shock : shocks) find_hardest(shock, std::min<Duration>(usual, kShortestStretch));
    std::ranges::stable_sort(shocks, std::greater<>(), &Shock::strain);
    const auto affordable = static_cast<std::size_t>(scaled(usual, 1 / kSteadyShare - 1) / kShortestStretch);
    shocks.resize(std::min(shocks.size(), std::clamp<std::size_t>(affordable, 1, kMostSuddenStretches)));

    std::vector<HardStretch> stretches;
    for (const Shock& shock : shocks) {
      const double share = lookups * (1 - kSteadyShare) / static_cast<double>(shocks.size());
      const Time onset = shock.empties_local_caches ? onset_of_deploy(shock.hardest, share) : shock.hardest;
      const Duration lead = std::min<Duration>((time_after(onset, share) - onset) / 10, kShortestStretch);
      HardStretch& stretch = stretches.emplace_back(starting_at(onset - lead, share));
      const auto within = std::ranges::count_if(
          shock.times, [&](Time time) { return time >= stretch.from && time < stretch.until; });
      stretch.repeats = shock.repeats / static_cast<double>(std::max<std::ptrdiff_t>(within, 1));
      if (shock.expires_hottest) stretch.hottest_expire_at = stretch.from + lead;
    }
    const double share = shocks.empty() ? lookups : lookups * kSteadyShare;
    stretches.push_back(starting_at(std::min(steady, time_before_end(share)), share));
    return stretches;
  }

 private:
  static double strain_of(const Moment& moment) { return moment.load + moment.failed_ratio(); }

  /// Returns when so many lookups have been made since `from`, or the end of the run.
  Time time_after(Time from, double lookups) const {
    for (const Moment& moment : fluid_.between(from, model_.duration)) {
      const Time start = std::max(from, moment.start);
      const double rate = lookups_of(model_, moment);
      if (lookups < rate * to_seconds(moment.end - start))
        return start + from_seconds(lookups / rate) + Duration(1);
      lookups -= rate * to_seconds(moment.end - start);
    }
    return model_.duration;
  }

  Time time_before_end(double lookups) const {
    for (const Moment& moment : fluid_.moments)
      lookups -= lookups_of(model_, moment) * to_seconds(moment.end - moment.start);
    return lookups < 0 ? time_after(Time{}, -lookups) : Time{};
  }

  /// Half of a stretch's lookups go to the batches before the hardest.
  Time onset_of_deploy(Time hardest, double lookups) const {
    const Moment& moment = fluid_.between(hardest, model_.duration).front();
    return first_cold_clients(
        model_, run_, hardest,
        lookups / 2 * moment.total.counts.requests / std::max(lookups_of(model_, moment), 1e-9));
  }

  /// Round times are easier to read, and to type after `--from`.
  HardStretch starting_at(Time wanted, double lookups) const {
    const Time start = start_without_backlog(fluid_, std::max(wanted, model_.counted_from()));
    const Duration length = time_after(start, lookups) - start;
    const Duration unit =
        std::clamp<Duration>(from_seconds(std::pow(10, std::floor(std::log10(to_seconds(length))) - 1)),
                             Duration(1), std::chrono::seconds(1));
    const Time from = std::max(start / unit * unit, model_.counted_from());
    return {from, std::min(from + (length / unit + 1) * unit, model_.duration)};
  }

  /// These are the delays from each batch of an event to the changes that it brings about. Items that are
  /// filled together after it also expire together.
  std::set<Duration> delays_of(const EventRecord& record) const {
    std::set<Duration> delays{Duration{}};
    const auto event = std::ranges::find(model_.events, record.name, &EventOptions::name);
    if (event == model_.events.end()) return delays;
    delays.insert({event->eject_after, event->duration});
    if (record.end && record.batches.size() == 1) delays.insert(*record.end - record.start);
    const Duration refill = event->action == Action::restart || event->action == Action::restart_clients
                                ? event->duration
                                : Duration{};
    for (WorkloadId id = 0;
         (record.tier == Tier::cache || event->action == Action::rekey) && id < count_of(model_.workloads);
         ++id)
      delays.insert(std::min(refill + model_.ttl(id), kNever));
    return delays;
  }

  std::vector<Shock> event_shocks() const {
    std::vector<Shock> shocks;
    Shock failovers;
    for (const EventRecord& record : run_.events) {
      if (record.action == "failover") failovers.times.push_back(record.start);
      for (const Duration delay : record.is_judged ? delays_of(record) : std::set<Duration>()) {
        Shock& shock = shocks.emplace_back();
        shock.empties_local_caches = empties_local_caches(model_, record);
        for (const Time batch : record.batches.empty() ? std::vector{record.start} : record.batches)
          shock.times.push_back(batch + delay);
      }
    }
    shocks.push_back(failovers);
    for (WorkloadId id = 0; !model_.starts_warm && id < count_of(model_.workloads); ++id)
      shocks.push_back({{Time{}, model_.ttl(id)}});
    for (Shock& shock : shocks) {
      std::erase_if(shock.times,
                    [&](Time time) { return time < model_.counted_from() || time >= model_.duration; });
      shock.repeats = static_cast<double>(shock.times.size());
    }
    std::erase_if(shocks, [](const Shock& shock) { return shock.times.empty(); });
    return shocks;
  }

  /// The fluid model spreads the queries of an expiry over the TTL, but they all come at once.
  void add_expiry(Time time, std::vector<Shock>& shocks) const {
    Shock expiry{{time}, true};
    for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
      if (!hottest_key_expires(model_, id)) continue;
      expiry.repeats = std::max(expiry.repeats, to_seconds(model_.duration) / to_seconds(model_.ttl(id)));
    }
    if (expiry.repeats > 0) shocks.push_back(expiry);
  }

  /// Returns the share of the database's connections that the reads of the hottest keys take during one
  /// query.
  double herd_at(const Moment& moment) const {
    double queries = 0;
    for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
      if (!hottest_key_expires(model_, id)) continue;
      queries += moment.workloads[id].all_reads * model_.workloads[id].top_key_share() *
                 to_seconds(model_.read_service(id).mean());
    }
    return queries / model_.database.station.concurrency;
  }

  void find_hardest(Shock& shock, Duration length) const {
    for (const Time time : shock.times) {
      const std::span<const Moment> moments = fluid_.between(time, time + length);
      double strain = shock.expires_hottest ? std::min(herd_at(moments.front()), 1.0) : 0;
      for (const Moment& moment : moments)
        strain += strain_of(moment) *
                  to_seconds(std::min(moment.end, time + length) - std::max(moment.start, time)) /
                  to_seconds(length);
      // Of several within one backlog, only the first can be simulated.
      if (start_without_backlog(fluid_, time) < time - length) strain = 0;
      // The fluid model takes local caches as warm, and in truth the later of two like batches finds them
      // colder.
      if (shock.empties_local_caches ? strain < 0.99 * shock.strain : strain <= shock.strain) continue;
      shock.strain = std::max(shock.strain, strain);
      shock.hardest = time;
    }
  }

  /// Returns the time of the greatest strain that is this far from every shock and has no backlog, if any is.
  Time steady_time(const std::vector<Shock>& shocks, Duration length) const {
    std::set<Time> times;
    for (const Shock& shock : shocks) times.insert(shock.times.begin(), shock.times.end());
    const auto hardness = [&](const Moment& moment) {
      const auto next = times.lower_bound(moment.start - length);
      const bool is_quiet =
          (next == times.end() || *next > moment.start + length) && moment.wait < kLeastBacklog;
      return std::pair(is_quiet, std::round(1e4 * strain_of(moment)));
    };
    const std::span<const Moment> counted = fluid_.between(model_.counted_from(), model_.duration);
    return std::max(std::ranges::max_element(counted, {}, hardness)->start, model_.counted_from());
  }

  const Model& model_;
  const Recording& run_;
  const FluidFigures& fluid_;
};

}  // namespace

double lookups_of(const Model& model, const Moment& moment) {
  double lookups = 0;
  for (std::size_t id = 0; id < moment.workloads.size(); ++id) {
    const Expected& own = moment.workloads[id];
    lookups += own.counts.requests + own.all_reads * (model.workloads[id].keys_per_read - 1) + own.retries;
  }
  return lookups;
}

std::vector<HardStretch> hard_stretches(const Model& model, const Recording& fluid, double lookups) {
  return StretchFinder(model, fluid).find(lookups);
}

}  // namespace stampede
