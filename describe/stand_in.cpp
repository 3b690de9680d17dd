#include "describe/stand_in.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "describe/popularity_fit.hpp"

namespace stampede {
namespace {

constexpr std::size_t kRecordsThatChooseFamilies = 100'000;
constexpr std::size_t kMostTtlsKept = 10'000;

/// Keys that are numbers are all of one family.
std::string_view text_of(const TraceRecord& record) { return record.number ? "0" : record.key; }

}  // namespace

void StandInFinder::add(const TraceRecord& record, std::uint64_t key) {
  if (families_) return count(record, key, families_->family_of(text_of(record)));
  first_texts_.emplace_back(text_of(record));
  first_records_.emplace_back(record, key);
  if (first_records_.size() == kRecordsThatChooseFamilies) choose_families();
}

void StandInFinder::choose_families() {
  KeyFamilies& families = families_.emplace(first_texts_);
  counts_.resize(families.patterns().size());
  reuse_times_ = ReuseTimes(counts_.size(), key_budget_);
  for (std::size_t i = 0; i < first_records_.size(); ++i)
    count(first_records_[i].first, first_records_[i].second, families.family_of(first_texts_[i]));
  first_texts_ = {};
  first_records_ = {};
}

void StandInFinder::count(const TraceRecord& record, std::uint64_t key, std::size_t family) {
  FamilyCounts& counts = counts_[family];
  counts.renewals += record.renews_ttl ? 1 : 0;
  if (record.operation == Operation::touch) return;
  ++counts.operations[static_cast<std::size_t>(record.operation)];
  reuse_times_.add(key, family);
  counts.stores += record.describes_item || record.operation == Operation::write ? 1 : 0;
  if (record.ttl > Duration{} && counts.records_with_ttl++ < kMostTtlsKept)
    counts.first_ttls.push_back(record.ttl);
  if (record.size == 0 || sized_keys_.size() >= key_budget_ || std::exchange(sized_keys_[key], true)) return;
  ++counts.sized_keys;
  counts.bytes += record.size;
  counts.squared_bytes += std::pow(record.size, 2);
}

std::vector<StandIn> StandInFinder::finish() {
  if (!families_) choose_families();
  const auto requests_of = [](const FamilyCounts& counts) {
    return std::reduce(counts.operations.begin(), counts.operations.end());
  };
  double requests = 0;
  for (const FamilyCounts& counts : counts_) requests += requests_of(counts);
  std::vector<StandIn> all;
  for (std::size_t family = 0; families_ && family < counts_.size(); ++family) {
    if (requests_of(counts_[family]) == 0) continue;
    all.push_back(stand_in_for(family, requests));
    all.back().key_pattern = families_->patterns()[family];
  }
  std::ranges::stable_sort(all, std::greater<>(), &StandIn::share);
  return all;
}

StandIn StandInFinder::stand_in_for(std::size_t family, double requests) {
  FamilyCounts& counts = counts_[family];
  const double own = std::reduce(counts.operations.begin(), counts.operations.end());
  StandIn found{.share = own / requests,
                .popularity = fit_popularity(reuse_times_.curve(family), own / requests)};
  for (std::size_t i = 0; i < found.mix.size(); ++i) found.mix[i] = counts.operations[i] / own;
  if (counts.sized_keys > 0) {
    found.mean_bytes = counts.bytes / counts.sized_keys;
    found.stddev_bytes =
        std::sqrt(std::max(0.0, counts.squared_bytes / counts.sized_keys - std::pow(found.mean_bytes, 2)));
  }
  if (counts.records_with_ttl > counts.stores / 2) {
    std::ranges::sort(counts.first_ttls);
    found.ttl = counts.first_ttls[counts.first_ttls.size() / 2];
    found.renews_ttl = counts.renewals > counts.operations.front() / 2;
  }
  return found;
}

std::vector<KeyClass> joint_popularity(const std::vector<StandIn>& stand_ins) {
  std::vector<KeyClass> classes;
  for (const StandIn& one : stand_ins) {
    for (const KeyClass& own : one.popularity) classes.push_back({own.keys, own.share * one.share});
  }
  return classes;
}

}  // namespace stampede
