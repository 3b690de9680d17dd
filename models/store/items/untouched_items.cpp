#include "models/store/items/untouched_items.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace stampede {

UntouchedItems::UntouchedItems(std::shared_ptr<InitialItems> source, std::size_t home,
                               std::span<const Sample> samples, double oldest, Time now)
    : source_(std::move(source)), home_(home), reclaimed_at_(now) {
  assert(std::ranges::is_sorted(samples, {}, &Sample::age));
  constexpr std::size_t kBins = 64;
  const std::size_t per_bin = samples.size() / kBins + 1;
  for (; samples.size() > per_bin; samples = samples.subspan(per_bin))
    add_bin(samples.first(per_bin), samples[per_bin - 1].age);
  add_bin(samples, samples.empty() ? oldest : samples.back().age);
  // A store that is not full also holds the few items that are older than its oldest sample.
  if (upper_ages_.back() < oldest) add_bin({}, oldest);
}

void UntouchedItems::add_bin(std::span<const Sample> samples, double upper_age) {
  Bin& bin = bins_.emplace_back();
  upper_ages_.push_back(upper_age);
  std::vector<Sample> lasting(samples.begin(), samples.end());
  std::ranges::stable_sort(lasting, std::greater<>(), &Sample::gone);
  for (const Sample& sample : lasting) {
    bin.items += sample.items;
    bin.weight += sample.weight;
    if (bin.remainders.back().until == sample.gone) bin.remainders.pop_back();
    bin.remainders.push_back({sample.gone, bin.items, bin.weight});
  }
  items_ += bin.items;
  weight_ += bin.weight;
}

std::optional<InitialItems::Found> UntouchedItems::find(Key key) const {
  const auto is_lost = [key](const RandomLoss& loss) { return loss.is_lost(key); };
  if (empty() || forgotten_.contains(key.bits()) || std::ranges::any_of(losses_, is_lost))
    return std::nullopt;
  return source_->find(home_, key, oldest());
}

void UntouchedItems::take(double age, std::uint32_t weight) {
  assert(!empty() && age <= oldest());
  Bin& bin = bins_[std::ranges::lower_bound(upper_ages_, age) - upper_ages_.begin()];
  bin.items -= 1;
  bin.weight -= weight;
  items_ -= 1;
  weight_ -= weight;
}

/// Within a bin, ages are taken to be spread evenly.
void UntouchedItems::evict(double weight) {
  assert(weight > 0);
  while (!empty()) {
    Bin& bin = bins_.back();
    const bool outlasts = bin.weight > weight;
    const double share = outlasts ? weight / bin.weight : 1;
    items_ -= share * bin.items;
    weight_ -= share * bin.weight;
    if (outlasts) {
      const double lower_age = bins_.size() > 1 ? upper_ages_[bins_.size() - 2] : 0;
      upper_ages_.back() -= share * (upper_ages_.back() - lower_age);
      bin.items *= 1 - share;
      bin.weight *= 1 - share;
      break;
    }
    weight -= bin.weight;
    bins_.pop_back();
    upper_ages_.pop_back();
  }
  if (oldest() < lasting_age_) throw UnrecordedItemEvicted();
}

void UntouchedItems::lose(const RandomLoss& loss) {
  losses_.push_back(loss);
  for (Bin& bin : bins_) {
    bin.items *= 1 - loss.share;
    bin.weight *= 1 - loss.share;
  }
  items_ *= 1 - loss.share;
  weight_ *= 1 - loss.share;
}

std::span<const UntouchedItems::Remainder> UntouchedItems::Bin::remainders_after(Time time) const {
  return {remainders.begin(),
          std::ranges::lower_bound(remainders, time, std::greater<>(), &Remainder::until)};
}

void UntouchedItems::reclaim_departed(Time now) {
  next_departure_ = kNever;
  for (Bin& bin : bins_) {
    if (const Remainder before = bin.remainders.back(); before.until <= now) {
      bin.remainders.resize(bin.remainders_after(now).size());
      const double items = bin.items * (1 - bin.remainders.back().items / before.items);
      const double weight = bin.weight * (1 - bin.remainders.back().weight / before.weight);
      bin.items -= items;
      bin.weight -= weight;
      items_ -= items;
      weight_ -= weight;
    }
    next_departure_ = std::min(next_departure_, bin.remainders.back().until);
  }
}

double UntouchedItems::live_items(Time now) const {
  double live = 0;
  for (const Bin& bin : bins_) {
    const double before = bin.remainders.back().items;
    live += before > 0 ? bin.items * bin.remainders_after(now).back().items / before : bin.items;
  }
  return live;
}

}  // namespace stampede
