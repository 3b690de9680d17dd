#include "models/fluid/cohort.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stampede {

void Absences::blend(const Absences& other, double part) {
  for (std::size_t band = 0; band < cold.size(); ++band) {
    cold[band] += part * (other.cold[band] - cold[band]);
    lost[band] += part * (other.lost[band] - lost[band]);
  }
}

void Absences::lose(std::size_t band, double share) {
  cold[band] += share * (1 - cold[band]);
  lost[band] *= 1 - share;
}

const std::vector<double>& refill_rates_of(const Population& population, const CacheTraffic& traffic) {
  std::vector<double>& rates = traffic.refill_rates;
  if (!rates.empty()) return rates;
  rates.reserve(population.bands().size());
  for (const KeyBand& band : population.bands())
    rates.push_back(refill_rate(traffic.landing * band.share, traffic.delay));
  return rates;
}

Cohort::Cohort(const Population& population, double now)
    : population_(&population),
      absences_(population.bands().size(), 1),
      turnover_(population.bands().size()),
      born_(now) {}

void Cohort::cut_span(double span) {
  if (span >= span_) return;
  cut_ += span_ - span;
  span_ = std::max(span, 0.0);
}

void Cohort::drop_cut() {
  for (std::size_t i = 0; const KeyBand& band : population_->bands()) {
    const double before = population_->touched_within(band, span_ + cut_);
    const double evicted = before > 0 ? 1 - population_->touched_within(band, span_) / before : 0;
    absences_.lost[i] += evicted * (1 - absences_.cold[i] - absences_.lost[i]);
    ++i;
  }
  cut_ = 0;
}

/// Within a step the rates are constant, so each share moves exponentially toward its steady value.
void Cohort::advance(const CacheTraffic& traffic, double end, double seconds) {
  const std::vector<double>& refill_rates = refill_rates_of(*population_, traffic);
  if (span_ == 0) born_ = end;  // The cohort is still empty, so its age starts now.
  const double age = end - born_;
  const double uses = traffic.lookups + traffic.landing.updates;
  const double cut_rate = std::exchange(cut_, 0) / seconds;
  // This is 1 in a full cache in its steady state, and 0 in one that evicts nothing.
  const double pressure = uses > 0 ? std::min(1.0, cut_rate / uses) : 0;
  const bool expires = traffic.ttl < kEternity && age > traffic.least_ttl;
  ttl_ = traffic.ttl;
  for (std::size_t i = 0; const KeyBand& band : population_->bands()) {
    const KeyRates key = traffic.landing * band.share;
    double loss = key.deletes + (cut_rate > 0 ? cut_rate * population_->eviction_chance(band, span_) : 0);
    if (expires) {
      const KeyRates asked{traffic.lookups * band.share, key.updates, key.deletes};
      if (pressure > 0.001) loss += pressure * expiry_rate(asked, span_ / uses, ttl_);
      if (pressure < 0.999) loss += (1 - pressure) * expiry_rate(asked, kEternity, ttl_);
    }
    double& cold = absences_.cold[i];
    if (cold > 0) {
      const double filling = std::clamp(age - traffic.delay.until_filled(key.reads), 0.0, seconds);
      cold *= std::exp(-key.reads * filling - key.updates * seconds);
      if (cold < 1e-12) cold = 0;
    }
    double& lost = absences_.lost[i];
    const double cycles = loss + refill_rates[i];
    lost += (loss * (1 - cold) - cycles * lost) * decayed(cycles, seconds);
    turnover_[i++] = loss + key.updates;
  }
}

void Cohort::settle(const CacheTraffic& traffic, double span) {
  const double uses = traffic.landing.uses();
  born_ = -2 * kEternity;
  span_ = std::min(span, uses * kEternity);
  cut_ = span_ < 0.99 * uses * kEternity ? uses * kEternity : 0;
  advance(traffic, 0, kEternity);
}

void Cohort::lose(double share) {
  for (std::size_t band = 0; band < turnover_.size(); ++band) absences_.lose(band, share);
  span_ = population_->span_of((1 - share) * population_->items_within(span_));
}

void Cohort::keep_stored_within(double seconds) {
  for (std::size_t band = 0; band < turnover_.size(); ++band)
    absences_.lose(band, std::exp(-turnover_[band] * seconds));
}

void Cohort::abandon(double now) {
  abandoned_at_ = now;
  abandoned_span_ = span_;
}

double Cohort::still_cached(std::size_t band, double now) const {
  const KeyBand& keys = population_->bands()[band];
  const double at_first = population_->touched_within(keys, abandoned_span_);
  const double unevicted =
      at_first > 0 ? std::min(1.0, population_->touched_within(keys, span_) / at_first) : 0;
  const double unexpired = std::max(0.0, 1 - (now - abandoned_at_) / ttl_);
  return (1 - absences_.cold[band] - absences_.lost[band]) * unevicted * unexpired;
}

void Cohort::resume(double now) {
  for (std::size_t band = 0; band < turnover_.size(); ++band) {
    const double cached = still_cached(band, now);
    absences_.cold[band] = std::max(0.0, 1 - cached - absences_.lost[band]);
  }
  cut_ = 0;
}

/// The shares are linear in the keys, so the miss ratio stays exactly as it was. The span keeps the room
/// that the items take.
void Cohort::merge(const Cohort& other, double part) {
  const auto blended_span = [&](double own, double others) {
    return population_->span_of(
        std::lerp(population_->items_within(own), population_->items_within(others), part));
  };
  absences_.blend(other.absences_, part);
  span_ = blended_span(span_, other.span_);
  abandoned_span_ = blended_span(abandoned_span_, other.abandoned_span_);
  abandoned_at_ = std::lerp(abandoned_at_, other.abandoned_at_, part);
  if (part <= 0.5) return;
  born_ = other.born_;
  turnover_ = other.turnover_;
}

}  // namespace stampede
