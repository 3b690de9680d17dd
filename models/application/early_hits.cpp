#include "models/application/early_hits.hpp"

#include <algorithm>

namespace stampede {

EarlyHits::EarlyHits(const Model& model, Backend& backend, const Application& application)
    : model_(model),
      backend_(backend),
      application_(application),
      do_features_allow_(model.allows_shortcuts()) {}

[[gnu::noinline, gnu::flatten]] void EarlyHits::begin(std::span<const Arrival> batch) {
  Routing& routing = backend_.cluster.routing(Tier::cache);
  valid_after_actions_ = kNotValid;
  if (!model_.cache || !routing.is_settled()) return;
  if (agreed_after_actions_ != backend_.scheduler.actions_taken()) agree_terms();
  std::array<NodeId, kBatch> owners;
  routing.oldest_placement()->owners(batch, owners);
  find_items(batch, owners);
  if (terms_.consent == HitTerms::Consent::never) return;
  valid_after_actions_ = backend_.scheduler.actions_taken();
  next_action_ = backend_.scheduler.next_action();
  for (LayerBase* layer : to_ask_) layer->expect(batch);
  draw_lookups(batch);
}

/// This also helps the requests that go the whole way, which look for the same items.
void EarlyHits::find_items(std::span<const Arrival> batch, std::span<const NodeId> owners) {
  for (std::size_t i = 0; i < batch.size(); ++i) {
    forecasts_[i].node = owners[i];
    forecasts_[i].store = backend_.cluster[owners[i]].store.get();
    forecasts_[i].store->items().prefetch_index(batch[i].key);
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const bool is_plain_read = batch[i].operation == Operation::read && !batch[i].renews_ttl;
    forecasts_[i].slot = forecasts_[i].store->guess(batch[i].key) * static_cast<Slot>(is_plain_read);
  }
}

void EarlyHits::draw_lookups(std::span<const Arrival> batch) {
  std::array<std::uint16_t, kBatch> likely_hits;
  std::size_t count = 0;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    likely_hits[count] = static_cast<std::uint16_t>(i);
    count += forecasts_[i].slot != 0 ? 1 : 0;
  }
  for (const std::size_t i : std::span(likely_hits).first(count)) {
    Forecast& forecast = forecasts_[i];
    forecast.store->prefetch_use(forecast.slot);
    forecast.had_lasting = forecast.store->had_lasting(forecast.slot, batch[i].key);
    forecast.service = backend_.cache_server.lookup_time(batch[i]);
  }
  for (const std::size_t i : std::span(likely_hits).first(count))
    forecasts_[i].round_trip = backend_.network.round_trip(batch[i]);
}

[[gnu::noinline]] void EarlyHits::agree_terms() {
  agreed_after_actions_ = backend_.scheduler.actions_taken();
  terms_ = {do_features_allow_ ? HitTerms::Consent::always : HitTerms::Consent::never};
  to_ask_.clear();
  for (LayerBase* layer : application_.layers()) {
    const HitTerms own = layer->hit_terms();
    if (own.consent == HitTerms::Consent::never) terms_.consent = own.consent;
    if (own.consent == HitTerms::Consent::if_asked) to_ask_.push_back(layer);
    terms_.longest_lookup = std::min(terms_.longest_lookup, own.longest_lookup);
    terms_.longest_latency = std::min(terms_.longest_latency, own.longest_latency);
  }
}

bool EarlyHits::settle(const Arrival& arrival, std::size_t index) {
  const Forecast& found = forecasts_[index];
  if (found.slot == 0 || valid_after_actions_ != backend_.scheduler.actions_taken()) return false;
  Node& node = backend_.cluster[found.node];
  if (node.station.waiting() > 0 || !node.serves_every_call()) return false;
  const bool is_lasting = found.had_lasting && found.store->keeps_lasting(arrival.key);
  const Slot slot = is_lasting ? 0 : found.store->confirm(found.slot, arrival.key);
  if (slot == kNoSlot) return false;
  const Time as_of = is_lasting ? Time{} : found.store->items()[slot].as_of;
  const Time expires = is_lasting ? found.store->lasting_until() : found.store->items()[slot].expires;
  const Duration wait = node.station.wait_at(arrival.at);
  if (arrival.at + wait >= expires || node.station.is_full(arrival.at)) return false;

  const Duration service = node.slowed(found.service);
  const Duration lookup = wait + service + found.round_trip;
  if (lookup > terms_.longest_lookup) return false;
  const Duration latency =
      to_ask_.empty()
          ? lookup
          : ask_layers({arrival, application_.client_of(arrival), found.node, as_of, lookup, lookup});
  if (!is_in_time(arrival, latency)) return false;

  node.offer(arrival.key);
  node.station.book(arrival.at, service);
  if (!is_lasting) found.store->use(slot);
  backend_.recorder.hit(arrival.workload, latency);
  return true;
}

bool EarlyHits::is_in_time(const Arrival& arrival, Duration latency) const {
  return latency <= terms_.longest_latency && arrival.at + latency < next_action_;
}

/// Returns the hit's latency, or `kNever` if it cannot be settled early. The layers are told of it only
/// if it can.
Duration EarlyHits::ask_layers(EarlyHit hit) const {
  for (LayerBase* layer : to_ask_) {
    if (!layer->allows(hit)) return kNever;
  }
  if (!is_in_time(hit.arrival, hit.latency)) return kNever;
  for (LayerBase* layer : to_ask_) layer->note(hit);
  return hit.latency;
}

}  // namespace stampede
