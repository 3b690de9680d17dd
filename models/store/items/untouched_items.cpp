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

std::optional<InitialItems::Found> UntouchedItems::find(Key key, State state,
                                                        const InitialItems* migration) const {
  if (forgotten_.contains(key.bits())) return std::nullopt;
  while (state.changes-- > 0) {
    const Change& change = changes_[state.changes];
    if (change.loss && change.loss->is_lost(key)) return std::nullopt;
    if (change.loss || change.migration == migration) continue;
    if (change.takes_away && change.migration->has_left(change.home, key)) return std::nullopt;
    if (auto found =
            change.takes_away ? std::nullopt : change.migration->find(change.home, key, state.oldest))
      return found;
  }
  return source_ && state.oldest >= 0 ? source_->find(home_, key, state.oldest) : std::nullopt;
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
      const double lower_age = bins_.size() > 1 ? upper_ages_[bins_.size() - 2] : youngest_;
      upper_ages_.back() -= share * (upper_ages_.back() - lower_age);
      bin.items *= 1 - share;
      bin.weight *= 1 - share;
      break;
    }
    weight -= bin.weight;
    bins_.pop_back();
    upper_ages_.pop_back();
  }
  if (has_lasting() && oldest() < lasting_age_) throw UnrecordedItemEvicted();
}

void UntouchedItems::keep_share(double share) {
  for (Bin& bin : bins_) {
    bin.items *= share;
    bin.weight *= share;
  }
  items_ *= share;
  weight_ *= share;
}

void UntouchedItems::lose(const RandomLoss& loss) {
  changes_.push_back({loss});
  keep_share(1 - loss.share);
}

void UntouchedItems::note(const Change& change) {
  const auto is_same = [&](const Change& known) {
    return known.migration == change.migration && known.takes_away == change.takes_away;
  };
  if (std::ranges::none_of(changes_, is_same)) changes_.push_back(change);
}

UntouchedItems::Consignment UntouchedItems::consign(double items) const {
  assert(!empty());
  return {items, items_ >= 1 ? items * std::max(weight_, 0.0) / items_ : items,
          bins_[bins_.size() / 2].remainders};
}

void UntouchedItems::give_up(InitialItems& migration, std::size_t home, double items) {
  note({.migration = &migration, .home = home, .takes_away = true});
  keep_share(items < items_ ? 1 - items / items_ : 0);
}

/// Of two migrations that overlap, the earlier one may bring items that belong in an older bin.
void UntouchedItems::receive(InitialItems& migration, std::size_t home, const Consignment& items,
                             std::array<double, 2> ages) {
  constexpr double kWidestBin = 1.0 / 64;
  note({.migration = &migration, .home = home});
  if (empty() ||
      (ages[0] < youngest_ && (upper_ages_.front() > 0 || upper_ages_.front() - ages[0] > kWidestBin))) {
    upper_ages_.insert(upper_ages_.begin(), empty() ? ages[1] : std::min(ages[1], youngest_));
    bins_.insert(bins_.begin(), {.remainders = items.remainders});
    next_departure_ = Time::min();
  }
  youngest_ = std::min(youngest_, ages[0]);
  Bin& bin = bins_[std::ranges::lower_bound(upper_ages_, std::min(ages[0], oldest())) - upper_ages_.begin()];
  bin.items += items.items;
  bin.weight += items.weight;
  items_ += items.items;
  weight_ += items.weight;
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
