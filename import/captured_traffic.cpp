#include "import/captured_traffic.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

namespace stampede {
namespace {

double requests_in(const StandIn& family) { return std::reduce(family.mix.begin(), family.mix.end()); }

/// A counter changes in the cache alone, and so does any family that nobody reads, such as a queue or a lock.
StandIn with_cache_only_work(StandIn family) {
  const bool is_read = family.share_of(Operation::read) > 0.01;
  for (const Operation operation : {Operation::increment, Operation::write, Operation::remove}) {
    if (operation == Operation::increment || !is_read)
      family.share_of(Operation::cache_only) += std::exchange(family.share_of(operation), 0);
  }
  return family;
}

/// Joins the classes whose keys are about equally popular, and makes their shares add up to 1.
std::vector<KeyClass> joined_classes(const std::vector<KeyClass>& classes, double more_keys) {
  std::map<long, KeyClass, std::greater<>> alike;
  double total = 0;
  for (const KeyClass& one : classes) {
    KeyClass& joined =
        alike.try_emplace(std::lround(4 * std::log2(one.share_of_one())), KeyClass{0, 0}).first->second;
    joined = {joined.keys + one.keys, joined.share + one.share};
    total += one.share;
  }
  std::vector<KeyClass> all;
  all.reserve(alike.size());
  for (const auto& [level, one] : alike)
    all.push_back({static_cast<std::uint64_t>(
                       std::clamp(std::round(static_cast<double>(one.keys) * more_keys), 1.0, 1e10)),
                   one.share / total});
  return all;
}

/// Adds one server's family, whose classes' shares become rates. Keys with more than `most_share` are left
/// out.
void add_family(const StandIn& own, double server_rate, double most_share, std::vector<StandIn>& families) {
  auto family = std::ranges::find(families, own.key_pattern, &StandIn::key_pattern);
  if (family == families.end()) {
    family = families.insert(family, own);
    family->mix = {};
    family->popularity = {};
  }
  for (const KeyClass& one : own.popularity) {
    if (one.share <= 0 || one.share_of_one() * own.share > most_share) continue;
    const double rate = server_rate * own.share * one.share;
    family->popularity.push_back({one.keys, rate});
    for (std::size_t i = 0; i < own.mix.size(); ++i) family->mix[i] += rate * own.mix[i];
  }
}

}  // namespace

CapturedTraffic::CapturedTraffic(std::span<const ImportedCapture> captures,
                                 std::span<const TopologyServer> servers, bool leaves_out_hot_keys) {
  // Under Zipf's law with an exponent of 1, nearly every server has a key with this share of its requests.
  constexpr double kOrdinaryKeyShare = 0.04;
  double key_share = 0;
  double reads = 0;
  for (const auto& [file, trace] : captures) {
    const auto server = server_of_file(servers, file);
    key_share += server && servers[*server].key_share > 0 ? servers[*server].key_share
                                                          : 1 / static_cast<double>(servers.size());
    requests_ += trace.requests;
    reads += trace.rate.value_or(1) * trace.mix.front();
    for (const StandIn& own : trace.stand_ins)
      add_family(with_cache_only_work(own), trace.rate.value_or(1),
                 leaves_out_hot_keys ? kOrdinaryKeyShare : 1, families_);
  }
  key_share = std::min(key_share, 1.0);
  kept_read_share_ = ratio(rate_of(Operation::read), reads).value_or(0);
  requests_ /= key_share;
  std::erase_if(families_, [](const StandIn& family) { return family.popularity.empty(); });
  for (StandIn& family : families_) {
    family.popularity = joined_classes(family.popularity, 1 / key_share);
    for (double& rate : family.mix) rate /= key_share;
  }
}

double CapturedTraffic::rate_of(Operation operation) const {
  double rate = 0;
  for (const StandIn& family : families_) rate += family.share_of(operation);
  return rate;
}

double CapturedTraffic::rate() const {
  double rate = 0;
  for (const StandIn& family : families_) rate += requests_in(family);
  return rate;
}

/// What the capture lacks, as the log of memcached 1.6.18 lacks deletes, is taken to follow the reads.
void CapturedTraffic::scale_to(Operation operation, double rate) {
  const Operation like = rate_of(operation) > rate / 10 ? operation : Operation::read;
  const double factor = ratio(rate, rate_of(like)).value_or(0);
  for (StandIn& family : families_) family.share_of(operation) = factor * family.share_of(like);
}

void CapturedTraffic::match(const ServerActivity& dumps, bool dumps_count_writes) {
  const double factor = dumps.reads / rate_of(Operation::read);
  for (StandIn& family : families_) {
    for (double& rate : family.mix) rate *= factor;
  }
  if (!dumps_count_writes) return;
  // The dumps cannot tell which stores and deletes are of keys that nobody reads.
  const double writes = dumps.updates + dumps.deletes;
  const double unread = std::clamp(rate_of(Operation::cache_only) - dumps.cache_only, 0.0, writes);
  const double kept = 1 - ratio(unread, writes).value_or(0);
  scale_to(Operation::write, kept * dumps.updates);
  scale_to(Operation::remove, kept * dumps.deletes);
  scale_to(Operation::cache_only, dumps.cache_only + unread);
}

TraceDescription CapturedTraffic::description() const {
  TraceDescription trace{.stores_writes = rate_of(Operation::write) > 0};
  for (StandIn family : families_) {
    const double own = requests_in(family);
    if (own == 0) continue;
    family.share = own / rate();
    for (double& share : family.mix) share /= own;
    trace.stand_ins.push_back(std::move(family));
  }
  std::ranges::stable_sort(trace.stand_ins, std::greater<>(), &StandIn::share);
  return trace;
}

}  // namespace stampede
