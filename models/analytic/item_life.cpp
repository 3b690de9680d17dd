#include "models/analytic/item_life.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {

double decayed(double rate, double time) { return rate == 0 ? time : -std::expm1(-rate * time) / rate; }

double exponential_below(double rate, double limit, Random& random) {
  return rate * limit > 1e-9 ? -std::log1p(random.uniform() * std::expm1(-rate * limit)) / rate
                             : random.uniform() * limit;
}

Stay::Stay(const KeyRates& key, double horizon) : writes_(key.updates + key.deletes), horizon_(horizon) {
  const double reads = std::min(key.reads * horizon, 500.0);
  if (reads < 1e-6) return;
  const double renewed = -std::expm1(-reads);
  survivors_ = renewed * std::exp(-writes_ * horizon);
  late_departures_ = writes_ + renewed * key.reads / (std::expm1(reads) - reads);
}

double Stay::mean(double ttl) const {
  if (ttl <= horizon_) return decayed(writes_, ttl);
  return decayed(writes_, horizon_) + survivors_ * decayed(late_departures_, ttl - horizon_);
}

/// The density of the age is the chance that a stay lasts so long.
double Stay::draw_age(double ttl, Random& random) const {
  const bool is_late = ttl > horizon_ && random.uniform() * mean(ttl) > mean(horizon_);
  return is_late ? horizon_ + exponential_below(late_departures_, ttl - horizon_, random)
                 : exponential_below(writes_, std::min(ttl, horizon_), random);
}

/// Every update begins a stay, and so does every read that comes while the key is absent.
double share_cached(const KeyRates& key, double horizon, double ttl) {
  const double stay = Stay(key, horizon).mean(ttl);
  return std::min(1.0, key.uses() * stay / (1 + key.reads * stay));
}

}  // namespace stampede
