#include "models/warm_start/last_store.hpp"

#include <algorithm>
#include <array>

namespace stampede {
namespace {

template <class Weight>
const Demand::Part& draw_part(const Demand::Parts& parts, Weight weight_of, Random& random) {
  const Demand::Part* drawn = &parts.front();
  if (parts.size() == 1) return *drawn;
  double total = 0;
  for (const Demand::Part& part : parts) {
    const double weight = weight_of(part);
    if (random.uniform() * (total += weight) < weight) drawn = &part;
  }
  return *drawn;
}

double fills_of(const Demand::Part& part) { return part.flow->fills ? part.rates.reads : 0; }

/// Under jitter this is the mean over four TTLs that are evenly spread.
double mean_stay(const Stay& stay, const Lifetime& lifetime) {
  const double ttl = seconds_or_eternity(lifetime.ttl);
  if (lifetime.jitter == 0 || lifetime.ttl == kNever) return stay.mean(ttl);
  double sum = 0;
  for (const double cut : std::array{0.125, 0.375, 0.625, 0.875})
    sum += stay.mean(ttl * (1 - cut * lifetime.jitter));
  return sum / 4;
}

/// A flow begins a stay with each of its updates, and with each fill that finds the key absent.
double share_absent(const Demand::Parts& parts, const Stay& stay) {
  double updated = 0;
  double filled = 0;
  for (const Demand::Part& part : parts) {
    const double length = mean_stay(stay, part.flow->lifetime);
    updated += part.rates.updates * length;
    filled += fills_of(part) * length;
  }
  return std::max(0.0, 1 - updated) / (1 + filled);
}

/// A hit is more likely to find an item with a long TTL, which drawing again until the item is alive gives.
double ttl_left_at_hit(const Stay& stay, const Lifetime& lifetime, Random& random) {
  for (;;) {
    const double ttl = to_seconds(lifetime.draw(lifetime.ttl, Random(random())));
    const double left = ttl - stay.draw_age(to_seconds(lifetime.ttl), random);
    if (left >= 0) return left;
  }
}

}  // namespace

std::optional<LastStore> last_store(const Demand::Parts& parts, double age, double span, double horizon,
                                    Random& random) {
  const KeyRates key = total_of(parts);
  if (key.deletes > 0 && span * key.deletes > random.exponential()) return std::nullopt;
  const auto is_lasting = [](const Demand::Part& part) {
    return part.flow->fills && part.flow->lifetime.ttl == kNever;
  };
  const Demand::Part& user = draw_part(
      parts, [](const Demand::Part& part) { return part.rates.uses(); }, random);
  if (std::ranges::all_of(parts, is_lasting)) return LastStore{user.flow, kEternity};

  const Stay stay(key, horizon);
  const double absent = share_absent(parts, stay);
  const bool was_read = random.uniform() * user.rates.uses() < user.rates.reads;
  const bool was_hit = was_read && random.uniform() >= absent;
  if (was_read && !was_hit && !user.flow->fills) return std::nullopt;
  const auto time_cached = [&](const Demand::Part& part) {
    return (part.rates.updates + absent * fills_of(part)) * mean_stay(stay, part.flow->lifetime);
  };
  const Demand::Flow* storer = (was_hit ? draw_part(parts, time_cached, random) : user).flow;
  const Lifetime& lifetime = storer->lifetime;
  if (lifetime.ttl == kNever) return LastStore{storer, kEternity};
  const double left = was_hit && !user.flow->lifetime.renews
                          ? ttl_left_at_hit(stay, lifetime, random)
                          : to_seconds(lifetime.draw(lifetime.ttl, Random(random())));
  return LastStore{storer, left - age};
}

std::optional<double> ttl_left_since(double held, const Demand::Parts& parts, const Lifetime& lifetime,
                                     double age, double horizon, Random& random) {
  constexpr int kMostFills = 64;
  const KeyRates key = total_of(parts);
  // A write or an eviction starts the sequence again.
  if (held >= age + random.exponential() * Stay(key, horizon).mean(kEternity)) return std::nullopt;
  double absent_since = held;
  for (int fill = 0; fill < kMostFills; ++fill) {
    const double stored = std::max(age, absent_since - random.exponential() / key.uses());
    absent_since = stored - to_seconds(lifetime.draw(lifetime.ttl, Random(random())));
    if (absent_since <= age) return -absent_since;
  }
  return std::nullopt;
}

/// An exponential draw below a limit is at most the limit times the uniform draw that it is made from.
double least_ttl_left(const Demand::Flow& flow, double age, double uses, double horizon, Random random) {
  const KeyRates& rates = flow.rates;
  if (!flow.fills || (rates.deletes > 0 && uses * rates.deletes > random.exponential() * rates.uses()))
    return -1;
  if (flow.lifetime.ttl == kNever) return kEternity;
  const double ttl = to_seconds(flow.lifetime.ttl);
  const double shortest = ttl * (1 - flow.lifetime.jitter);
  if (random.uniform() * rates.uses() >= rates.reads) return shortest - age;

  // These draws decide whether the read was a hit, the jitter, and whether the stay had passed the horizon.
  for (int skipped = ttl > horizon ? 3 : 2; skipped > 0; --skipped) random();
  const double first_part = ttl > horizon ? horizon : 0;
  return shortest - first_part - random.uniform() * (ttl - first_part) - age;
}

Time version_in_local_cache(const Model& model, double writes, Time stored, Random& random) {
  const double missed = writes * (1 - 1.0 / model.clients.count);
  if (model.origin == Time{} || missed == 0) return Time{};
  return std::min(
      Time{}, std::max(stored, -model.origin) + from_seconds(random.exponential() / missed) - Duration(1));
}

}  // namespace stampede
